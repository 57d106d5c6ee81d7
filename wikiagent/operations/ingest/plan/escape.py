"""Turns a planner's prose into Markdown in which only checked links and plain code are live."""

import re
from collections.abc import Callable

from wikiagent.markdown.escape import inline, printable, unescape
from wikiagent.markdown.links import WIKILINK, wikilinks_to_words

_LIVE = re.compile(rf"(?<!\\)`(?P<code>[^`\\\n]+)`|(?<!\\)!?(?P<link>{WIKILINK.pattern})")
# Dataview and Templater run inside code spans too.
_ACTIVE_CODE = re.compile(r"^\s*\$?=.*\w|<[%!]|%[%>]|\[\[|::")
_BOLD = re.compile(r"(?<![\\\w*])\*\*(?=\w)([^*]+)(?<=\S)\*\*(?![\w*])")

Linker = Callable[[str, str], str]
"""From a link's target and label to the Markdown that stands for it."""


def line(text: str, link: Linker) -> str:
    """Escape text as one line of Markdown, passing each wikilink through `link`."""
    text = " ".join(printable(text).split())
    pieces, at = [], 0
    for live in _LIVE.finditer(text):
        pieces.append(_inert(text[at : live.start()], opens=not at))
        if live["link"]:
            name, _, label = live["link"][2:-2].partition("|")
            pieces.append(link(name.partition("#")[0].strip(), label.strip()))
        else:
            pieces.append(inline(live["code"]) if _ACTIVE_CODE.search(live["code"]) else live[0])
        at = live.end()
    return "".join([*pieces, _inert(text[at:], opens=not at)])


def paragraphs(text: str, link: Linker) -> str:
    """Escape text as `line` does, but keep its paragraphs and plain lists."""
    blocks = []
    for block in re.split(r"\n\s*\n", printable(text).strip()):
        lead, *items = re.split(r"(?m)^\s*[-*] +", block)
        blocks += [line(lead, link), "\n".join(f"- {line(item, link)}" for item in items)]
    return "\n\n".join(filter(None, blocks))


def bare(text: str) -> str:
    """Reduce links and code spans to their words, for a property, which shows no Markdown."""
    return _LIVE.sub(lambda live: live["code"] or wikilinks_to_words(live[0]), text)


def _inert(piece: str, *, opens: bool) -> str:
    """Escape the text between links and code spans.

    A last backslash, bracket or `!` could change what follows, so each is escaped.
    """
    core = inline(unescape(_BOLD.sub(r"\1", piece)))
    # Only at the start of a line could a number open a list.
    core = core if opens else re.sub(r"^(\d+)\\(?=[.)])", r"\1", core)
    core = core[:-1] + "\\!" if piece.endswith("!") and core.endswith("!") else core
    lead = " " if piece.startswith(" ") else ""
    trail = " " if piece.endswith(" ") and core else ""
    return lead + core + trail
