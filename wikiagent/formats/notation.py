"""Writes what a document shows by its type, such as an exponent, in the same way for any format."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from wikiagent.markdown.passages import sentences

Shift = Literal["", "up", "down"]

_LEVEL = "0123456789+-−–=()"
_SHIFTED = {
    "up": str.maketrans(_LEVEL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
    "down": str.maketrans(_LEVEL, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}
# The end of an ordinal, a sign such as † and a mark in brackets mean the same on the line.
_STAYS = re.compile(r"st|nd|rd|th|[eè]me|ère|er|re|[\W_ºª⁰¹²³⁴-⁹]+|(?:\[[^\[\]]+\])+")
_BOXES = {"☐": False, "☑": True, "☒": True, "🗹": True, "🗷": True, "🗵": True, "🞎": False}
_WINGDINGS = {"\xa8": False, "\xfe": True, "\xfd": True}


class TextRun(NamedTuple):
    """Some text in one style."""

    text: str
    shift: Shift = ""
    struck: bool = False


def written(runs: Iterable[TextRun]) -> str:
    """Join runs into text: `10⁶`, `H₂O`, `x^(n+1)`, `~~3 May~~`."""
    pieces = []
    for is_struck, alike in groupby((run for run in runs if run.text), lambda run: run.struck):
        levels = groupby(alike, lambda run: run.shift)
        text = "".join(shifted("".join(r.text for r in same), shift) for shift, same in levels)
        pieces.append(struck(text) if is_struck else text)
    return "".join(pieces)


def shifted(text: str, shift: Shift) -> str:
    """Write raised or lowered text so that it cannot be read as part of its neighbour."""
    core = text.strip()
    if not shift or not core or core.count(" ") > 4:  # small print, set so for its size
        return text
    if not core.strip(_LEVEL + ", *∗†‡"):
        new = core.translate(_SHIFTED[shift])
    elif _STAYS.fullmatch(core):
        new = core
    else:
        new = ("^" if shift == "up" else "_") + (core if len(core) == 1 else f"({core})")
    return text.replace(core, new, 1)


def struck(text: str) -> str:
    """Mark each sentence as struck out, so that none loses its marks when it is shown alone."""
    text = text.replace("~~", "")
    pieces, at = [], 0
    for sentence in sentences(text):
        words = re.sub(r"\A~|~\Z", "∼", " ".join(sentence.text.split()))
        pieces += [text[at : sentence.start] or " " * bool(at), f"~~{words}~~"]
        at = sentence.start + len(sentence.text)
    return "".join([*pieces, text[at:]])


def box(ticked: bool) -> str:
    return "[x]" if ticked else "[ ]"


def with_boxes(text: str) -> str:
    """Write the characters that draw a ticked or an empty box as `[x]` and `[ ]`."""
    if text.isascii():
        return text
    return re.sub(
        rf"(\w?)([{''.join(_BOXES)}])\ufe0f?(?=(\w?))",
        lambda m: (m[1] and m[1] + " ") + box(_BOXES[m[2]]) + (m[3] and " "),
        text,
    )


def bullet_box(sign: str, font: str) -> str:
    """Return the box that a bullet draws, or "" if it draws none."""
    if len(sign) == 1 and font == "Wingdings" and (code := chr(ord(sign) & 0xFF)) in _WINGDINGS:
        return box(_WINGDINGS[code])
    return box(_BOXES[sign]) if sign in _BOXES else ""


def footnote(label: str) -> str:
    return f"[^{label}]"


def ordinal(number: int, style: str) -> str:
    """Write a list item's number in a style of HTML's: `1`, `a`, `A`, `i` or `I`."""
    if style.lower() == "a" and 0 < number < 800:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.lower() == "i" and 0 < number < 4000:
        text = "m" * (number // 1000)
        for unit, (one, five, ten) in ((100, "cdm"), (10, "xlc"), (1, "ivx")):
            digit = number // unit % 10
            usual = five * (digit // 5) + one * (digit % 5)
            text += {4: one + five, 9: one + ten}.get(digit, usual)
    else:
        return str(number)
    return text.upper() if style.isupper() else text


def item_marker(label: str) -> str:
    """Return what starts a list item. A label that Markdown lacks, such as `a)`, follows a dash."""
    return f"{label} " if re.fullmatch(r"\d{1,9}[.)]", label) else f"- {label} ".replace("  ", " ")


def list_lines(items: Iterable[tuple[int, str, str]]) -> list[str]:
    """Write items, each given as its level, label and text, indented under their parents."""
    lines = []
    parents: list[tuple[int, int]] = []  # the level of each, and the width of its marker
    for level, label, text in items:
        parents = [parent for parent in parents if parent[0] < level]
        marker = item_marker(label)
        lines.append(" " * sum(width for _, width in parents) + marker + text)
        parents.append((level, marker.index(" ") + 1))
    return lines
