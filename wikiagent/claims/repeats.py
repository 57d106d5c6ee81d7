"""Finds where a page repeats the words that a claim quotes, though it links neither."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from wikiagent.catalog.incremental import Table, cached_table
from wikiagent.catalog.view import View
from wikiagent.claims import page
from wikiagent.claims.quotes import bare
from wikiagent.markdown.escape import unescape
from wikiagent.text.words import is_unspaced
from wikiagent.vault import disk

_WORD = re.compile(r"\w+")
_FEW = 200


class Quotes:
    """Many claims' quotes, ready to be sought in a text."""

    def __init__(self, quotes: Mapping[str, tuple[str, str]]) -> None:
        """`quotes` has, for each claim's path, a word to look for first and the bare quote."""
        self._by_word: dict[str, list[tuple[str, str]]] = {}
        for path, (word, quote) in quotes.items():
            self._by_word.setdefault(word, []).append((path, quote))

    def within(self, text: str) -> list[str]:
        """Return the paths of the claims whose quotes the text has."""
        text, known = unescape(text), self._by_word
        if len(known) < _FEW:
            words = {word for word in known if word in text}
        else:
            words = known.keys() & {"", *_WORD.findall(text)}
        joined = bare(text) if words else ""
        return sorted(path for word in words for path, quote in known[word] if quote in joined)


def quotes_of(view: View, paths: Iterable[str] | None = None) -> dict[str, tuple[str, str]]:
    """Return the telling quotes of these claims, or of all, hidden ones too."""
    whole = view.whole

    def updates(earlier: Table | None, changed: set[str]) -> Table:
        due = changed if earlier is not None else {p for _, p in whole.values("source_sha256")}
        quotes = {path: _telling_quote(whole, path) for path in due}
        words = {path: _WORD.findall(quote) for path, quote in quotes.items()}
        counts = Counter(word for each in words.values() for word in each)

        def rarest(path: str) -> str:
            spaced = (word for word in words[path] if not is_unspaced(word))
            return min(spaced, key=lambda word: (counts[word], -len(word)), default="")

        return {path: (rarest(path), bare(q)) if q else None for path, q in quotes.items()}

    table = cached_table(whole, "claim-quotes", updates)
    return table if paths is None else {path: table[path] for path in paths if path in table}


def repeating_pages(view: View, claims: Iterable[str]) -> list[str]:
    """Return the pages, records apart, that have the quote of any of these claims."""
    if not (quotes := quotes_of(view, claims)):
        return []
    finder = Quotes(quotes)
    basis = disk.digest(repr(sorted(quote for _, quote in quotes.values())).encode())
    records = {path for _, path in view.values("sealed")}
    bases = {p.path: f"{p.sha}{basis}" for p in view.pages() if p.path not in records}
    found = view.derived.memo(
        "repeats", bases, lambda due: (bool(finder.within(t)) for t in view.whole.texts(due))
    )
    return sorted(path for path, repeats in found.items() if repeats)


def _telling_quote(view: View, path: str) -> str:
    """Return a claim's quote, unless it is so short that any page might have it by chance."""
    meta = view.meta(path)
    quote = unescape(page.typed(meta, "quote")).rstrip(".。") if meta.get("seal") else ""
    words = _WORD.findall(quote)
    enough = len(bare(quote)) >= 10 and (len(words) >= 3 or any(map(is_unspaced, words)))
    return quote if enough and bare(quote) != bare(page.typed(meta, "value")) else ""
