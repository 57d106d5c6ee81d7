"""Knows a table's syntax: the rule below its header, and the bars between its cells."""

import re

BARE_BAR = r"(?<!\\)\|"
"""A bar that ends a cell, even inside a link or code."""

_RULE = r"[ \t>]*(?:\|[ \t]*:?-|:?-+:?[ \t]*\|)[-|: \t]*\r?"


def is_table_rule(line: str) -> bool:
    """Tell whether a line has the form of the one below a table's header."""
    return "|" in line and re.fullmatch(_RULE, line) is not None


def cells_of(row: str) -> list[str]:
    """Return the cells of a row that opens with a bar, with their spaces."""
    cells = re.split(BARE_BAR, row)[1:]
    return cells if cells and cells[-1].strip() else cells[:-1]


def with_header(heading: str, header: str) -> str:
    """Return the heading of a row: its section's, then its table's header."""
    return f"{heading} > {header}".removeprefix(" > ")


def escape_bars(text: str) -> str:
    """Return a text that stays within one cell."""
    return re.sub(BARE_BAR, r"\\|", text)
