"""Reads a paper that another program took out of its PDF, with no markup to show its parts."""

import re
from itertools import islice

from wikiagent.formats.document import Document
from wikiagent.formats.metadata import with_arxiv_stamp
from wikiagent.formats.outline import references_line
from wikiagent.formats.plain import SIDE_BY_SIDE
from wikiagent.text.lines import each_line

_FRONT_LINES = 80
_ABSTRACT = re.compile(r"( *)(?:Abstract|A ?BSTRACT)(?: *$| {3,}| ?[—–:.] *(?=\w))")
_MARKUP = re.compile(r"#{1,6} |[-=~+]{3,}\s*$|(?i::?title:)")
_BANNER = re.compile(
    r"(?i)[\W\d]*$|arXiv:|published (?:as|in|at)|accepted (?:as|at|to|for)|under review|preprint"
    r"|proceedings of|journal of|.*\bvol\. ?\d|.*://"
)
_SMALL_CAPITALS = re.compile(r"\b([A-Z]) ([A-Z]{2,})")


def parse(text: str) -> Document | None:
    """Read text as a paper, or return None. A paper has a bare "Abstract" before any markup."""
    front = list(islice(each_line(text), _FRONT_LINES))
    labels = enumerate(map(_ABSTRACT.match, front))
    at, label = next((pair for pair in labels if pair[1]), (0, None))
    if not (at and label) or any(map(_MARKUP.match, front[: at + 2])):
        return None
    lines = text.split("\n")
    columns = sum(bool(SIDE_BY_SIDE.search(line)) for line in lines) > len(lines) / 5
    rows = lines[at + 1 : at + 40]
    if columns:
        rows = [row.strip().split("   ")[0] for row in rows if row[: label.end(1) + 1].strip()]
    else:
        rows.insert(0, lines[at][label.end() :])
    warning = "lines that hold two columns side by side are not quoted; ingest the PDF instead"
    document = Document(
        text,
        title=_title(lines[:at], set(re.findall(r"\w+", "\n".join(lines[at : at + 1000])))),
        summary=_abstract(rows),
        body=range(at + 1, references_line(text)),
        warnings=(warning,) if columns else (),
    )
    return with_arxiv_stamp(document, "\n".join(lines[:_FRONT_LINES]))


def _title(front: list[str], words: set[str]) -> str:
    """Return the title from a paper's first lines.

    It runs on while its words also occur in lower case in the text, as authors' names do not.
    """
    rows: list[str] = []
    for row in map(str.strip, front):
        own = re.findall(r"\w+", _mend_small_capitals(row).lower())
        if rows and (len(rows) == 3 or 2 * sum(w in words for w in own) <= len(own) or "@" in row):
            break
        if rows or not _BANNER.match(row):
            rows.append(row)
    title = _mend_small_capitals(" ".join(rows))
    return title if len(title) <= 200 and not title.endswith(".") else ""


def _mend_small_capitals(text: str) -> str:
    """Join words set in small capitals, which come out as `S HAPING THE B IAS`."""
    if not text.isupper() or len(_SMALL_CAPITALS.findall(text)) < 2:
        return text
    small = re.sub(r"\b(?:([A-Z]) )?([A-Z]{2,})", lambda m: (m[1] or "") + m[2].lower(), text)
    return re.sub(r" (?=[:,?])", "", small)


def _abstract(rows: list[str]) -> str:
    """Return the first long paragraph. A figure's labels or the arXiv stamp may precede it."""
    text = "\n".join(row.strip() for row in rows if not row.lstrip().startswith("arXiv:"))
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text)
    return next((each for each in text.split("\n\n") if len(each) > 80), "")
