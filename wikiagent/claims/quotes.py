"""Finds a quote in a source's text, ignoring only white space and Unicode form.

Struck-out words are not said: a quote may skip them or show them with their marks, and no more.
"""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from wikiagent.markdown.struck import struck_spans, without_struck
from wikiagent.text.lines import each_line
from wikiagent.text.words import is_unspaced

STRUCK_OUT = "is struck out in the source, which no longer says it"

_WORD = re.compile(r"\w+")


class Lines(NamedTuple):
    first: int
    last: int


class Nearest(NamedTuple):
    line: int
    text: str


def bare(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))


def _packed(text: str) -> bytes:
    """Return the bare text as UTF-8, since one emoji makes a whole string four times as large."""
    return bare(text).encode(errors="surrogatepass")


class Quotable:
    """A text prepared once, to be searched for many quotes."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._bare = bytearray()
        self._ends = array("q")
        for line in each_line(text):
            self._bare += _packed(line)
            self._ends.append(len(self._bare))
        # Each struck-out stretch, by its offsets in `_bare`.
        edges = [edge for span in struck_spans(text) for edge in span]
        self._struck = list(accumulate(len(_packed(text[a:b])) for a, b in pairwise([0, *edges])))

    @cached_property
    def lines(self) -> list[str]:
        return self._text.split("\n")

    def find(self, quote: str) -> Lines | None:
        """The lines of the quote's first occurrence."""
        return next(iter(self.find_all(quote, limit=1)), None)

    def find_all(self, quote: str, limit: int = 20) -> list[Lines]:
        wanted = _packed(quote)
        if not self._struck:
            return [self._lines(at, wanted) for at in islice(self._offsets(wanted), limit)]
        whole = (at for at in self._offsets(wanted) if self._is_live(at, at + len(wanted)))
        found = {self._lines(at, wanted) for at in islice(whole, limit)}
        if not re.search(r"\w", without_struck(quote)):
            return []
        return sorted(found.union(self._live.find_all(quote, limit)))[:limit]

    def is_struck(self, quote: str) -> bool:
        """Whether the text has these words, but only where they are struck out."""
        return bool(quote.strip()) and _packed(quote) in self._bare and not self.find(quote)

    def _offsets(self, wanted: bytes) -> Iterator[int]:
        at = self._bare.find(wanted) if wanted else -1
        while at >= 0:
            yield at
            at = self._bare.find(wanted, at + len(wanted))

    def _lines(self, at: int, wanted: bytes) -> Lines:
        return Lines(self._line(at), self._line(at + len(wanted) - 1))

    def _is_live(self, start: int, end: int) -> bool:
        """Whether neither end of a stretch lies between the marks of struck-out words."""
        places = ((at, bisect_left(self._struck, at)) for at in (start, end))
        return not any(index % 2 and self._struck[index] != at for at, index in places)

    @cached_property
    def _live(self) -> "Quotable":
        return Quotable(without_struck(self._text))

    def nearest(self, quote: str) -> Nearest | None:
        """The passage that is most like a quote which does not occur."""
        wanted = _features(quote)
        size = len(_packed(quote))
        shared = [wanted & features for features in self._features]
        best, best_score = (0, 0), (0, 0)
        for first, seen in enumerate(shared):
            if not seen:
                continue
            # A quote may start late in one line and run on for its whole length.
            reach = min(bisect_right(self._ends, self._ends[first] + size) + 1, len(shared))
            last = first
            for at in range(first + 1, min(reach, first + 40)):
                if not shared[at]:
                    break
                if len(shared[at] - seen) > 2:
                    seen, last = seen | shared[at], at
            if (score := (len(seen), first - last)) > best_score:
                best, best_score = (first, last), score
        if not best_score[0]:
            return None
        first, last = best
        # A wrapped sentence is shown to its end.
        while last < min(best[1] + 2, len(shared) - 1) and _runs_on(*self.lines[last : last + 2]):
            last += 1
        text = " ".join(" ".join(self.lines[first : last + 1]).split())
        return Nearest(first + 1, _densest(text, wanted, max(240, 2 * len(quote))))

    def _line(self, offset: int) -> int:
        return bisect_right(self._ends, offset) + 1

    @cached_property
    def _features(self) -> list[set[str]]:
        return [_features(line) for line in self.lines]


def _features(text: str) -> set[str]:
    """Return the text's runs of letters, which survive inflection and need no word breaks."""
    return {
        word[at : at + size]
        for word in _WORD.findall(unicodedata.normalize("NFC", text).lower())
        for size in [2 if is_unspaced(word) else 4]
        for at in range(max(1, len(word) - size + 1))
    }


def _runs_on(line: str, following: str) -> bool:
    return line.rstrip(" ,")[-1:].isalnum() and following.lstrip()[:1].isalnum()


def _densest(text: str, wanted: set[str], width: int) -> str:
    """Return the `width` characters of the text that have most of the wanted features."""
    if len(text) <= width:
        return text
    starts = range(0, len(text), width // 4)
    at = max(starts, key=lambda start: len(wanted & _features(text[start : start + width])))
    before, after = "…" if at > 0 else "", "…" if at + width < len(text) else ""
    return before + text[at : at + width] + after
