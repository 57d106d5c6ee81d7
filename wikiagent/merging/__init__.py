"""Merges two versions of a page: for `sync`, for git's merge driver and for `lint --fix`."""

import re
from contextlib import suppress

from wikiagent.catalog.view import View
from wikiagent.catalog.visibility import GENERATED_KINDS
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.escape import inline, unescape
from wikiagent.markdown.sections import generated_span
from wikiagent.merging.lines import MergedText, merge_lines, split
from wikiagent.merging.properties import SUMMARIES, merge_properties
from wikiagent.text.encoding import decode
from wikiagent.vault.git import Git

_CONFLICT = re.compile(
    r"^<{7}(?: .*)?\n(?P<ours>(?:(?!<{7}).*\n)*?)(?:\|{7}(?: .*)?\n(?P<base>(?:.*\n)*?))?"
    r"={7}\n(?P<theirs>(?:.*\n)*?)>{7}(?: .*)?(?:\n|\Z)",
    re.MULTILINE,
)
_GENERATED = re.compile(r"^<!-- wiki:([\w-]+) -->", re.MULTILINE)
# Blank lines, headings and cited lines.
_ONLY_ADDED = re.compile(r"\s*|#{1,6} .*|.*<!-- from:[\w.]+ -->\s*")


def merge(base: str, ours: str, theirs: str) -> MergedText:
    """Merge two versions of a page, with the line ends of `ours`.

    `base` is their common ancestor, and is empty if both sides made the page.
    """
    newline = frontmatter.newline_of(ours)
    heads, bodies = zip(*(_head_and_body(text) for text in (base, ours, theirs)), strict=True)
    old, mine, other = bodies
    head = merge_properties(*heads)
    body = merge_lines(*_keep_our_generated_blocks(old, mine, other))
    text = head.text + body.text
    if not heads[0] and head.clean:
        text += _their_summary_line(heads[2], text)
    return MergedText(text.replace("\n", newline), head.clean and body.clean)


def has_conflict(text: str) -> bool:
    return "<<<<<<<" in text and bool(_CONFLICT.search(text.replace("\r\n", "\n")))


def resolve_markers(view: View, path: str) -> str | None:
    """Return the merged text of a file that git left with conflict markers.

    Return None if it has none, or if the two sides truly conflict.
    """
    text = view.whole.text(path) or ""
    if not has_conflict(text):
        return None
    newline, text = frontmatter.newline_of(text), text.replace("\r\n", "\n")
    if view.layout.kind(path) in GENERATED_KINDS:
        return _CONFLICT.sub(r"\g<ours>\g<theirs>", text).replace("\n", newline)
    ours, theirs = (_CONFLICT.sub(rf"\g<{side}>", text) for side in ("ours", "theirs"))
    base = _base_in_git(view, path)
    if base is None and (base := _base_in_markers(text)) is None:
        return None
    merged = merge(base, ours, theirs)
    return merged.text.replace("\n", newline) if merged.clean else None


def _head_and_body(text: str) -> tuple[str, str]:
    text = text.replace("\r\n", "\n")
    text += "\n" if text and not text.endswith("\n") else ""
    start = found[2] if (found := frontmatter.bounds(text)) else 0
    return text[:start], text[start:]


def _keep_our_generated_blocks(base: str, ours: str, theirs: str) -> tuple[str, str, str]:
    """Return the three texts with our version of each generated block that both sides rewrote."""
    for name in dict.fromkeys(_GENERATED.findall(ours)):
        old, mine, other = (generated_span(text, name) for text in (base, ours, theirs))
        if not (mine and other):
            continue
        kept = ours[mine[0] : mine[1]]
        if old and base[old[0] : old[1]] in (kept, theirs[other[0] : other[1]]):
            continue
        theirs = theirs[: other[0]] + kept + theirs[other[1] :]
        base = base[: old[0]] + kept + base[old[1] :] if old else base
    return base, ours, theirs


def _their_summary_line(their_head: str, merged: str) -> str:
    """Return the other author's summary as a line of the body, unless the page says it already."""
    data = frontmatter.read(their_head).data
    summary = next((data[key] for key in SUMMARIES[:-1] if isinstance(data.get(key), str)), "")
    words = set(re.findall(r"\w+", unescape(merged)))
    if "sha256" in data or "summary_from" in data or words.issuperset(re.findall(r"\w+", summary)):
        return ""
    return f"\n{inline(summary)}\n"


def _base_in_git(view: View, path: str) -> str | None:
    """Return the common ancestor, which git has for as long as the merge is open."""
    git = Git(view.vault.root)
    with suppress(WikiError):
        if git.blob(":2", path) is not None:
            return decode(git.blob(":1", path) or b"")
    return None


def _base_in_markers(text: str) -> str | None:
    """Rebuild the common ancestor from conflict markers, or return None.

    Markers that show no base cannot tell an edit from an addition, so they count only in
    frontmatter, in generated blocks, or around lines that are evidently added.
    """
    body_start = found[2] if (found := frontmatter.bounds(text)) else 0
    blocks = [generated_span(text, name) for name in _GENERATED.findall(text)]
    for conflict in _CONFLICT.finditer(text):
        lines = split(conflict["ours"]) + split(conflict["theirs"])
        if not (
            conflict["base"] is not None
            or conflict.end() <= body_start
            or any(a <= conflict.start() and conflict.end() <= b for a, b in filter(None, blocks))
            or all(map(_ONLY_ADDED.fullmatch, lines))
        ):
            return None
    head, body = _head_and_body(_CONFLICT.sub(lambda conflict: conflict["base"] or "", text))
    # Taking lines out may have left half a list. Then no property counts as agreed.
    return body if frontmatter.read(head).error else head + body
