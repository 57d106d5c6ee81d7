- id: wiki-lint
  name: wiki lint
  description: Fail on broken links, invalid frontmatter, changed sources and credentials.
  entry: wiki lint
  # Replace these if the vault is a folder inside the repository.
  args: [--vault, .]
  language: python
  # Deleting or renaming any file can break a link in another.
  always_run: true
  pass_filenames: false
