"""Takes out `%% comments %%`, which a note's writer meant for nobody else."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from wikiagent.markdown import frontmatter

_CLOSINGS = {"%%": "%%", "<!--": "-->"}
# In a header, a comment may run on over the indented lines of one property.
_IN_HEADER = r" ?%%(?:.|\n(?=[ \t\r\n]))*?%%"


def has_comment_syntax(name: str) -> bool:
    """Return whether `%%` opens a comment in a file of this name. Elsewhere it is only text."""
    return name.lower().endswith((".md", ".markdown"))


def without_comments(text: str) -> str:
    """Return a note without its `%%` comments. Every line keeps its number.

    Whatever quotes or summarises a note reads it through this.
    """
    if "%" not in text or "%%" not in text:
        return text
    start = (frontmatter.bounds(text) or (0, 0, 0))[2]
    pieces, kept = [re.sub(_IN_HEADER, lambda found: _breaks(found[0]), text[:start])], start
    for first, last in comment_spans(text, start):
        before, breaks = text[kept:first], _breaks(text[first:last])
        if breaks or text[last : last + 1] in " \r\n.,;:":
            before = before.rstrip(" ")
        pieces += before, breaks
        kept = last
    return "".join(pieces) + text[kept:]


def value_without_comments(value: str) -> str:
    """Return a property's value without its comments. A lone `%%` in it is only text."""
    return re.sub(r"(?s) ?%%.*?%%", "", value) if "%%" in value else value


def comment_spans(text: str, at: int = 0, *, html: bool = False) -> Iterator[tuple[int, int]]:
    """Yield the span of each comment outside code, from `at` on; with `html`, of those too."""
    opens = re.compile(r"(?<!\\)(?:%%|<!--)" if html else r"(?<!\\)%%")
    if not opens.search(text, at):
        return
    from wikiagent.markdown.scan import code_spans

    code = code_spans(text)
    while opening := opens.search(text, at):
        start, at = opening.span()
        inside = bisect_right(code, (start, len(text)))
        if inside and start < code[inside - 1][1]:
            continue
        closing = _CLOSINGS[opening[0]]
        end = text.find(closing, at)
        # One that is never closed hides the rest of the page.
        at = len(text) if end < 0 else end + len(closing)
        yield start, at


def _breaks(text: str) -> str:
    return re.sub(r"[^\r\n\f]", "", text)
