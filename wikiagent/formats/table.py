"""Writes rows as a Markdown table, for every format that holds one."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import islice

Merged = tuple[range, range]
"""The rows and the columns that a merged cell covers."""

_REPEATED = 200


def markdown_table(
    rows: Iterable[Sequence[str]], merged: Iterable[Merged] = ()
) -> tuple[str, list[str], int]:
    """Return a table's text, its header, and the number of rows under the header.

    Empty rows and columns are left out. Sparse rows above the header, such as a title, become
    paragraphs. A table's last row is never its header.
    """
    cleaned = ([" ".join(cell.split()) for cell in row] for row in rows)
    numbered = {number: row for number, row in enumerate(cleaned) if any(row)}
    kept = list(numbered.values())
    filled = [sum(map(bool, row)) for row in kept[:10]]
    start = next((n for n, count in enumerate(filled) if count > max(filled) / 2), 0)
    if start and (start == len(kept) - 1 or _names_groups(kept[start - 1], kept[start])):
        start -= 1
    above = "".join(f"{', '.join(filter(None, row))}\n\n" for row in kept[:start])
    used = sorted({column for row in kept[start:] for column, cell in enumerate(row) if cell})
    if not used:
        return "", [], 0
    if merged:
        _spread(dict(islice(numbered.items(), start, None)), used, merged)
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


def repeated(text: str) -> str:
    """Return what stands in the other places that a merged cell covers: its text, unless long."""
    return text if len(text) <= _REPEATED else ""


def _spread(rows: dict[int, list[str]], used: list[int], merged: Iterable[Merged]) -> None:
    """Repeat each merged cell in the places that it covers, so that each value keeps its labels."""
    numbers = list(rows)
    for down, across in merged:
        first = rows.get(down.start, [])
        if across.start >= len(first) or not (text := repeated(first[across.start])):
            continue
        # A title across the table is said once.
        if len(down) == 1 and across.start == used[0] and not any(first[across.start + 1 :]):
            continue
        columns = used[bisect_left(used, across.start) : bisect_left(used, across.stop)]
        for number in numbers[bisect_left(numbers, down.start) : bisect_left(numbers, down.stop)]:
            row = rows[number]
            row += [""] * (columns[-1] + 1 - len(row))
            for column in columns:
                row[column] = text


def _names_groups(upper: list[str], header: list[str]) -> bool:
    """Tell whether a row names groups of the header's columns, and so must stay above them."""
    named = [column for column, cell in enumerate(upper) if cell]
    return len(named) > 1 and any(header[: named[0]])
