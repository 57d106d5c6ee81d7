"""Finds a PDF's title, authors, abstract, date and DOI in its first page and properties."""

import re

from wikiagent.formats.document import Document
from wikiagent.formats.layout import Paragraph
from wikiagent.formats.metadata import (
    find_doi,
    iso_date,
    split_tags,
    unless_placeholder,
    with_arxiv_stamp,
)
from wikiagent.formats.outline import ABSTRACT, references_line

_YEAR = re.compile(r"(?i)(?:©|copyright|published|proceedings of)[^\n]{0,120}?\b((?:19|20)\d\d)\b")
_DATE = re.compile(r"(?im)^(?:\w+ )?(?:date|published):? +(.{6,30})$")
_SECTION = re.compile(r"(?i)(?:\d|[IVX]+\.)[\d.]* |(?:introduction|abstract|contents)$")
_NAME = re.compile(r"(?:[^\W\d_][\w.'’-]* ){1,3}[^\W\d_][\w'’-]+")
_INSTITUTION = re.compile(r"(?i)univers|institut|depart|school|college|\blab|research|\binc\b")


def document(
    pages: list[list[Paragraph]], info: dict[str, str], warnings: tuple[str, ...]
) -> Document:
    text = text_of(pages)
    first = next(filter(None, pages), [])
    front = "\n".join(paragraph.text for paragraph in first)
    shown = _title(first)
    abstract = _abstract([paragraph for page in pages[:2] for paragraph in page])
    # A bare DOI further down the page may be one that the paper cites.
    labelled = re.search(r"(?i)\bdoi(?:\.org/|:? ?)10\.\S+", re.split(r"\nReferences\n", front)[0])
    doi = find_doi(f"{info.get('Subject', '')} {labelled[0] if labelled else ''}")
    dates = _DATE.findall(front) + _YEAR.findall(front)
    byline = first[first.index(shown) + 1 :] if shown and abstract else []
    paper = Document(
        text,
        title=unless_placeholder(info.get("Title")) or (shown.text if shown else ""),
        summary=abstract,
        author=unless_placeholder(info.get("Author")) or _authors(byline),
        published=next(filter(None, map(iso_date, dates)), ""),
        doi=doi,
        tags=split_tags(info.get("Keywords", "")),
        properties={"pages": str(len(pages)), "subject": unless_placeholder(info.get("Subject"))},
        body=range(1, references_line(text)),
        warnings=warnings,
    )
    return with_arxiv_stamp(paper, front)


def text_of(pages: list[list[Paragraph]]) -> str:
    return "\n\f".join(
        "".join(("## " if p.heading else "") + p.text + "\n\n" for p in page).removesuffix("\n")
        for page in pages
    )


def _title(page: list[Paragraph]) -> Paragraph | None:
    """Return the largest heading near the top, unless it is just the first section's."""
    headings = [paragraph for paragraph in page[:12] if paragraph.heading]
    largest = max(headings, key=lambda paragraph: paragraph.size, default=None)
    return largest if largest and not _SECTION.match(largest.text) else None


def _abstract(paragraphs: list[Paragraph]) -> str:
    for index, paragraph in enumerate(paragraphs):
        if label := ABSTRACT.match(paragraph.text):
            rest = paragraph.text[label.end() :]
            if not rest.strip(":. "):
                return "".join(p.text for p in paragraphs[index + 1 : index + 2])
            if rest[0] in "—–:.：\n":
                return rest.lstrip("—–:.： \n")
    return ""


def _authors(after_title: list[Paragraph]) -> str:
    """Return the names in the lines under the title that hold only names and footnote marks."""
    names = []
    for line in "\n".join(paragraph.text for paragraph in after_title[:12]).split("\n"):
        if ABSTRACT.match(line):
            break
        pieces = re.split(r"\^\([^()]*\)|\^\w|\[\^\w+\]|[,;&\d⁰¹²³⁴-⁹*∗†‡§·]+|\band\b", line)
        pieces = [piece.strip() for piece in pieces if len(piece.strip()) > 1]
        named = all(
            _NAME.fullmatch(p) and p[0].isupper() and p.split()[-1][0].isupper() for p in pieces
        )
        if named and not _INSTITUTION.search(line) and not iso_date(line):
            names += pieces
        elif names:
            break
    return ", ".join(names)
