"""Reads the `key:: value` lines that open a Logseq page, and what its file's name says."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from wikiagent.markdown.links import links_to_words

_PROPERTY = r"([\w.-]+)::(?: +(.*))?"
_OPENING = re.compile(rf"\n*(?:- )?(?: *{_PROPERTY}(?:\n|\Z))+")
# The app's own bookkeeping.
_INTERNAL = re.compile(r"id|collapsed|heading|icon|filters|(?:logseq\.|query-|ls-|hl-).*")


def properties(text: str) -> tuple[dict[str, str], int]:
    """Return a page's properties, and the offset at which they end."""
    if not (opening := _OPENING.match(text)):
        return {}, 0
    pairs = re.findall(_PROPERTY, opening[0])
    fields = {key: links_to_words(value) for key, value in pairs if not _INTERNAL.fullmatch(key)}
    return fields, opening.end()


def title_in_name(name: str) -> str:
    """Return the title of a page in a namespace, which `Glazes___Celadon.md` is, or ""."""
    stem = PurePosixPath(name).stem
    return unquote(stem.replace("___", "/")) if re.search("[^_]___[^_]|%2F", stem) else ""
