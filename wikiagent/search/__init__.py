"""Find the passages that best match a text."""
