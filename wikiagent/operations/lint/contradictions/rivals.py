"""Finds the few entries, among a vault's million, whose key has another value elsewhere."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256
from itertools import accumulate, compress, count, islice
from operator import eq

from wikiagent.catalog.derived import Derived
from wikiagent.operations.lint.contradictions import ENTRY, VALUE_BITS

# A sentence that comes with more values than this is a template, filled in for many subjects.
_MOST_VALUES = 6
_MOST_COPIES = 3
_MOST_NEW_TEXTS = 1000
_CACHE = "lint rival keys"


def contested_entries(
    derived: Derived, entries: Mapping[str, bytes]
) -> dict[str, list[tuple[int, int]]]:
    """Return each page's contested entries, with their pieces. `entries` has each page's, packed.

    An entry is given for the first few pages that have it.
    """
    pages, packed = list(entries), b"".join(entries.values())
    ends = list(accumulate(len(each) // ENTRY.size for each in entries.values()))
    keys, values, pieces = _columns(packed)
    places: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))

    # A key can have gained a second value only from a text that the last run did not see. That
    # holds whoever ran it, and on whatever state of the vault.
    texts = {sha256(each).digest(): each for each in entries.values()}
    seen, earlier = derived.get(_CACHE, {"": ""}).get("", ((), ()))
    new = [texts[digest] for digest in texts.keys() - seen]
    if seen and len(new) <= _MOST_NEW_TEXTS:
        suspects = {*earlier, *_columns(b"".join(new))[0]}
    else:
        suspects = _repeated(keys)
    for at in compress(count(), map(suspects.__contains__, keys)):
        places[keys[at]][values[at]].append(at)
    rivals = {key: by_value for key, by_value in places.items() if len(by_value) > 1}
    if new:
        derived.put(_CACHE, [("", "", (list(texts), list(rivals)))])

    contested: list[int] = []
    for by_value in rivals.values():
        if len(by_value) <= _MOST_VALUES:
            first = [at for copies in by_value.values() for at in copies[:_MOST_COPIES]]
            if bisect(ends, min(first)) != bisect(ends, max(first)):
                contested += first
    found = defaultdict(list)
    for at in sorted(contested):
        found[pages[bisect(ends, at)]].append((keys[at] << VALUE_BITS | values[at], pieces[at]))
    return dict(sorted(found.items()))


def _columns(packed: bytes) -> tuple[memoryview, memoryview, memoryview]:
    """Return the keys, the values and the pieces of packed entries, without copying them."""
    halves = memoryview(packed).cast("i")
    return memoryview(packed).cast("q")[::2], halves[2::4], halves[3::4]


def _repeated(keys: Iterable[int]) -> set[int]:
    # A sorted list takes a third of the memory of a set.
    ordered = sorted(keys)
    return set(compress(ordered, map(eq, ordered, islice(ordered, 1, None))))
