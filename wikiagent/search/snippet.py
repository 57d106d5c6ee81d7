"""Chooses the part of a passage that shows why it was found."""

from dataclasses import dataclass

from wikiagent.markdown.struck import struck_spans
from wikiagent.search.terms import ParsedQuery
from wikiagent.text.words import fold, spans, split

SIZE = 240


@dataclass(frozen=True)
class Snippet:
    """A slice of the file that starts on `line`. `highlights` are offsets into `text`."""

    line: int
    text: str
    highlights: list[tuple[int, int]]


def matches(request: ParsedQuery, text: str) -> float:
    """Returns the total weight of the query's terms that occur in a text."""
    words = set(split(text))
    return sum(term.weight for term in request.terms if not words.isdisjoint(term.forms))


def snippet(request: ParsedQuery, text: str, line: int, size: int = SIZE) -> Snippet:
    """Returns the window of about `size` characters that has the most of the query."""
    worth = {
        form: (index, term.weight * share)
        for index, term in enumerate(request.terms)
        for form, share in term.forms.items()
    }
    words = spans(text)
    found = [(a, b, worth[word]) for a, b in words if (word := fold(text[a:b])) in worth]
    start = 0
    if found and len(text) > size:

        def value(at: int) -> float:
            reach = found[at][0] + size * 3 // 4
            return sum(dict(w for _, end, w in found[at : at + 40] if end <= reach).values())

        first = found[max(range(len(found)), key=value)][0]
        earliest = max(0, first - size // 4)
        # Start where a line or a sentence does, if one is near.
        marks = [text.rfind(mark, earliest, first) for mark in ("\n", ". ", "。", "? ", "! ")]
        if max(marks) >= 0:
            start = first - len(text[max(marks) + 1 : first].lstrip())
        elif earliest:
            start = next(a for a, _ in words if a >= earliest)
    end = len(text)
    if end - start > size:
        end = max((b for _, b in words if start < b <= start + size), default=start + size)
    # Without both of its marks, struck-out text would read as live.
    for a, b in struck_spans(text):
        start, end = a if a < start < b else start, b if a < end < b else end
    highlights: list[tuple[int, int]] = []
    for a, b, _ in found:
        if start <= a and b <= end:
            joins = highlights and highlights[-1][1] == a - start
            highlights.append((highlights.pop()[0] if joins else a - start, b - start))
    return Snippet(line + text.count("\n", 0, start), text[start:end], highlights)
