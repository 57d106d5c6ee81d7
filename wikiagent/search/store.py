"""How passages are kept in tantivy.

Words are indexed as written, not stemmed. A query looks up the forms that the vault really has,
so it can weigh an exact word above a related one.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import zip_longest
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
_SCAFFOLDING = re.compile(rf"(?m)^#{{1,6}} .*|^- {WIKILINK.pattern}\r?$")
_FEW = 40
_TEXTS = ("words", "names", "heading", "twice", "often", "labels", "parts")
_NUMBERS = ("page", "content", "number", "else_day", "last_day")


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
        first, _, rest = text.partition("\n")
        if first.startswith("# ") and first[2:].strip() == self.title:
            text = rest
        return without_cited_places(text)

    @property
    def embedded(self) -> str:
        """The text that an embedding model reads."""
        return f"{self.title}\n{self.searched}"

    @property
    def body(self) -> str:
        """The text without headings and bare links. Only a short passage is stripped of them."""
        return (
            _SCAFFOLDING.sub("", self.text).strip(" \r\n-") if len(self.text) < 300 else self.text
        )

    @property
    def is_thin(self) -> bool:
        """Whether the passage says next to nothing, like "Status: Accepted" or a date."""
        body = self.body
        return len(body) < 25 and not ends_sentence(body)

    @property
    def appeal(self) -> float:
        """A factor up to 1 that prefers prose near the top of a file to code and thin passages."""
        if self.is_thin:
            return 0.5 if self.body else 0.3
        has_code = "```" in self.text or "\n    " in self.text
        symbols = sum(map(self.text.count, "=(_{")) if has_code else 0
        prose = 1 - min(0.4, 10 * max(0, symbols / (len(self.text) + 1) - 0.01))
        return prose * (0.85 + 0.15 / (1 + self.line / 60))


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
    for name in _TEXTS:
        kept = "position" if name in ("words", "names") else "basic"
        builder.add_text_field(name, tokenizer_name="whitespace", index_option=kept)
    for name in _NUMBERS:
        builder.add_integer_field(name, indexed=True, fast=True)
    builder.add_integer_field("day", indexed=True, fast=True)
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
    return words if text.isascii() else [w if w.isascii() else token(w) for w in words]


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


# A passage as plain values, which a worker can send back and the cache can keep: the text
# fields, the whole numbers and then the days, the prior and the stored bytes.
Prepared = tuple[tuple[str, ...], tuple[int, ...], float, bytes]


def prepare(entry: IndexEntry) -> list[Prepared]:
    """Tokenizes a page's passages for `add`. This is the slow part of indexing."""
    key = digest(entry.page)
    names = entry.pieces[0].names.split("\n")
    labels = " ".join([*entry.labels, *map(name_label, names)])
    name_tokens = " | ".join(" ".join(_tokens(name)) for name in names)
    name_parts = _parts("\n".join(names), name_tokens.split(), entry.compounds)
    prepared: list[Prepared] = []
    for piece, (days, else_day) in zip(entry.pieces, entry.days, strict=True):
        searched = piece.searched
        words = _tokens(searched)
        counts = Counter(words)
        twice = [word for word, count in counts.items() if count > 1]
        often = " ".join([word for word in twice if counts[word] > 3])
        heading = " ".join(_tokens(piece.heading))
        parts = " ".join(_parts(searched, counts, entry.compounds) | name_parts)
        own = f"{labels} {REPEATS}" if piece.repeats else labels
        texts = (" ".join(words), name_tokens, heading, " ".join(twice), often, own, parts)
        numbers = (key, digest(piece.embedded), piece.number, else_day, entry.last_day, *days)
        # tantivy multiplies a score by log2(2 + prior).
        prior = piece.appeal + 15 / (60 + len(words)) - 0.3
        prepared.append((texts, numbers, prior, _pack(piece)))
    return prepared


def add(writer: tantivy.IndexWriter, passage: Prepared) -> None:
    texts, numbers, prior, packed = passage
    document = tantivy.Document()
    for field, text in zip(_TEXTS, texts, strict=True):
        if text:
            document.add_text(field, text)
    for field, number in zip_longest(_NUMBERS, numbers, fillvalue="day"):
        document.add_integer(field, int(number))
    document.add_float("prior", prior)
    document.add_bytes("piece", packed)
    writer.add_document(document)


def _pack(piece: IndexedPassage) -> bytes:
    # Only the last field, the text, may hold the separator.
    *fields, text = piece
    packed = "\0".join([*[str(field).replace("\0", " ") for field in fields], text])
    return packed.encode("utf-8", "surrogatepass")


def unpack(packed: bytes) -> IndexedPassage:
    text = packed.decode("utf-8", "surrogatepass")
    page, path, line, number, sheet, repeats, *rest = text.split(
        "\0", len(IndexedPassage._fields) - 1
    )
    return IndexedPassage(page, path, int(line), int(number), int(sheet), repeats == "True", *rest)


def any_of(field: str, values: list[str] | list[int]) -> tantivy.Query:
    """Builds a query for passages that have any of these values in a field."""
    # A set query is slow to set up, which only pays for many values.
    if len(values) > _FEW:
        return tantivy.Query.term_set_query(schema(), field, values)
    each = [tantivy.Query.term_query(schema(), field, value, "basic") for value in values]
    return tantivy.Query.boolean_query([(tantivy.Occur.Should, query) for query in each])
