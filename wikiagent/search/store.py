"""How passages are kept in tantivy.

Words are indexed as written, not stemmed. A query looks up the forms that the vault really has,
so it can weigh an exact word above a related one.
"""

import marshal
import re
from binascii import b2a_base64
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from hashlib import blake2b
from typing import NamedTuple

import tantivy

from wikiagent.markdown.citations import without_cited_places
from wikiagent.markdown.links import WIKILINK
from wikiagent.markdown.passages import ends_sentence
from wikiagent.text import word_parts
from wikiagent.text.words import fold, split, unaccented

# An accented word is indexed as `plain·accented`, so that a look-up by prefix finds it either way.
ACCENT = "·"
# A word inside another is indexed as `part|whole`, so that it leads to the whole as a form of it.
INSIDE = "|"
REPEATS = "repeats"
_SCAFFOLDING = re.compile(rf"(?m)\n(?:#{{1,6}} .*|- {WIKILINK.pattern}\r?$)")
_FEW = 40


class IndexedPassage(NamedTuple):
    """A passage as the index holds it. `path` is the file in which `text` starts on `line`."""

    page: str
    path: str
    line: int
    number: int
    sheet: int  # The page of a PDF or the slide, or 0.
    repeats: bool  # It only quotes what another file says.
    title: str
    names: str  # The title and the aliases, one to a line.
    heading: str
    values: str  # For frontmatter, what is searched in place of its text.
    text: str

    @property
    def searched(self) -> str:
        """The text to search: without the page's title, or the names of sources that it cites."""
        text = self.values or self.text
        if text[:2] == "# ":
            first, _, rest = text.partition("\n")
            text = rest if first[2:].strip() == self.title else text
        return without_cited_places(text)

    @property
    def embedded(self) -> str:
        """The text that an embedding model reads."""
        return f"{self.title}\n{self.searched}"

    @property
    def body(self) -> str:
        """The text without headings and bare links. Only a short passage is stripped of them."""
        text = self.text
        return _SCAFFOLDING.sub("\n", f"\n{text}").strip(" \r\n-") if len(text) < 300 else text

    @property
    def is_thin(self) -> bool:
        """Whether the passage says next to nothing, like "Status: Accepted" or a date."""
        body = self.body
        return len(body) < 25 and not ends_sentence(body)

    @property
    def appeal(self) -> float:
        """A factor up to 1 that prefers prose near the top of a file to code and thin passages."""
        text = self.text
        if len(text) < 300 and self.is_thin:
            return 0.5 if self.body else 0.3
        near_top = 0.85 + 0.15 / (1 + self.line / 60)
        if not (("`" in text and "```" in text) or "\n    " in text):
            return near_top
        symbols = sum(map(text.count, "=(_{"))
        return (1 - min(0.4, 10 * max(0, symbols / (len(text) + 1) - 0.01))) * near_top


class IndexEntry(NamedTuple):
    """One possible result: a page with, for a source, its full text. Filters match `labels`."""

    page: str
    pieces: list[IndexedPassage]
    labels: list[str]
    # For each piece, as 20260304: the days of its lines, and the one that counts if it has none
    # in the past. Which those are changes with the clock, so a query decides it.
    days: list[tuple[tuple[int, ...], int]]
    last_day: int  # No line of the page is dated later. 0 if none is dated.
    compounds: bool  # Its language writes compounds as one word.


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("words", "names", "heading", "twice", "often", "labels", "parts"):
        kept = "position" if name in ("words", "names") else "basic"
        builder.add_text_field(name, tokenizer_name="whitespace", index_option=kept)
    for name in ("page", "content", "number", "day", "else_day", "last_day"):
        builder.add_integer_field(name, indexed=name in ("page", "number"), fast=True)
    builder.add_float_field("prior", fast=True)
    builder.add_bytes_field("piece", stored=True)
    return builder.build()


def digest(text: str) -> int:
    """Hashes a path or a passage to a number that fits the index's integer fields."""
    hashed = blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8)
    return int.from_bytes(hashed.digest(), "big") >> 1


def day_number(period: str) -> int:
    """Returns the first day of a year, a month or a day as 20260304, or 0 for none."""
    return int(f"{period}-01-01"[:10].replace("-", "")) if period else 0


@lru_cache(4096)
def label(kind: str, value: str) -> str:
    """Returns the token for a value that pages can be filtered by."""
    return f"{kind}:{digest(value):x}"


def levels(path: str) -> list[str]:
    """Returns a tag or scope with those above it: `a` and `a/b` for `a/b`."""
    parts = [part.strip() for part in fold(path).lstrip("#").split("/") if part.strip()]
    return ["/".join(parts[: end + 1]) for end in range(min(len(parts), 20))]


@lru_cache(50_000)
def token(word: str) -> str:
    """Returns a folded word as the index spells it."""
    plain = unaccented(word)
    return word if plain == word else f"{plain}{ACCENT}{word}"


def name_label(name: str) -> str:
    """Returns the label by which a query for exactly a title or alias finds its page."""
    return label("name", " ".join(map(unaccented, split(name))))


def _tokens(text: str) -> list[str]:
    words = split(text)
    is_plain = text.isascii() or "".join(words).isascii()
    return words if is_plain else [w if w.isascii() else token(w) for w in words]


def _parts(text: str, tokens: Iterable[str], compounds: bool) -> set[str]:
    """Returns the tokens for the words inside a text's words."""
    found = {
        f"{part}{INSIDE}{name.lower()}"
        for name in word_parts.camel_case_names(text)
        for part in word_parts.name_parts(name)
    }
    for each in tokens if compounds or word_parts.is_prefixing(text) else ():
        found.update(_inner_tokens(each, compounds))
    return found


@lru_cache(50_000)
def _inner_tokens(indexed: str, compounds: bool) -> list[str]:
    word = indexed.rpartition(ACCENT)[2]
    parts = word_parts.without_prefixes(word) or (word_parts.tails(word) if compounds else [])
    return [f"{part}{INSIDE}{word}" for part in parts]


def documents(entry: IndexEntry) -> list[str]:
    """Returns a page's passages as the JSON that tantivy indexes. This is the slow part.

    It is written by hand, as no token has a character that JSON escapes.
    """
    names = entry.pieces[0].names.split("\n")
    labels = " ".join([*entry.labels, *map(name_label, names)])
    name_tokens = " | ".join(" ".join(_tokens(name)) for name in names)
    name_parts = _parts("\n".join(names), name_tokens.split(), entry.compounds)
    of_page = f'"page":{digest(entry.page)},"last_day":{entry.last_day},"names":"{name_tokens}"'
    headings = {each: " ".join(_tokens(each)) for each in {p.heading for p in entry.pieces}}
    found = []
    for piece, (days, else_day) in zip(entry.pieces, entry.days, strict=True):
        searched = piece.searched
        words = _tokens(searched)
        counts = Counter(words)
        twice = [word for word, count in counts.items() if count > 1]
        often = [word for word in twice if counts[word] > 3]
        parts = _parts(searched, counts, entry.compounds) | name_parts
        # tantivy multiplies a score by log2(2 + prior).
        prior = piece.appeal + 15 / (60 + len(words)) - 0.3
        packed = b2a_base64(marshal.dumps(tuple(piece)), newline=False).decode()
        found.append(
            f'{{{of_page},"labels":"{labels} {REPEATS * piece.repeats}","number":{piece.number},'
            f'"words":"{" ".join(words)}","twice":"{" ".join(twice)}","often":"{" ".join(often)}",'
            f'"heading":"{headings[piece.heading]}","parts":"{" ".join(parts)}",'
            f'"day":{[*days]},"else_day":{else_day},"prior":{prior},'
            f'"content":{digest(piece.embedded)},"piece":"{packed}"}}'
        )
    return found


def unpack(packed: bytes) -> IndexedPassage:
    return IndexedPassage(*marshal.loads(packed))


def any_of(field: str, values: list[str] | list[int]) -> tantivy.Query:
    """Builds a query for passages that have any of these values in a field."""
    # A set query is slow to set up, which only pays for many values.
    if len(values) > _FEW:
        return tantivy.Query.term_set_query(schema(), field, values)
    each = [tantivy.Query.term_query(schema(), field, value, "basic") for value in values]
    return tantivy.Query.boolean_query([(tantivy.Occur.Should, query) for query in each])
