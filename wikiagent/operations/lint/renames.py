"""Tells the links that Obsidian rewrote, when a page was renamed, from an edit.

Obsidian updates links in every note, and so also in the log and in `raw/`, which must not change.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from itertools import islice, product

from wikiagent.catalog.sources import Version
from wikiagent.catalog.view import View
from wikiagent.claims.page import RECORD_NAME
from wikiagent.markdown import rewrite_link
from wikiagent.markdown.escape import unescape
from wikiagent.markdown.frontmatter import strings
from wikiagent.markdown.links import WIKILINK, Link, wikilink_targets
from wikiagent.text.encoding import decode, encode_like
from wikiagent.vault import log, names
from wikiagent.write import undo_store

_MOST_TRIES = 256


def relinked_entries(view: View, text: str) -> set[int]:
    """Return the lines of the log's entries that differ from their hash only through renames."""
    first_linked: dict[str, int] = {}
    last_linked: dict[str, int] = {}
    changed = []
    for entry in log.checked_entries(text):
        if not entry.is_sound:
            changed += [entry] if entry.may_be_relinked else []
            continue
        for target in wikilink_targets(entry.detail):
            first_linked.setdefault(target, entry.line)
            last_linked[target] = entry.line
    return {e.line for e in changed if _is_relinked(view, e, first_linked, last_linked)}


def differs_only_by_renames(view: View, path: str, old: str) -> bool:
    """Return whether a Markdown file is `old`, with links to renamed files brought up to date."""
    old, new = (text.replace("\r\n", "\n") for text in (old, next(view.texts([path]))))
    before, after = (rewrite_link.links_in(path, text) for text in (old, new))
    if _without(old, before) != _without(new, after):
        return False
    changed = [
        (was, now)
        for was, now in zip(before, after, strict=True)
        if old[was.start : was.end] != new[now.start : now.end]
    ]
    return bool(changed) and all(_follows_rename(view, path, *pair) for pair in changed)


def ingested_bytes(view: View, version: Version) -> bytes | None:
    """Return a raw file's bytes as they were ingested, even if renames have rewritten its links."""

    def fits(data: bytes) -> bool:
        return sha256(data).hexdigest() == version.sha256

    data = view.bytes(version.raw) if view.exists(version.raw) else None
    if data is None or fits(data):
        return data
    if not version.raw.lower().endswith(".md"):
        return None
    text = _before_renames(view, version.raw, decode(data), lambda t: fits(encode_like(t, data)))
    return None if text is None else encode_like(text, data)


def _before_renames(view: View, path: str, text: str, fits: Callable[[str], bool]) -> str | None:
    """Return the text with earlier names in its wikilinks, if some such text `fits`."""
    targets = list(dict.fromkeys(wikilink_targets(text)))
    choices = [[target, *_earlier_names(view, target, path)] for target in targets]
    # One rename is by far the likeliest, and the combinations may be too many to reach it.
    singles = ({t: name} for t, (_, *more) in zip(targets, choices, strict=True) for name in more)
    combined = (dict(zip(targets, chosen, strict=True)) for chosen in product(*choices))
    for renamed in (*islice(singles, _MOST_TRIES), *islice(combined, _MOST_TRIES)):
        if fits(earlier := _retargeted(text, renamed)):
            return earlier
    return None


def _is_relinked(
    view: View, entry: log.CheckedEntry, first: Mapping[str, int], last: Mapping[str, int]
) -> bool:
    path, targets = view.layout.log, wikilink_targets(entry.detail)
    if _before_renames(view, path, entry.detail, entry.fits):
        return True
    replaced = undo_store.recall(view.vault, entry.op)
    written = [p for p, each in (replaced or {}).items() if each.own and p.endswith(".md")]
    for renamed in _guesses(view, entry, targets, written):
        if entry.fits(_retargeted(entry.detail, renamed)):
            # A page of the old name shows that nothing was renamed, unless it was made again.
            left = (old for new, old in renamed.items() if view.resolve(old, path))
            return all(last.get(old, 0) > entry.line for old in left if old not in renamed)
    if entry.bare_hash:
        return True
    # Nothing knows the old name. Then it is enough that the log could not have known the new one.
    return replaced is None and any(
        first.get(target, entry.line) >= entry.line
        and view.resolve(target, path)
        and names.loose(target) not in names.loose(entry.title)
        and not (RECORD_NAME.fullmatch(target) or target.startswith("Note on "))
        for target in targets
    )


def _guesses(
    view: View, entry: log.CheckedEntry, targets: list[str], written: list[str]
) -> Iterator[dict[str, str]]:
    """Yield ways in which the entry's links may have read, from its title and its undo record."""
    pages = [path for path in written if view.layout.kind(path) == "page"]
    lost = [names.stem(path) for path in pages if names.stem(path) not in targets]
    fresh = [target for target in targets if target not in map(names.stem, pages)]
    yield dict(zip(fresh, lost, strict=False))
    title = names.legal_name(entry.title, view.settings.naming)
    olds = dict.fromkeys([title, *lost, *(path.removesuffix(".md") for path in pages)])
    yield from islice(({new: old} for new in targets for old in olds), _MOST_TRIES)


def _earlier_names(view: View, target: str, source: str) -> list[str]:
    """Return what a linked page may have been called: a rename changes nothing inside it."""
    path = view.resolve(target, source)
    if not path or not (page := view.page(path)):
        return []
    headings = [unescape(text) for level, text, _ in view.outline(path).headings if level == 1]
    said = [page.title, *headings[:1], *strings(view.meta(path).get("aliases"))]
    legal = [names.legal_name(name, view.settings.naming) for name in said]
    return [name for name in dict.fromkeys([*legal, names.stem(path)]) if name != target]


def _retargeted(text: str, renamed: Mapping[str, str]) -> str:
    def relink(link: re.Match[str]) -> str:
        target, *_ = *wikilink_targets(link[0]), ""
        if renamed.get(target, target) == target:
            return link[0]
        # Where a name has become ambiguous, Obsidian writes the path and keeps the name as label.
        return f"[[{link[1].replace(target, renamed[target], 1)}]]".replace(
            f"[[{renamed[target]}|{renamed[target]}]]", f"[[{renamed[target]}]]"
        )

    return WIKILINK.sub(relink, text)


def _follows_rename(view: View, path: str, was: Link, now: Link) -> bool:
    old_name, new_name = names.stem(was.target), names.stem(now.target)
    same_words = was.label == now.label or (
        was.label in ("", old_name) and now.label in ("", old_name, new_name)
    )
    if not (same_words and was.embed == now.embed and (page := view.resolve(now.target, path))):
        return False
    return view.resolve(was.target, path) in (None, page) or old_name in _earlier_names(
        view, now.target, path
    )


def _without(text: str, links: list[Link]) -> str:
    return rewrite_link.spliced(text, [(link.start, link.end, "\0") for link in links])
