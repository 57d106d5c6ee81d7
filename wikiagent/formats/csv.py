"""Reads CSV and TSV, whatever the separator. Values stay as they were typed."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from wikiagent.errors import WikiError
from wikiagent.formats.document import Document
from wikiagent.formats.limits import MAX_TEXT, MEGABYTE
from wikiagent.formats.plain import read_text
from wikiagent.formats.table import markdown_table


def read(data: bytes, name: str) -> Document:
    text = read_text(data)
    csv.field_size_limit(MAX_TEXT)
    # Excel's way of stating the separator.
    if stated := re.match(r'"?sep=([^"\s]|\t)"?\n', text):
        separator, text = stated[1], "\n" + text[stated.end() :]
    else:
        separator = max("\t;,|", key=lambda candidate: _separator_score(text[:100_000], candidate))
    _check_table_size(text, separator)
    table, header, count = markdown_table(_rows(text, separator))
    columns = ", ".join(filter(None, header))
    return Document(
        table, summary=f"A table of {count:,} row{'' if count == 1 else 's'}: {columns}"
    )


def _check_table_size(text: str, separator: str) -> None:
    """Refuse a file whose table would pass the limit, before a cell of it is built."""
    if len(text) * 3 < MAX_TEXT:
        return
    bare = re.sub(r'"[^"]*+"', "", text)
    # Only a cell that holds something is sure to be written, with " | " after it.
    cells = bare.count(separator) - 2 * bare.count(separator * 2) - bare.count(separator + "\n")
    blank = (
        sum(map(text.count, (separator, '"', "\n")))
        + 2 * text.count("  ")
        + bare.count(separator + " ")
    )
    rows = bare.count("\n") - 2 * bare.count("\n\n") - bare.count(separator + "\n")
    if len(text) - blank + 3 * cells + 5 * max(rows, 0) > MAX_TEXT:
        limit = f"the limit of {MAX_TEXT // MEGABYTE} MB"
        raise WikiError("too-large", f"as a table it is larger than {limit}; split it")


def _separator_score(sample: str, separator: str) -> tuple[int, bool]:
    """Score a separator by how many rows agree on a width.

    `csv.Sniffer` is misled by titles and decimal commas.
    """
    rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
    return max(widths.values(), default=0), not widths and separator == "\t"


def _rows(text: str, separator: str) -> list[list[str]]:
    # The reader would take all that follows an unclosed quote as one cell, in silence.
    reader = csv.reader(io.StringIO(f"{text}\n\0"), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    for row in reader:
        if row and row != ["\0"] and row[-1].endswith("\0"):
            if separator == "\t":  # TSV has no quoting of its own
                return [line.split("\t") for line in text.split("\n")]
            raise WikiError("corrupt", f"a quote on line {line} is never closed; mend that line")
        rows.append(row)
        line = reader.line_num + 1
    return rows[:-1]
