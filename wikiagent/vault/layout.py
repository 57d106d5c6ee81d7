"""Where things are in a vault, and so what kind of file a path is."""

import posixpath
import re
from typing import Literal, NamedTuple

Kind = Literal["page", "index", "log", "mirror", "note", "canvas", "raw", "other"]
"""`mirror` is current.md or review.md. `note` is other Markdown: the schema, a handoff."""

SCHEMA_FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md")
HANDOFFS = "handoffs"
_INDEX_PART = re.compile(r"[^/]+ index( [0-9a-f]{8})?\.md")
_INSTRUCTIONS = r"(?:CLAUDE|AGENTS|GEMINI)(?:\.local|\.override)?\.md"


def instructs_agents(path: str, *, any_case: bool = False) -> bool:
    """Return whether an agent's client takes a file of this name for instructions.

    Clients look in subfolders too. With `any_case`, also if they would on a disk that ignores case.
    """
    return bool(re.fullmatch(_INSTRUCTIONS, posixpath.basename(path), re.I if any_case else 0))


class Layout(NamedTuple):
    """Vault-relative paths. `pages` is empty where the whole vault is the pages folder."""

    pages: str
    raw: str
    index_page: str
    log: str
    current: str
    review: str

    @property
    def index_parts(self) -> str:
        """The folder of per-type index pages in a large vault."""
        return self.index_page.removesuffix(".md")

    def in_pages(self, path: str) -> bool:
        if self.pages and not path.startswith(self.pages + "/"):
            return False
        return path not in SCHEMA_FILES and not path.startswith((self.raw + "/", HANDOFFS + "/"))

    def under_pages(self, *parts: str) -> str:
        return posixpath.join(self.pages, *parts).rstrip("/")

    def text_path(self, sha256: str) -> str:
        """Return the path that holds the text of one version of a source."""
        return f"{self.raw}/.text/{sha256}.txt"

    def kind(self, path: str) -> Kind:
        if path.startswith(self.raw + "/"):
            return "raw"
        if path[-3:].lower() != ".md":
            return "canvas" if path.lower().endswith(".canvas") else "other"
        if path == self.log:
            return "log"
        if path in (self.current, self.review):
            return "mirror"
        folder, _, name = path.rpartition("/")
        if path == self.index_page or (folder == self.index_parts and _INDEX_PART.fullmatch(name)):
            return "index"
        return "page" if self.in_pages(path) else "note"
