"""Reads reStructuredText, including PEPs, with the plain-text reader, which knows its style."""

from wikiagent.formats.text import read

__all__ = ["read"]
