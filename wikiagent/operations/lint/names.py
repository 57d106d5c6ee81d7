"""Finds the page that a broken link means, or might mean. Each look-up costs log n."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from wikiagent.vault.names import loose

_ATTACHMENT = re.compile(
    r"\.(png|jpe?g|gif|webp|svg|avif|bmp|pdf|docx?|pptx?|xlsx?|csv|epub|html?|txt|rst|json|ya?ml"
    r"|mp[34]|m4a|wav|ogg|webm|mov|zip|canvas|base|ipynb|py)$",
    re.IGNORECASE,
)
_LATIN_WORD = re.compile("(?:[a-z\u00df-\u024f\u1e00-\u1eff][\u0300-\u036f]*)+")
_SPACE_IN_WORDS = re.compile(r" (?:(?<!\d )|(?!\d))")
_SHORTEST_SQUEEZED = 8
_NEIGHBOURS = 3


def is_attachment(target: str) -> bool:
    return _ATTACHMENT.search(target) is not None


class PageNames:
    """Every page by its file name, title and aliases."""

    def __init__(self, rows: list[tuple[str, str]]) -> None:
        self.rows = rows
        """Each `loose` name and its page, sorted."""

    def near(self, target: str) -> tuple[list[str], list[str]]:
        """Return the pages that a target means and, if there are none, those that it might."""
        meant = self.meant(target)
        return meant, [] if meant else self.likely(target)

    def meant(self, target: str) -> list[str]:
        """Return the pages that have this name, spelt one way or another."""
        if is_attachment(target):
            return []
        target = target.removesuffix(".md")
        found = self._spelt(target)
        *folders, name = target.split("/")
        if found or not folders:
            return found
        # The start of a path can be wrong, but another folder may hold another page altogether.
        parent = loose(folders[-1])
        return [
            path
            for path in self._spelt(name)
            if not parent or loose(f"/{path}".split("/")[-2]) == parent
        ]

    def likely(self, target: str) -> list[str]:
        """Return up to three pages whose names are near this one, the nearest first."""
        if is_attachment(target):
            return []
        name = target.removesuffix(".md").rpartition("/")[2]
        key = _spelling(loose(name))
        # Names one slip apart share a long start or end, so they sort together one way round.
        near = [
            *_around(self._forwards, key),
            *(n[::-1] for n in _around(self._backwards, key[::-1])),
        ]
        scored = sorted(
            {(distance, n) for n in near if (distance := _distance(key, n)) is not None}
        )
        paths = [path for _, near_key in scored for path in self._pages[near_key]]
        return list(dict.fromkeys(paths))[:3]

    def _spelt(self, name: str) -> list[str]:
        return sorted(set(self._pages.get(_spelling(loose(name)), ())))

    @cached_property
    def _pages(self) -> dict[str, list[str]]:
        pages = defaultdict(list)
        for name, path in self.rows:
            pages[_spelling(name)].append(path)
        return dict(pages)

    @cached_property
    def _forwards(self) -> list[str]:
        return sorted(self._pages)

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(key[::-1] for key in self._pages)


def _spelling(name: str) -> str:
    """Return a form that is equal for `Itô's lemma` and `itos-lemma`, but not `1.2` and `12`.

    It is stricter than `name_key`, because `--fix` rewrites links by it without asking, and a
    link to `Windows` does not mean the page `Window`.
    """
    if not name.isascii():
        from wikiagent.text.words import unaccented

        name = _LATIN_WORD.sub(lambda word: unaccented(word[0]), name)
    return (
        _SPACE_IN_WORDS.sub("", name) if len(name.replace(" ", "")) >= _SHORTEST_SQUEEZED else name
    )


def _around(keys: list[str], key: str) -> list[str]:
    at = bisect_left(keys, key)
    return keys[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]


def _distance(a: str, b: str) -> int | None:
    """Return how much of the longer name is not in a shared start or end, if that is little.

    The edit hook runs this, and has no time to import the library behind `close_matches`.
    """
    shorter, longer = sorted((len(a), len(b)))
    if shorter * 2 < longer:
        return None
    start = _shared_start(a, b)
    end = min(_shared_start(a[::-1], b[::-1]), shorter - start)
    differing = longer - start - end
    extends = max(start, end) == shorter and shorter >= 6
    if not (extends or differing <= min(longer // 4, 2)):
        return None
    numbered = any(sign.isdigit() for name in (a, b) for sign in name[start : len(name) - end])
    return None if numbered else differing


def _shared_start(a: str, b: str) -> int:
    for length, (x, y) in enumerate(zip(a, b, strict=False)):
        if x != y:
            return length
    return min(len(a), len(b))
