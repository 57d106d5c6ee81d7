"""Finds struck-out text, which a document shows and no longer says."""

import re

# Neither form crosses a blank line, or its own mark, so that a stray mark strikes nothing.
_STRUCK = (
    r"(?<![~\\])~~(?![~\s])(?:[^~\n]++|~(?!~)|\n(?![ \t\r>]*\n))++(?<!\s)~~(?!~)"
    r"|(?i:<(s|del|strike)(?: [^<>]*+)?>(?:[^<]++|<(?!/?\1[ >]))*+</\1>)"
)
_TAG = r"(?i)</(?:s|del|strike)>"


def struck_spans(text: str) -> list[tuple[int, int]]:
    """Return the span of each stretch in `~~`, `<s>` or `<del>`, with its marks."""
    if "~~" not in text and not ("</" in text and re.search(_TAG, text)):
        return []
    return [found.span() for found in re.finditer(_STRUCK, text)]


def without_struck(text: str) -> str:
    """Return what a text still says. Each word that is left stays on its line."""
    pieces, at = [], 0
    for start, end in struck_spans(text):
        before = text[at:start]
        closes = text[end : end + 1] in " .,;:!?)" and before.strip(" ")[-1:] not in "\n"
        pieces += [before.rstrip(" ") if closes else before, "\n" * text.count("\n", start, end)]
        at = end + (text[end : end + 1] == " " and before[-1:] in "\n")
    return "".join([*pieces, text[at:]]) if pieces else text
