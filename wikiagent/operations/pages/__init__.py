"""The commands on pages: `save`, `show`, `mv`, `merge` and `remove`."""
