"""Moving, merging and removing pages, and undoing an operation."""
