"""Turns one page's Markdown into HTML. Nothing here knows the vault, so results can be cached."""
