"""The document that every reader returns, and its parts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Standing = Literal["accepted", "proposed", "rejected", "superseded", "deprecated", "unknown"]


@dataclass(frozen=True)
class Reference:
    """Another document of a series, known by its number, its file name or both."""

    series: str
    number: int | None
    file: str = ""


@dataclass(frozen=True)
class Declared:
    """What an ADR, a PEP or an RFC says of its own place in history."""

    series: str
    number: int | None
    status: str  # as written: "Final", "Withdrawn"
    standing: Standing  # what the status means; a withdrawn document is "rejected"
    date: str = ""
    supersedes: tuple[Reference, ...] = ()
    superseded_by: tuple[Reference, ...] = ()
    decision: str = ""  # an ADR's decision sentence: the text's own words, on one line
    context: str = ""  # the first paragraph of an ADR's Context, which says why

    @property
    def name(self) -> str:
        return self.series if self.number is None else f"{self.series} {self.number}"


@dataclass(frozen=True)
class Document:
    """A source's text, and what it says about itself. Every value is untrusted."""

    text: str  # LF line ends; each page after the first starts with a form feed
    format: str = ""
    title: str = ""  # the file's name, where the document has no title
    summary: str = ""  # its own description or abstract, if it has one
    author: str = ""
    published: str = ""  # YYYY-MM-DD, YYYY-MM or YYYY
    url: str = ""
    doi: str = ""
    tags: tuple[str, ...] = ()
    properties: dict[str, str | list[str]] = field(default_factory=dict)
    body: range = range(1, 1)  # line numbers, after any header and before any reference list
    declared: Declared | None = None
    left_out: Mapping[str, int] = field(default_factory=dict)  # {"hidden slide(s)": 2}
    warnings: tuple[str, ...] = ()  # what could not be read, worded to follow "FILE: "
