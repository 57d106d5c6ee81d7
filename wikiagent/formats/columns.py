"""Finds the tables, and the columns of prose, that a PDF draws one row at a time."""

from bisect import bisect_right
from itertools import groupby, pairwise
from typing import NamedTuple

from wikiagent.formats.table import markdown_table


class Cell(NamedTuple):
    """A run of words with a wide gap on either side."""

    text: str
    left: float
    right: float


class TextLine(NamedTuple):
    """One line as a PDF draws it, with its position and type size."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    upright: bool
    cells: tuple[Cell, ...] = ()
    table: bool = False  # `text` is a whole table


def arrange(lines: list[TextLine]) -> list[TextLine]:
    """Return the lines in reading order: a table as one line, and prose down each column."""
    arranged = []
    for gapped, group in groupby(_rows(_top_first(lines)), key=lambda line: len(line.cells) > 1):
        rows = list(group)
        # The labels of a diagram and the limits of a sum have gaps too, but no order.
        stacked = all(a.baseline - b.baseline > a.size * 0.8 for a, b in pairwise(rows))
        starts = _column_starts(rows) if gapped and stacked and len(rows) > 2 else []
        cells = [cell for row in rows for cell in row.cells]
        if len(starts) in (2, 3) and _is_prose(cells):
            arranged += [
                row._replace(text=cell.text, left=cell.left, right=cell.right, cells=())
                for column in range(len(starts))
                for row in rows
                for cell in row.cells
                if bisect_right(starts, cell.left) - 1 == column
            ]
        elif len(starts) > 2:  # two are as often a list and its numbers, and read well as lines
            grid = [[""] * len(starts) for _ in rows]
            for texts, row in zip(grid, rows, strict=True):
                for cell in row.cells:
                    texts[bisect_right(starts, cell.left) - 1] += f" {cell.text}"
            if not any(map(str.isalpha, rows[0].text)):  # its header was drawn apart from it
                grid.insert(0, ["·"] * len(starts))
            text = markdown_table(grid)[0].rstrip()
            arranged.append(rows[0]._replace(text=text, bold=False, table=True))
        else:
            arranged += rows
    return arranged


def _top_first(lines: list[TextLine]) -> list[TextLine]:
    """Return the lines from the top down. PDFium may give sideways ones last first."""
    ordered = []
    for upright, group in groupby(lines, key=lambda line: line.upright):
        run = list(group)
        backwards = not upright and all(a.baseline < b.baseline for a, b in pairwise(run))
        ordered += run[::-1] if backwards else run
    return ordered


def _rows(lines: list[TextLine]) -> list[TextLine]:
    """Join the lines that share a baseline. PDFium sometimes ends a line at a wide gap."""
    rows = lines[:1]
    for line in lines[1:]:
        last = rows[-1]
        level = abs(line.baseline - last.baseline) < 0.5 and line.upright and last.upright
        if level and line.left > last.right + line.size:
            text, cells = f"{last.text} {line.text}", last.cells + line.cells
            rows[-1] = last._replace(text=text, right=line.right, cells=cells)
        else:
            rows.append(line)
    return rows


def _column_starts(rows: list[TextLine]) -> list[float]:
    """Return the left edges of the columns, if clear gutters part every row's cells."""
    starts: list[float] = []
    edge = float("-inf")
    for cell in sorted((cell for row in rows for cell in row.cells), key=lambda cell: cell.left):
        if cell.left > edge:
            starts.append(cell.left)
        edge = max(edge, cell.right)
    return starts if len(starts) >= max(len(row.cells) for row in rows) else []


def _is_prose(cells: list[Cell]) -> bool:
    """Tell whether cells are lines of prose: long, and mostly starting in mid-sentence."""
    running = sum(cell.text.count(" ") > 2 and cell.text[0].islower() for cell in cells)
    return running > len(cells) * 0.55
