"""Reads a BibTeX library, with a section for each entry."""

import logging
import re
from collections import Counter
from dataclasses import replace

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from wikiagent.errors import WikiError
from wikiagent.formats.document import Document
from wikiagent.formats.metadata import document_with_fields, iso_date
from wikiagent.formats.plain import read_text, tidy
from wikiagent.text.dates import month_number

_LITERAL = ("url", "doi", "eprint")
# Paths on the owner's disk, and what a reference manager notes for itself.
_PRIVATE = re.compile(r"file|bdsk-.*|date-(?:added|modified)|timestamp|owner|biburl|bibsource")
_LATEX = LatexNodes2Text(math_mode="verbatim")

# The libraries log each flaw, which is reported here as a warning.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read(data: bytes, name: str) -> Document:
    library = parse_string(read_text(data))
    # An entry that repeats a key or a field is flawed, and can still be read.
    blocks = [getattr(block, "ignore_error_block", None) or block for block in library.blocks]
    entries = [block for block in blocks if isinstance(block, Entry)]
    failed = [b for b in blocks if isinstance(b, ParsingFailedBlock)]
    lines = ", ".join(str((block.start_line or 0) + 1) for block in failed[:10])
    if failed and not entries:
        raise WikiError("corrupt", f"it is invalid BibTeX at line {lines}; mend it")
    works = [_fields(entry) for entry in entries]
    # A heading for each date is what dates the works under it.
    dated: dict[str, list[str]] = {}
    for work in works:
        dated.setdefault(iso_date(work.get("date", "")) or "Undated", []).append(_section(work))
    text = tidy("\n\n".join(f"## {date}\n\n" + "\n\n".join(dated[date]) for date in sorted(dated)))
    document = Document(text, summary=f"A bibliography of {len(works):,} works")
    if len(works) == 1:
        document = document_with_fields(text, works[0])
    return replace(
        document,
        left_out=Counter({"invalid record(s)": len(failed)}),
        warnings=(f"it is invalid BibTeX at line {lines}",) if failed else (),
    )


def _fields(entry: Entry) -> dict[str, str]:
    written = {field.key.lower(): " ".join(str(field.value).split()) for field in entry.fields}
    fields = {"key": entry.key, "type": entry.entry_type}
    for key, value in written.items():
        if key in ("author", "editor"):
            value = ", ".join(map(_first_name_first, re.split(r" and (?![^{}]*\})", value)))
        if not _PRIVATE.fullmatch(key):
            fields[key] = value if key in _LITERAL else _plain(value)
    year, month = fields.get("year", ""), fields.get("month", "")
    number = int(month) if re.fullmatch(r"[0-9]{1,2}", month) else month_number(month)
    if (
        date := iso_date(fields.get("date", ""))
        or iso_date(f"{year}-{number:02}")
        or iso_date(year)
    ):
        fields = {k: v for k, v in fields.items() if k != "year" and (k != "month" or not number)}
        fields["date"] = date
    return fields


def _first_name_first(name: str) -> str:
    last, *rest = re.split(r", *(?![^{}]*\})", name)
    return " ".join([*rest[-1:], last, *rest[:-1]])


def _plain(latex: str) -> str:
    if not re.search(r"[\\{~]|--|``", latex):
        return latex
    try:
        # In a field, a percent sign starts no comment and an ampersand no column.
        return " ".join(_LATEX.latex_to_text(re.sub(r"(?<!\\)[%&]", r"\\\g<0>", latex)).split())
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        return latex


def _section(fields: dict[str, str]) -> str:
    rest = {key: value for key, value in fields.items() if value}
    title = rest.pop("title", fields["key"])
    prose = [rest.pop(key) for key in ("abstract", "annote", "annotation") if key in rest]
    listed = "\n".join(f"- {key}: {value}" for key, value in rest.items())
    return "\n\n".join([f"### {title}", listed, *prose])
