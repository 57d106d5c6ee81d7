"""Reads and edits Markdown text: frontmatter, links, sections, passages and citations."""
