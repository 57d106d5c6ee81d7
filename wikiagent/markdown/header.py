"""Finds where a document's header ends, without reading its properties."""

import re

_YAML = re.compile(r"---[ \t]*\r?\n(?:.*?\n)??---[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_PROPERTY_OR_NONE = re.compile(r"(?m)^[^\s:][^:\n]{0,80}:(?:\s|$)|\A---\s*---")
_TOML = r"(?s)\+\+\+[ \t]*\r?\n(?:.*?\n)??\+\+\+[ \t]*(?:\r?\n|\Z)"


def yaml_end(text: str) -> int:
    """Return the offset after a YAML header, or 0. Prose between two rules is no header."""
    header = _YAML.match(text)
    return header.end() if header and _PROPERTY_OR_NONE.search(header[0]) else 0


def toml_end(text: str) -> int:
    """Return the offset after a TOML header, as Hugo and Zola have between `+++` lines, or 0."""
    header = re.match(_TOML, text) if text.startswith("+++") else None
    return header.end() if header else 0


def header_end(text: str) -> int:
    """Return the offset after a header of either kind, or 0."""
    return yaml_end(text) or toml_end(text)
