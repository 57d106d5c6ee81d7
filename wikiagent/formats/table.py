"""Writes rows as a Markdown table, for every format that holds one."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence


def markdown_table(rows: Iterable[Sequence[str]]) -> tuple[str, list[str], int]:
    """Return a table's text, its header, and the number of rows under the header.

    Empty rows and columns are left out. Sparse rows above the header, such as a title, become
    paragraphs. A table's last row is never its header.
    """
    kept = [cells for row in rows if any(cells := [" ".join(cell.split()) for cell in row])]
    filled = [sum(map(bool, row)) for row in kept[:10]]
    start = next((n for n, count in enumerate(filled) if count > max(filled) / 2), 0)
    if start and (start == len(kept) - 1 or _names_groups(kept[start - 1], kept[start])):
        start -= 1
    above = "".join(f"{', '.join(filter(None, row))}\n\n" for row in kept[:start])
    used = sorted({column for row in kept[start:] for column, cell in enumerate(row) if cell})
    if not used:
        return "", [], 0
    # A short row stays short: padding each to the widest could multiply the size.
    header, *body = (
        [row[column] for column in used[: bisect_left(used, len(row))]] for row in kept[start:]
    )
    header += [""] * (len(used) - len(header))
    lines = (
        "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n"
        for row in (header, ["---"] * len(used), *body)
    )
    return above + "".join(lines), header, len(body)


def _names_groups(upper: list[str], header: list[str]) -> bool:
    """Tell whether a row names groups of the header's columns, and so must stay above them."""
    named = [column for column, cell in enumerate(upper) if cell]
    return len(named) > 1 and any(header[: named[0]])
