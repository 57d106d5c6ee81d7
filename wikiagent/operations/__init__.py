"""The commands. Each reads a view, and returns a result or drafts a change."""
