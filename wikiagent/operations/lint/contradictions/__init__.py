"""Finds sentences that are nearly the same and yet disagree, with no model.

`statements` gives each plain sentence a few keys that ignore its numbers, dates, names and
negation. `rivals` finds the keys that come with several values, and `candidates` their sentences.
`compare` judges each pair by its words, and `context` by the pages around it.
"""

from struct import Struct
from typing import NamedTuple

# An entry is one integer: a key in the high bits, and in the low ones a hash of what the key
# ignores. Sentences whose entries share a key and differ below it may disagree.
VALUE_BITS = 16
ENTRY = Struct("=qii")
"""An entry as it is stored: its key, its value, and the number of its piece of the text."""


class Occurrence(NamedTuple):
    """A sentence, where it is written, and the heading above it."""

    page: str
    line: int
    sentence: str
    heading: str


class Pair(NamedTuple):
    """Two sentences, in different pages, that disagree."""

    first: Occurrence
    second: Occurrence
