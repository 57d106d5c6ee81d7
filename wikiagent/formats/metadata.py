"""Turns a document's named fields (frontmatter, headers, meta tags) into its metadata."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from wikiagent.formats.document import Document
from wikiagent.formats.plain import strip_markup
from wikiagent.markdown.frontmatter import strings
from wikiagent.text.dates import parse_date

_ARXIV = re.compile(r"arXiv:(\d{4}\.\d{4,5})(?:v\d+)? +\[[\w.-]+\] +(\d\d? \w{3} \d{4})")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]+")
_PLACEHOLDER = re.compile(
    r"(?i)\W*(?:untitled.*|anonymous|unspecified|unknown|none|title|document ?\d*|user|admin\w*"
    r"|(?:powerpoint )?presentation ?\d*|slide ?\d+|word document|microsoft \w+ (?:- .*|user)"
    r"|(?:generated \w+ )?python-(?:docx|pptx)|openpyxl|[\da-f-]{32,36}"
    r"|.*\.(?:docx?|pdf|dvi|tex|indd|pptx?|xlsx?|odt|rtf|qxd|e?ps))?\W*"
)


def document_with_fields(text: str, fields: Mapping[str, Any]) -> Document:
    """Return a document with the known fields in their places, and the rest as properties."""
    rest = {str(key): flat for key, value in fields.items() if (flat := _flat(value))}
    keys = {key.lower(): key for key in rest}

    def take(*names: str, wanted: str = ".") -> list[str]:
        for name in names:
            value = rest.get(keys.get(name, ""), [])
            values = [value] if isinstance(value, str) else value
            if values and re.match(wanted, values[0], re.DOTALL):
                del rest[keys[name]]
                return values
        return []

    # Web Clipper's `created` is the day of the clipping, not of the article.
    url = "".join(take("url", "source", "link", "canonical_url", wanted="https?://")[:1])
    published = ""
    for name in ("published", "date", "pubdate", "year", *(() if url else ("created",))):
        if published := iso_date(" ".join(strings(rest.get(keys.get(name, ""))))):
            take(name)
            break
    return Document(
        text,
        title=" ".join(take("title")),
        summary=" ".join(take("summary", "description", "abstract", "excerpt")),
        author=join_names(take("author", "authors")),
        url=url,
        published=published,
        doi=find_doi(" ".join(take("doi"))),
        tags=tuple(tag for value in take("tags", "keywords", "tag") for tag in split_tags(value)),
        properties=rest,
    )


def as_private(document: Document) -> Document:
    """Return a document with a header that asks for privacy, for what its app kept from some."""
    return replace(document, text=f"---\nprivate: true\n---\n{document.text}", body=range(4, 0))


def _flat(value: Any) -> str | list[str]:
    if isinstance(value, list):
        return [flat for item in value if (flat := _scalar(item))]
    return _scalar(value)


def _scalar(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("name")
    return "" if value is None or isinstance(value, list | dict) else str(value).strip()


def join_names(names: list[str]) -> str:
    """Return names on one line, without their addresses or links."""
    bare = (re.sub(r"<[^<>]*@[^<>]*>", "", strip_markup(name)).strip() or name for name in names)
    return ", ".join(dict.fromkeys(bare)).replace(" ,", ",")


def split_tags(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (t.strip(" #") for t in re.split(r"[,;]|\s#", text))))


def iso_date(text: str) -> str:
    """Return a date as precisely as `text` gives it, or ""."""
    text = text.strip()
    if re.fullmatch(r"[12]\d{3}(?:-(?:0[1-9]|1[0-2]))?", text):
        return text
    if re.fullmatch(r"[^\W\d]+,? \d{4}", text):
        month = parse_date("1 " + text.replace(",", ""))
        return month.isoformat()[:7] if month else ""
    day = parse_date(text) or parse_date(re.sub(r"(?i)^(\d\d?)-([a-z]{3})-", r"\1 \2 ", text))
    return day.isoformat() if day else ""


def with_arxiv_stamp(document: Document, front: str) -> Document:
    """Return the document with the date, address and DOI of its arXiv stamp, if it has one."""
    if not (stamp := _ARXIV.search(front)):
        return document
    # arXiv registers a DOI of this form for every paper.
    doi = document.doi or f"10.48550/arXiv.{stamp[1]}"
    url = f"https://arxiv.org/abs/{stamp[1]}"
    return replace(document, published=iso_date(stamp[2]), url=url, doi=doi)


def find_doi(text: str) -> str:
    if not (found := _DOI.search(text)):
        return ""
    doi = found[0].rstrip(".,;:]")
    return doi.rstrip(")") if doi.count(")") > doi.count("(") else doi


def unless_placeholder(value: str | None) -> str:
    """Return a title or an author from a file's properties, or "" if a program made it up."""
    return "" if not value or _PLACEHOLDER.fullmatch(value[:500]) else value
