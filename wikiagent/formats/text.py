"""Reads plain text, including RFCs and notes that open with a block of headers."""

import re
from dataclasses import replace
from itertools import islice

from wikiagent.formats import outline, paper_text, rfc
from wikiagent.formats.adr import declared_adr
from wikiagent.formats.declared import declared_by_headers
from wikiagent.formats.document import Document
from wikiagent.formats.metadata import document_with_fields
from wikiagent.formats.plain import read_text, strip_markup
from wikiagent.text.lines import each_line

_HEADER = re.compile(r":?([A-Za-z][\w-]{0,30}):(?:[ \t]+(.*))?")


def read(data: bytes, name: str) -> Document:
    text = read_text(data)
    if document := rfc.parse(text):
        return document
    text = text.replace("\f", " ")
    lines = list(islice(each_line(text), 200))
    fields, start = _headers(lines)
    if not fields and (paper := paper_text.parse(text)):
        return paper
    parts = outline.underlined_parts(text)
    title = ""
    if parts and not any(line[:1].isalnum() for line in lines[start - 1 : parts[0].line - 1]):
        title = parts[0].title
        # reST puts a document's fields under its title.
        fields |= dict(re.findall(r"(?m)^:(\w+): +(.+)", parts[0].text[:2000]))
    document = document_with_fields(text, fields)
    declared = declared_by_headers(fields)
    if declared and document.title:
        document = replace(document, title=f"{declared.series} {declared.number}: {document.title}")
    declared = declared or declared_adr(name, fields, parts, text)
    return replace(
        document,
        title=strip_markup(document.title)
        or title
        or outline.opening_line("\n".join(lines[start - 1 :])),
        summary=document.summary or outline.abstract(parts),
        published=document.published or (declared.date if declared else ""),
        body=outline.body(parts, start),
        declared=declared,
    )


def _headers(lines: list[str]) -> tuple[dict[str, str], int]:
    """Return an opening block of `Name: value` lines, and the number of the line after it."""
    fields: dict[str, str] = {}
    key = ""
    count = 0
    for line in lines:
        if header := _HEADER.fullmatch(line.rstrip()):
            key = header[1]
            fields[key] = header[2] or ""
        elif key and line[:1].isspace() and line.strip():
            fields[key] += " " + line.strip()
        elif line.strip():
            return {}, 1
        elif fields:
            break
        count += 1
    # Without a title, such lines are as likely to be a dialogue.
    return (fields, count + 1) if "title" in map(str.lower, fields) else ({}, 1)
