"""Finds the pairs of statements that disagree, without comparing each with each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from wikiagent.markdown.comments import without_comments
from wikiagent.operations.lint import content
from wikiagent.operations.lint.contradictions import VALUE_BITS, Occurrence, Pair
from wikiagent.operations.lint.inspection import Inspection, digest

# A sentence that comes with more values than this is a template, filled in for many subjects.
_MOST_VALUES = 6
_MOST_COPIES = 3


def disagreeing_pairs(run: Inspection) -> list[Pair]:
    """Return the pairs of sentences that disagree.

    A source counts by its full text, in place of its page. What was replaced is left out.
    """
    view = run.view
    files = {
        page.path: page.path
        for page in run.pages
        if page.path not in run.records
        and page.path not in run.superseded
        and not run.ignored(page.path)
    }
    texts = {source.page: source.latest.text for source in run.sources if source.page in files}
    packed = view.derive("lint statements", content.statements, texts.values())
    entries = {page: packed.get(path, b"") for page, path in texts.items()}
    entries |= {
        p: run.contents[p].statements for p in files if p not in texts and p in run.contents
    }
    files |= texts

    numbers = {page: memoryview(data).cast("q") for page, data in entries.items()}
    pages_with = _contested_entries({page: each[::2].tolist() for page, each in numbers.items()})
    wanted = {
        page: [
            (entry, piece)
            for entry, piece in zip(numbers[page][::2], numbers[page][1::2], strict=True)
            if page in pages_with.get(entry, ())
        ]
        for page in sorted(set[str]().union(*pages_with.values()))
    }
    # Only a page whose text or rivals changed is cut into sentences again.
    hidden = view.restriction_key if view.redacted_paths else ""
    bases = {page: digest(run.files[page].sha, found, hidden) for page, found in wanted.items()}

    def judge() -> list[tuple[tuple[Any, ...], ...]]:
        from wikiagent.operations.lint.contradictions.context import disagreements

        keyed: dict[int, list[tuple[int, Occurrence]]] = defaultdict(list)
        located = _locate_sentences(run, files, wanted, bases)
        for page in filter(located.__contains__, entries):
            for entry, line, sentence, heading in located[page]:
                keyed[entry >> VALUE_BITS].append(
                    (entry, Occurrence(page, line, sentence, heading))
                )
        return [(tuple(a), tuple(b)) for a, b in disagreements(keyed.values(), run.files)]

    rows = view.memo("lint contradictions", digest(bases), judge) if bases else []
    return [Pair(Occurrence(*first), Occurrence(*second)) for first, second in rows]


def _contested_entries(entries: Mapping[str, Iterable[int]]) -> dict[int, list[str]]:
    """Return the entries whose key has another value elsewhere, each with its first few pages."""
    distinct = set[int]().union(*entries.values())
    values = Counter([entry >> VALUE_BITS for entry in distinct])
    keys = {key for key, count in values.items() if 1 < count <= _MOST_VALUES}
    contested = {entry for entry in distinct if entry >> VALUE_BITS in keys}
    del distinct, values
    pages_with: dict[int, list[str]] = defaultdict(list)
    pages_of: dict[int, set[str]] = defaultdict(set)
    for page, own in entries.items():
        for entry in contested.intersection(own):
            if len(pages_with[entry]) < _MOST_COPIES:
                pages_with[entry].append(page)
                pages_of[entry >> VALUE_BITS].add(page)
    return {e: pages for e, pages in pages_with.items() if len(pages_of[e >> VALUE_BITS]) > 1}


def _locate_sentences(
    run: Inspection,
    files: Mapping[str, str],
    wanted: Mapping[str, list[tuple[int, int]]],
    bases: Mapping[str, str],
) -> dict[str, list[tuple[int, int, str, str]]]:
    """Return, for each page, the entry, line, sentence and heading of its wanted entries."""
    from wikiagent.operations.lint.contradictions.statements import locate

    def locate_in(pages: list[str]) -> list[list[tuple[int, int, str, str]]]:
        texts = map(without_comments, run.view.texts(files[page] for page in pages))
        return [list(locate(text, wanted[page])) for page, text in zip(pages, texts, strict=True)]

    return run.view.derived.memo("lint sentences", bases, locate_in)
