"""Reads what a Notion export says in a page's file name, and in the properties under its title."""

import re
from dataclasses import replace

from wikiagent.formats.document import Document
from wikiagent.formats.metadata import document_with_fields
from wikiagent.text.dates import find_dates

# The second form is a source's origin, and the hash is that of its copy in the raw folder.
NAME = re.compile(r"(?:(.*) |notion:|)([0-9a-f]{32})(_all)?(?:\.[0-9a-f]{8})?\.(md|html|csv)")
_PROPERTY = r"([^\s:#>|*`!\[<-][^:\n]{0,40}): (.+)"
_ROW = r"\| *([^|\n]+?) *\| *([^|\n]*?) *\|"
_WRITTEN = ("date", "created", "created time", "created at", "date created", "last edited time")


def described(document: Document, name: str) -> Document:
    """Return a page with its properties and without the id in its title. Others stay the same."""
    named = NAME.fullmatch(name)
    if not named or re.fullmatch(r"[0-9a-f]{32}\..*", name):
        return document
    document = replace(document, title=document.title or named[1] or "")
    opening = re.match(r"\s*(?:[^\n]{1,8}\n\n)?# .*\n\n((?:.+\n?)+)", document.text[:20_000])
    if not opening or named[4] == "csv":
        return document
    lines = [line for line in opening[1].splitlines() if line.strip("|- ")]
    found = [re.fullmatch(_ROW if named[4] == "html" else _PROPERTY, line) for line in lines]
    if not all(found):
        return document
    fields = {each[1].lower(): each[2] for each in found if each}
    dates = (date.period for key in _WRITTEN for date in find_dates(fields.get(key, ""))[:1])
    author = fields.pop("created by", "")
    stated = document_with_fields("", {"author": author} | fields)
    # One line with a colon is as likely to be the page's first sentence.
    if len(fields) < 2 and not (author or stated.tags or fields.keys() & {*_WRITTEN, "status"}):
        return document
    return replace(
        document,
        published=next(filter(None, dates), document.published),
        author=stated.author or document.author,
        url=stated.url or document.url,
        tags=stated.tags,
        properties=stated.properties,
    )
