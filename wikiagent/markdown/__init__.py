"""Text in, values out: frontmatter, links, sections and passages."""
