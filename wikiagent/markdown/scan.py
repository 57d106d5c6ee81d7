"""Finds a page's links, headings and block ids as Obsidian does.

Regular expressions find candidates, and a real CommonMark parser says which of them are live.
Reading the parser's events from Python is slow, so each candidate is swapped for a numbered
character reference and the page is rendered to HTML instead. A reference is decoded in running
text only, never in code, math or HTML, so the live candidates are the ones that come out decoded.
"""

import re
from itertools import pairwise
from typing import NamedTuple

import pyromark

from wikiagent.markdown import frontmatter
from wikiagent.markdown.frontmatter import Frontmatter
from wikiagent.markdown.links import (
    DEFINITION,
    DESTINATION,
    WIKILINK,
    Link,
    markdown_link,
    wikilink,
)
from wikiagent.markdown.tables import BARE_BAR


class Heading(NamedTuple):
    level: int
    text: str  # raw Markdown, which is what anchors compare with
    line: int


class Scan(NamedTuple):
    """What `scan` found in a page."""

    frontmatter: Frontmatter
    links: list[Link]
    headings: list[Heading]
    blocks: list[str]
    split_links: list[int]  # lines where an unescaped bar splits a link in a table


_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_MATH
)
_MARK = "\ufdd0"  # a noncharacter, which Unicode reserves for uses like this
_REFERENCE = "&#xFDD0;"
_LIVE_DESTINATION = re.compile(r'="%EF%B7%90(\d{1,9})x"')

_CONTAINERS = re.compile(r"(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t]|\[\^[^\]\s]{1,99}\]:)*+")
_ATX = re.compile(r"#(?<![^\s>:]#)(#{0,5})[ \t]++(?=[^\r\n])")
_UNDERLINE = re.compile(r"\n[ \t>]*+(?:=++|-++)[ \t]*+\r?$", re.MULTILINE)
BLOCK_ID = re.compile(r"\^(?:(?<!\S\^)|(?<=\]\]\^))([A-Za-z0-9-]++)[ \t]*+\r?$", re.MULTILINE)
_BLOCK_END = re.compile(r"\s*<(?:/|[uo]l|pre|blockquote|table|h[1-6r])")
_PRICE = re.compile(r"\$(?<=[^\s\\$]\$)(?=\d)")
_BAR = re.compile(BARE_BAR)
_TAG_OR_RULE = re.compile(r"[^\w<]*+(?:\d+[.)]\s++)?(?:</?[A-Za-z][^<>]*+>|[_\s]++)")
_WORD = re.compile(r"\w")
_DISPLAY_MATH = re.compile(r"\$\$(?<!\\\$\$)(?:[^$`~]++|\$(?!\$)|~(?!~~))*+(\$\$)?")
_BLANK_LINE = re.compile(r"\n[ \t>]*+\r?\n")
_BRACKET = re.compile(r"\\.|`[^`\n]*+`|[\[\]]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_PREFIX = 200
_LONGEST_LABEL = 2000

_WIKI, _MARKDOWN, _HEADING, _UNDERLINED, _BLOCK, _NOTHING, _DEFINITION = range(7)
# Start and end of the text to swap, the kind, and the match that found it.
_Candidate = tuple[int, int, int, re.Match[str]]


def scan(text: str, *, definitions: bool = False) -> Scan:
    """Find a page's frontmatter, links, headings and block ids, each in the order of the page.

    With `definitions`, the links include each reference definition that the page uses. Obsidian
    shows these as links, but does not keep track of them.
    """
    properties = frontmatter.read(text)
    result = Scan(properties, list(properties.links), [], [], [])
    body = _mask_display_math(text, properties.body_start)
    candidates = _candidates(body, properties.body_start, definitions)
    if not candidates:
        return result
    html = _render(_insert_marks(body, properties.body_start, candidates))
    live = _live_marks(html)

    line, at = 1, 0
    for number, (start, end, kind, match) in enumerate(candidates):
        if (around := live.get(str(number))) is None:
            continue
        before, after = around
        line += text.count("\n", at, start)
        at = start
        if kind == _WIKI:
            inner = match[1]
            if "|" in inner and not after.startswith("|") and _BAR.search(inner):
                result.split_links.append(line)
                continue
            embed = start > 0 and text[start - 1] == "!" and not _is_escaped(text, start - 1)
            if link := wikilink(inner, line, start - embed, end, embed):
                result.links.append(link)
        elif kind == _MARKDOWN:
            if link := _markdown_link(text, match, line):
                result.links.append(link)
        elif kind == _DEFINITION:
            if link := markdown_link(match[1], "", line, *match.span(), False):
                result.links.append(link._replace(kind="reference"))
        elif kind == _HEADING:
            level = len(match[1]) + 1
            if before.endswith(f"<h{level}>"):
                result.headings.append(Heading(level, _atx_text(text, start), line))
        elif kind == _UNDERLINED:
            closed = after.startswith(("</h1>", "</h2>"))
            if closed and not (result.headings and result.headings[-1].line == line):
                title = text[_content_start(text, start) : start].strip()
                result.headings.append(Heading(int(after[3]), title, line))
        elif kind == _BLOCK and _BLOCK_END.match(after):
            result.blocks.append(match[1])
    return result


def scan_canvas(text: str) -> list[Link]:
    """Find the links of a `.canvas` file: its file cards, and the links in its text cards.

    A file card has the `prop` "file" and spans the path inside its JSON string. A link in a text
    card has the `prop` "text" and spans the link as JSON spells it.
    """
    import json

    links: list[Link] = []
    line, at = 1, 0
    for field in re.finditer(r'"(file|text)"\s*+:\s*+("(?:[^"\\]++|\\.)*+")', text):
        try:
            value = json.loads(field[2])
        except ValueError:
            continue
        start, end = field.start(2) + 1, field.end(2) - 1
        line += text.count("\n", at, start)
        at = start
        if field[1] == "file":
            if link := wikilink(value, line, start, end, True, "file"):
                links.append(link)
        elif found := scan(value).links:
            unit = r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|."
            places = [start + each.start() for each in re.finditer(unit, text[start:end])] + [end]
            for link in found:
                first, last = places[link.start], places[link.end]
                links.append(link._replace(line=line, start=first, end=last, prop="text"))
    return links


def code_spans(text: str) -> list[tuple[int, int]]:
    """Return the spans of code and math in the body, inline or as a block, in order."""
    start = (frontmatter.bounds(text) or (0, 0, 0))[2]
    body = _SURROGATE.sub("?", _mask_display_math(text, start)[start:])
    if not any(sign in body for sign in ("`", "~~~", "$", "    ", "\t")):
        return []
    encoded = body.encode()
    spans, byte, character = [], 0, start
    for event, place in _PARSER.events_with_range(body):
        if not isinstance(event, dict):
            continue
        opened = event.get("Start")
        is_block = isinstance(opened, dict) and "CodeBlock" in opened
        if is_block or "Code" in event or "InlineMath" in event or "DisplayMath" in event:
            first = character + len(encoded[byte : place["start"]].decode())
            character = first + len(encoded[place["start"] : place["end"]].decode())
            byte = place["end"]
            spans.append((first, character))
    return spans


def _mask_display_math(text: str, start: int) -> str:
    """Return the text at the same length, with each `$$` block made one line of filler.

    In Obsidian such a block runs to its closing `$$`, through blank lines and lines that look like
    list items or underlines. The parser would end it there.
    """
    text = text.replace(_MARK, "\ufffd")
    if "$" not in text:
        return text
    pieces: list[str] = []
    done, position = 0, start
    while match := _DISPLAY_MATH.search(text, position):
        first, position = match.span()
        if not match[1] or text.find("\n", first, position) < 0:
            continue
        if _starts_line(text, first):
            pieces += text[done : first + 2], "x" * (position - first - 4)
            done = position - 2
        elif _BLANK_LINE.search(text, first, position):
            position -= 2
    return "".join(pieces) + text[done:] if pieces else text


def _candidates(text: str, start: int, definitions: bool) -> list[_Candidate]:
    """Find all that looks like a link, a heading or a block id, even inside code."""
    found: list[_Candidate] = []
    # `find` reaches the first bracket many times as fast as a pattern does.
    if (at := text.find("[", start)) >= 0:
        found += [(*match.span(), _WIKI, match) for match in WIKILINK.finditer(text, at)]
    if (at := text.find("](", start)) >= 0:
        tails = re.compile(DESTINATION).finditer(text, at)
        found += [(*match.span(1), _MARKDOWN, match) for match in tails]
    if definitions and "]:" in text:
        defined = re.compile(DEFINITION).finditer(text, start)
        found += [(*m.span(1), _DEFINITION, m) for m in defined if _starts_line(text, m.start())]
    for match in _ATX.finditer(text, start):
        if _starts_line(text, match.start()):
            found.append((match.end(), match.end(), _HEADING, match))
    for match in _UNDERLINE.finditer(text, start):
        first = text.rfind("\n", 0, match.start()) + 1
        above = text[first : match.start()].rstrip()
        # A mark after a fence, a rule or a lone tag would change what that line is.
        if _WORD.search(above) and not _TAG_OR_RULE.fullmatch(above):
            found.append((first + len(above), first + len(above), _UNDERLINED, match))
    if (at := text.find("^", start)) >= 0:
        found += [(m.end(1), m.end(1), _BLOCK, m) for m in BLOCK_ID.finditer(text, at)]
    if (at := text.find("$", start)) >= 0:
        found += [(m.start(), m.start(), _NOTHING, m) for m in _PRICE.finditer(text, at)]
    # No two of a kind are in one place, so the matches are never compared.
    return sorted(found)


def _insert_marks(text: str, done: int, candidates: list[_Candidate]) -> str:
    """Return the body with a numbered character reference in place of each candidate."""
    pieces: list[str] = []
    for number, (start, end, kind, match) in enumerate(candidates):
        if start < done:
            continue
        mark = f"{_REFERENCE}{number};"
        if kind == _WIKI:
            inner = match[1]
            # Bars shape tables. A backtick or `-->` may close code or a comment that began earlier.
            if "|" in inner:
                mark += "|x" * len(_BAR.findall(inner))
            if "`" in inner or "-->" in inner:
                mark += inner.replace("|", "x").replace("$", "x") + "x"
        elif kind in (_MARKDOWN, _DEFINITION):
            if "`" in match[1] or done > match.start():
                continue
            mark = mark[:-1] + "x"  # Without its `;` it counts only as an address.
        elif kind == _NOTHING:
            mark = " "  # In Obsidian a dollar before a digit never closes math.
        pieces += text[done:start], mark
        done = end
    pieces.append(text[done:])
    return "".join(pieces)


def _render(text: str) -> str:
    try:
        return _PARSER.html(text)
    except UnicodeEncodeError:
        return _PARSER.html(_SURROGATE.sub("?", text))


def _live_marks(html: str) -> dict[str, tuple[str, str]]:
    """Map the number of each mark that came out decoded to the HTML before and after it."""
    live = dict.fromkeys(_LIVE_DESTINATION.findall(html) if "%" in html else (), ("", ""))
    for before, piece in pairwise(html.split(_MARK)):
        number, _, after = piece.partition(";")
        if not before.endswith('"language-'):
            live[number] = before, after
    return live


def _markdown_link(text: str, tail: re.Match[str], line: int) -> Link | None:
    close, depth = tail.start(), 0
    opening = text.rfind("[", max(close - _LONGEST_LABEL, 0), close)
    if opening < 0:
        return None
    if "]" in text[opening:close] or "`" in text[opening:close] or _is_escaped(text, opening):
        brackets = _BRACKET.finditer(text, max(close - _LONGEST_LABEL, 0), close)
        for bracket in reversed(list(brackets)):
            depth += {"]": 1, "[": -1}.get(bracket[0], 0)
            if depth < 0:
                opening = bracket.start()
                break
    embed = opening > 0 and text[opening - 1] == "!" and not _is_escaped(text, opening - 1)
    line -= text.count("\n", opening, close)
    label = text[opening + 1 : close]
    return markdown_link(tail[1], label, line, opening - embed, tail.end(), embed)


def _is_escaped(text: str, at: int) -> bool:
    first = at
    while first and text[first - 1] == "\\":
        first -= 1
    return (at - first) % 2 == 1


def _starts_line(text: str, at: int) -> bool:
    """Return whether only indentation and quote or list markers precede `at` on its line."""
    if at == 0 or text[at - 1] == "\n":
        return True
    first = text.rfind("\n", max(at - _LONGEST_PREFIX, 0), at) + 1
    return (first > 0 or at < _LONGEST_PREFIX) and bool(_CONTAINERS.fullmatch(text, first, at))


def _content_start(text: str, at: int) -> int:
    containers = _CONTAINERS.match(text, text.rfind("\n", 0, at) + 1, at)
    return containers.end() if containers else at


def _atx_text(text: str, start: int) -> str:
    end = text.find("\n", start)
    title = text[start : end if end >= 0 else len(text)].rstrip()
    bare = title.rstrip("#")
    return bare.rstrip() if not bare or bare[-1] in " \t" else title
