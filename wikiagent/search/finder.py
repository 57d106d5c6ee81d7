"""Gathers the statements that may answer a question, and follows their values forward in time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tantivy import Occur

from wikiagent.catalog.dates import Dates
from wikiagent.catalog.quoting import quotable_or_empty
from wikiagent.search import likelihood, pool
from wikiagent.search.filters import Condition
from wikiagent.search.question import SMALL_VAULT, Asked
from wikiagent.search.reader import Reader
from wikiagent.search.retelling import retells, retold_in
from wikiagent.search.statements import FileItems, FoundStatement, statements_in
from wikiagent.search.store import IndexedPassage
from wikiagent.text import cues
from wikiagent.text.dates import is_later
from wikiagent.text.scopes import identity, levels
from wikiagent.text.words import split

_PASSAGES, _STATEMENTS = 60, 60
_VALUES, _PASSAGES_A_VALUE, _FOLLOWERS = 4, 8, 20
_MOST_STEPS = 4  # From one value to the one that replaced it.
_LARGEST_FILE = 400_000  # Of a larger file, each passage is read alone.
_LINE_CHARS = 3000
_RERANKED, _BY_MEANING = 30, 24
_ELSEWHERE = 3.0  # What a statement about another setting or scope loses.


class Finder:
    """Finds statements for one question, among the passages that meet some conditions."""

    def __init__(
        self,
        asked: Asked,
        reader: Reader,
        dates: Dates,
        conditions: Sequence[Condition],
        until: str | None = None,
        scope: str = "",
    ) -> None:
        """`until` leaves out statements of a later date. `scope` is the one that is asked about."""
        self._levels = set(levels(identity(scope)))
        self._asked, self._reader, self._dates, self._view = asked, reader, dates, dates.view
        self._conditions, self._until = list(conditions), until
        self._files: dict[tuple[str, int], FileItems] = {}
        self._texts: dict[str, str] = {}
        self._seen: dict[tuple[FileItems, int], FoundStatement] = {}
        self._rarities: dict[str, float] = {}

    def find(
        self,
        also: Sequence[IndexedPassage] = (),
        rerank: likelihood.Rerank | None = None,
    ) -> list[FoundStatement]:
        """Return the statements, the likeliest answer first.

        `also` are passages that were found in another way.
        """
        asked = self._asked
        matching = Occur.Must, pool.having_any(asked.request)
        found = self._in([*also, *self._passages(matching, _PASSAGES)])
        if not (best := [each for each in found if each.fit][:_STATEMENTS]):
            return []
        followers = self._naming(self._values_to_follow(best))
        # Passages that were found by meaning may have none of the words.
        by_meaning = [s for piece in also if rerank for s in self._in([piece])[:3]][:_BY_MEANING]
        kept = list(dict.fromkeys([*best, *followers[:_FOLLOWERS], *by_meaning]))
        for each in kept:
            self._date(each)
        likelihood.score(asked, kept, self.rarity)
        if rerank:
            likeliest = sorted(kept, key=lambda each: -each.score)[:_RERANKED]
            kept = list(dict.fromkeys([*best[:5], *likeliest, *by_meaning]))
            likelihood.rescore(asked, kept, rerank)
        self._demote_other_settings(kept)
        kept.sort(key=lambda each: -each.score)
        return kept if asked.past else self._with_replacements(kept)

    def best_in(self, piece: IndexedPassage) -> FoundStatement | None:
        """Return the statement of one passage that fits best, reading no more of its file."""
        file = FileItems(self._asked, piece.text, piece.line - 1)
        best = max(statements_in(file, [piece]), key=lambda each: each.fit, default=None)
        return best and self._date(best)

    def naming(self, value: str) -> list[FoundStatement]:
        """Return the statements that name a value, dated, the best fit first."""
        return [self._date(each) for each in self._naming([value])]

    def rarity(self, name: str) -> float:
        if name not in self._rarities:
            words = split(name)
            count = self._reader.count(pool.phrase(words)) if words else 0
            size = self._reader.size + SMALL_VAULT
            rare = math.log(size / max(count, 2)) / math.log(size / 2) if count else 0
            self._rarities[name] = max(0, rare - 0.35) / 0.65
        return self._rarities[name]

    def _values_to_follow(self, best: list[FoundStatement]) -> list[str]:
        worth = {
            name: each.fit * self.rarity(name)
            for each in reversed(best[: likelihood.SEEDS])
            for name in likelihood.names_in(self._asked, each.own.words)[:12]
        }
        return [name for name in sorted(worth, key=lambda n: -worth[n])[:_VALUES] if worth[name]]

    def _with_replacements(self, ranked: list[FoundStatement]) -> list[FoundStatement]:
        """Put first a later statement which says that the leading one's value was given up.

        It need not have any word of the question: "Replace SQLite with PostgreSQL".
        """
        for step in range(_MOST_STEPS):
            pairs = (
                (old, self._ending(old)) for old in (ranked[:1] if step else self._answers(ranked))
            )
            old, later = next((pair for pair in pairs if pair[1]), (None, None))
            if not later or self._is_outdated(later, ranked[0]):
                break
            later.score, later.replaces = ranked[0].score + 1, old
            ranked = [later, *(each for each in ranked if each is not later)]
        return ranked

    def _answers(self, ranked: list[FoundStatement]) -> list[FoundStatement]:
        """Return the statements whose values may answer. "Which database?" needs a name."""
        if not self._asked.wants_name:
            return ranked[:1]
        least = 0.5 * max(each.fit for each in ranked)
        few = [each for each in ranked[: likelihood.SEEDS] if each.fit >= least]
        return [each for each in few if likelihood.names_in(self._asked, each.own.words)] or few[:1]

    def _is_outdated(self, ending: FoundStatement, lead: FoundStatement) -> bool:
        return is_later(lead.date, ending.date) and bool(
            likelihood.names_in(self._asked, lead.own.words)
        )

    def _ending(self, lead: FoundStatement) -> FoundStatement | None:
        """Return the first later statement that ends a value of this one."""
        asked, words = self._asked, lead.own.words
        values = likelihood.names_in(asked, words)
        if lead.own.length < 15:
            values += sorted(set(split(words)) - asked.meanings.keys() - asked.request.stop_words)
        values = [v for v in values[:12] if self.rarity(v) > 0.3 and not cues.ends(v, words)]
        settings = cues.settings_named(f"{asked.request.text} {lead.in_context}")
        found = [
            each
            for value in (values if lead.date else ())
            for each in self._naming([value])
            if cues.ends(value, each.own.words)
            and (each.own.shares or not value.isdigit())
            and is_later(self._date(each).date, lead.date)
            and cues.settings_named(each.in_context) <= settings
            and self._scope(each) == self._scope(lead)
        ]
        return min(found, key=lambda each: (each.date, -each.fit), default=None)

    def _demote_other_settings(self, statements: list[FoundStatement]) -> None:
        """Lower what is about staging, say, or a narrower scope, unless the question is too."""
        text = self._asked.request.text
        settings, asked = cues.settings_named(text), set(split(text))
        near = [each for each in statements if each.fit >= 0.6 * statements[0].fit]
        wide = any(not self._scope(each) for each in near)
        for each in statements:
            scope = self._scope(each)
            narrower = wide and scope and asked.isdisjoint(split(scope))
            if narrower or not cues.settings_named(each.in_context) <= settings:
                each.score -= _ELSEWHERE
                each.elsewhere = True

    def _scope(self, statement: FoundStatement) -> str:
        """Return a statement's scope, or "" if it applies where the question is asked."""
        page = self._view.page(statement.passage.page)
        return page.scope if page and identity(page.scope) not in self._levels else ""

    def _naming(self, values: Sequence[str]) -> list[FoundStatement]:
        phrases = [words for value in values if (words := split(value))]
        pieces = [
            piece
            for words in phrases
            for piece in self._passages((Occur.Must, pool.phrase(words)), _PASSAGES_A_VALUE)
        ]
        wanted = [f" {' '.join(words)} " for words in phrases]
        return [
            each
            for each in self._in(pieces)
            if any(phrase in f" {' '.join(split(each.own.words))} " for phrase in wanted)
        ]

    def _passages(self, condition: Condition, depth: int) -> list[IndexedPassage]:
        conditions = [*self._conditions, condition]
        return pool.likeliest(self._reader, self._asked.request, conditions, depth)

    def _in(self, pieces: Iterable[IndexedPassage]) -> list[FoundStatement]:
        """Return the statements in and under these passages, the best fit first."""
        by_file: dict[FileItems, list[IndexedPassage]] = defaultdict(list)
        for piece in pieces:
            if self._is_first_hand(piece):
                by_file[self._file(piece)].append(piece)
        every = [each for file, own in by_file.items() for each in statements_in(file, own)]
        unique = {(each.file, each.index): each for each in every}
        for each in every:
            if original := self._original(each):
                del unique[each.file, each.index]
                known = unique.setdefault((original.file, original.index), original)
                known.retold += (each.own,)
        found = [self._seen.setdefault(key, each) for key, each in unique.items()]
        if self._until:
            found = [each for each in found if not is_later(self._date(each).date, self._until)]
        return sorted(found, key=lambda each: (-each.fit, each.passage.path, each.line))

    def _original(self, statement: FoundStatement) -> FoundStatement | None:
        """Return the source's statement that a page's line retells, to be cited in its place."""
        text, item, passage = statement.file.text, statement.item, statement.passage
        line = text[text.rfind("\n", 0, item.start) + 1 : item.end + _LINE_CHARS].partition("\n")[0]
        if passage.path != passage.page or not (piece := retold_in(self._view, passage.path, line)):
            return None
        if len(self._text(piece.path)) > _LARGEST_FILE:
            return None
        file, said = self._file(piece), set(split(statement.own.words))
        piece = piece._replace(sheet=int("\f" in file.text))
        # A wrapped sentence may have begun on an earlier line.
        start = max((each.line for each in file.items if each.line < piece.line), default=1)
        spanning = piece._replace(line=start, text="\n" * (piece.line - start))
        there = (
            each
            for each in statements_in(file, [spanning])
            if each.line <= piece.line <= each.line + each.item.text.count("\n")
        )
        return max(there, key=lambda each: len(said & set(split(each.own.words))), default=None)

    def _is_first_hand(self, piece: IndexedPassage) -> bool:
        """Tell prose from properties, and from the pages of claims, answers and sources."""
        if piece.path != piece.page:
            return True
        page, meta = self._view.page(piece.page), self._view.meta(piece.page)
        return not (piece.values or "sha256" in meta or (page and retells(page, meta)))

    def _file(self, piece: IndexedPassage) -> FileItems:
        text, before = self._text(piece.path), 0
        if len(text) > _LARGEST_FILE:
            text, before = piece.text, piece.line - 1
        if (piece.path, before) not in self._files:
            self._files[piece.path, before] = FileItems(self._asked, text, before)
        return self._files[piece.path, before]

    def _text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = quotable_or_empty(self._view, path)
        return self._texts[path]

    def _date(self, statement: FoundStatement) -> FoundStatement:
        statement.date = self._dates.at(statement.passage.path, statement.line)
        return statement
