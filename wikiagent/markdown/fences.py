"""Tracks fenced code blocks, for code that reads a text line by line.

Any indentation is allowed, since a fence may be in a list. `scan.code_spans` is exact, but slower.
"""

import re

_OPENING = re.compile(r"\s*+(`{3,}+(?!.*`)|~{3,})")


def fence_after(line: str, fence: str = "") -> str:
    """Return the fence that is open after `line`, or "". `fence` is the one open before it."""
    if not fence:
        opening = _OPENING.match(line)
        return opening[1] if opening else ""
    bare = line.strip()
    return "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence


def without_fenced_code(text: str) -> str:
    """Return the text with every line of a fenced block emptied, the fences included."""
    lines, fence = [], ""
    for line in text.split("\n"):
        before, fence = fence, fence_after(line, fence)
        lines.append("" if before or fence else line)
    return "\n".join(lines)
