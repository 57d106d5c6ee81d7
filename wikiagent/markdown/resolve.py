"""Finds the file that a link means, and checks its anchor, by Obsidian's rules."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class Resolution(NamedTuple):
    """The file that a link leads to. `tied` means that another file fits equally well."""

    path: str | None
    tied: bool


_NOWHERE = Resolution(None, False)
_PUNCTUATION = re.compile(r"""[!"#$%&()*+,./:;<=>?@\[\\\]^`{|}~]""")


def file_key(path: str) -> str:
    """Return the file's name in the form in which links compare it."""
    return _fold(path.rpartition("/")[2])


def path_key(path: str) -> str:
    """Return the folded file name without `.md`. Only links with this `link_key` can mean it."""
    key = path[path.rfind("/") + 1 :]
    key = key.lower() if key.isascii() else _fold(key)
    # `[[a.md]]` may mean `a.md` or `a.md.md`, so both need the same key.
    end = len(key)
    while key.endswith(".md", 0, end):
        end -= 3
    return key[:end]


def link_key(target: str) -> str:
    """Return the `path_key` of every file that this target could mean."""
    return path_key(target)


def resolve(target: str, source: str, candidates: Callable[[str], Iterable[str]]) -> Resolution:
    """Follow a link from the note `source`. `candidates` gives the paths with a `path_key`."""
    if not target:
        return Resolution(source, False)
    files = [(_fold(path), path) for path in candidates(link_key(target))]
    if not files:
        return _NOWHERE
    wanted = _fold(target)
    name = wanted.rpartition("/")[2]
    if "." not in name or not any(folded.rpartition("/")[2] == name for folded, _ in files):
        wanted, name = wanted + ".md", name + ".md"
    files = [file for file in files if file[0].rpartition("/")[2] == name]

    folder = _fold(source[: source.rfind("/") + 1])
    if wanted.startswith(("./", "../")):
        wanted = _join(folder, wanted)
    found = [path for folded, path in files if folded == wanted.removeprefix("/")]
    if not found and not wanted.startswith("/"):
        files = [file for file in files if file[0].endswith(wanted)]
        files = [file for file in files if file[0].startswith(folder)] or files
        shortest = min((len(folded) for folded, _ in files), default=0)
        found = [path for folded, path in files if len(folded) == shortest]
    if len(found) > 1:
        # Names that differ only by case: the one spelt like the link is the least surprising.
        found.sort(key=lambda path: (not path.removesuffix(".md").endswith(target), path))
    return Resolution(found[0], len(found) > 1) if found else _NOWHERE


def has_anchor(anchor: str, headings: Sequence[tuple[int, str]], blocks: Iterable[str]) -> bool:
    """Return whether a note with these `(level, text)` headings and block ids has the anchor."""
    parts = [part for part in anchor.split("#") if part.strip()]
    if len(parts) == 1 and parts[0].startswith("^"):
        return parts[0][1:].lower() in (block.lower() for block in blocks)
    return not parts or heading_at(anchor, headings) is not None


def heading_at(anchor: str, headings: Sequence[tuple[int, str]]) -> int | None:
    """Return the index of the heading that an anchor such as `Linux#Setup` means, or None."""
    wanted = [heading_key(part) for part in reversed(anchor.split("#")) if part.strip()]
    depth = 0
    for at, (level, text, *_) in enumerate(headings):
        if wanted and level > depth and heading_key(text) == wanted[-1]:
            depth = level
            wanted.pop()
            if not wanted:
                return at
    return None


def heading_key(text: str) -> str:
    """Return a heading or an anchor in the form in which the two are compared."""
    return " ".join(_PUNCTUATION.sub(" ", _fold(text)).split())


def _fold(text: str) -> str:
    """Lower a name as Obsidian does. `casefold` would resolve links that Obsidian leaves broken."""
    return (text if text.isascii() else unicodedata.normalize("NFC", text)).lower()


def _join(folder: str, relative: str) -> str:
    parts = folder.split("/")[:-1]
    for part in relative.split("/"):
        if part == "..":
            del parts[-1:]
        elif part != ".":
            parts.append(part)
    return "/".join(parts)
