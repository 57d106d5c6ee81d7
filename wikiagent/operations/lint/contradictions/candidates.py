"""Finds the pairs of statements that disagree, without comparing each with each."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from wikiagent.markdown.comments import without_comments
from wikiagent.operations.lint import content
from wikiagent.operations.lint.contradictions import VALUE_BITS, Occurrence, Pair
from wikiagent.operations.lint.contradictions.rivals import contested_entries
from wikiagent.operations.lint.inspection import Inspection, digest


def disagreeing_pairs(run: Inspection) -> list[Pair]:
    """Return the pairs of sentences that disagree.

    A source counts by its full text, in place of its page. What was replaced is left out.
    """
    view = run.view
    apart = run.records | run.superseded
    files = {p.path: p.path for p in run.pages if p.path not in apart and not run.ignored(p.path)}
    texts = {source.page: source.latest.text for source in run.sources if source.page in files}
    packed = view.derive("lint statements", content.statements, texts.values())
    entries = {page: packed.get(path, b"") for page, path in texts.items()}
    contents = run.contents
    entries |= {p: contents[p].statements for p in files if p not in texts and p in contents}
    files |= texts

    wanted = contested_entries(view.derived, entries)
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
