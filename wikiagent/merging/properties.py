"""Merges frontmatter three ways, property by property."""

from typing import Any, NamedTuple

from wikiagent.claims.page import MIRRORS
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.merging.lines import MergedText, conflict_lines, merge_lines, split
from wikiagent.vault.settings import SYNONYMS

SUMMARIES = ("summary", *SYNONYMS["summary"], "summary_from")
_LATEST = ("updated", *SYNONYMS["updated"])
_EARLIEST = ("created", *SYNONYMS["created"])
_LISTS = (
    "tags", "aliases", "sources", "supersedes", "superseded_by", "contradicts", "written_from",
)  # fmt: skip


class _Block(NamedTuple):
    data: dict[str, Any]
    lines: dict[str, list[str]]
    """Each property as written, with the comments after it; under "" what comes before any."""


def merge_properties(base: str, ours: str, theirs: str) -> MergedText:
    """Merge two versions of frontmatter. Each text is a whole `---` block, or empty."""
    old, mine, other = map(_block, (base, ours, theirs))
    if not (old and mine and other) or ours == theirs or base in (ours, theirs):
        return merge_lines(base, ours, theirs)
    out, clean = [], True
    for key in dict.fromkeys([*mine.lines, *other.lines]):
        was, a, b = (block.lines.get(key, []) for block in (old, mine, other))
        if a == b or was in (a, b):
            out += b if was == a else a
        elif (lines := _merge_property(key, old, mine, other)) is not None:
            out += lines
        else:
            out += conflict_lines(was, a, b)
            clean = False
    return MergedText("\n".join(["---", *out, "---\n"]), clean)


def _block(text: str) -> _Block | None:
    """Split frontmatter by property. Return None unless each starts a line of its own."""
    front, lines = frontmatter.read(text), split(text)
    starts = [1, *(line - 1 for line in front.lines.values()), len(lines) - 1]
    chunks = {key: lines[starts[n] : starts[n + 1]] for n, key in enumerate(["", *front.lines])}
    if front.error or any(not chunks[key] or chunks[key][0][:1] in "{ " for key in front.lines):
        return None
    return _Block(front.data, chunks)


def _merge_property(key: str, old: _Block, mine: _Block, other: _Block) -> list[str] | None:
    """Return the lines of a property that both sides changed, or None if they disagree."""
    was, a, b = (block.data.get(key) for block in (old, mine, other))
    ours, theirs = mine.lines.get(key, []), other.lines.get(key, [])
    if not key:
        return list(dict.fromkeys(ours + theirs))
    if a == b or was in (a, b):
        return theirs if was == a else ours
    if key in _LISTS or isinstance(a, list) or isinstance(b, list):
        return _merge_lists(key, was, a, b, ours or theirs)
    if key in (*_LATEST, *_EARLIEST) and isinstance(a, str) and isinstance(b, str):
        return ours if (a > b) == (key in _LATEST) else theirs
    if key in MIRRORS and "seal" in mine.data:
        return ours
    # Two people ingested the same bytes, or made one page; neither overruled the other.
    same_source = "sha256" in mine.data and mine.data["sha256"] == other.data.get("sha256")
    drawn = all(side.data.get("summary_from") for side in (mine, other))
    if (same_source and not old.data) or (key in SUMMARIES and (drawn or not old.data)):
        return ours or theirs
    return None


def _merge_lists(key: str, was: Any, ours: Any, theirs: Any, lines: list[str]) -> list[str] | None:
    """Return the lines of a list with what either side added, and without what either removed."""
    lists = [_as_list(value) for value in (was, ours, theirs)]
    if not all(isinstance(item, str) for items in lists for item in items):
        return None
    old, mine, other = lists
    kept = [x for x in dict.fromkeys(mine + other) if x not in old or (x in mine and x in other)]
    try:
        return split(frontmatter.patch("\n".join(["---", *lines, "---\n"]), {key: kept}))[1:-1]
    except WikiError:
        return None


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value] if value else []
