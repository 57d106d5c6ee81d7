"""Reads the first page of a plain-text RFC: its two-column header, title and abstract."""

import re

from wikiagent.formats.declared import series_references
from wikiagent.formats.document import Declared, Document
from wikiagent.formats.metadata import iso_date
from wikiagent.formats.outline import REFERENCES
from wikiagent.formats.plain import first_paragraph

_OPENING = re.compile(r"\s*((?:.*\S.*\n)+)\s*((?:.*\S.*\n)+)")


def parse(text: str) -> Document | None:
    opening = _OPENING.match(text[:6000]) if "Request for Comments:" in text[:1000] else None
    number = opening and re.search(r"(?m)^Request for Comments: +(\d{1,6})\b", opening[1])
    if not (opening and number):
        return None
    left, right = [], []
    for line in opening[1].split("\n"):
        # The right column is flush right, and a field's value follows its colon.
        cells = re.fullmatch(r"(.*?)(?<![: ])? {3,}([^\d\s].*|\d+ \w+ \d{4})", line.rstrip())
        split = cells and not cells[1].endswith(":")
        left.append(cells[1] if cells and split else line)
        right.append(cells[2].strip() if cells and split else "")
    header = "\n".join(left)

    def field(name: str) -> str:
        found = re.search(rf"(?m)^{name}: *(.*(?:\n +\d.*)*)", header)
        return found[1].strip() if found else ""

    date = next(filter(None, map(iso_date, reversed(right))), "")
    status = field("Category") or "Published"
    abstract = re.search(r"(?m)^Abstract\n", text)
    headings = re.finditer(r"(?m)^\S.*", text)
    end = next((h.start() for h in headings if REFERENCES.fullmatch(h[0].strip())), 0)
    return Document(
        text,
        title=f"RFC {number[1]}: {opening[2].strip()}",
        summary=first_paragraph(text[abstract.end() :]) if abstract else "",
        author=", ".join(
            name.removesuffix(", Ed.") for name in right if re.match(r"[A-Z]\.[-A-Z. ]* \w", name)
        ),
        published=date,
        properties={"updates": field("Updates")},
        body=range(text.count("\n", 0, opening.end()) + 1, text.count("\n", 0, end) + 1),
        declared=Declared(
            "RFC",
            int(number[1]),
            status,
            "deprecated" if status.lower() == "historic" else "accepted",
            date,
            series_references("RFC", field("Obsoletes")),
            series_references("RFC", field("Obsoleted by")),
        ),
    )
