"""Goes through a text's lines without holding a second copy of it."""

from collections.abc import Iterator

_CHUNK = 1 << 20


def each_line(text: str) -> Iterator[str]:
    """Yield what `text.split("\\n")` returns."""
    start = 0
    while (end := text.find("\n", start + _CHUNK)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")
