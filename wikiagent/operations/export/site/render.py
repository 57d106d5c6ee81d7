"""Renders Markdown as HTML. Markup in the text stays text, and nothing loads from the network."""

import re
from collections import Counter
from functools import cache
from html import escape
from itertools import pairwise
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from wikiagent.operations.export.linking import slug

_ADDRESS = re.compile(r"(?i)https?://|mailto:")
_ELSEWHERE = re.compile(r"[^/?#]*:|//")
_CALLOUT = re.compile(r"<blockquote>\n<p>\[!([\w-]+)\][+-]? *([^\n]*?)(</p>|<br>)\n")
_HIGHLIGHT = re.compile(r"==(?=\S)([^=]+)(?<=\S)==")


class Rendered(NamedTuple):
    html: str
    words: str
    """The text alone, for searching."""
    headings: list[tuple[str, str]]
    """The anchor and words of each section."""


def render(markdown: str, title: str) -> Rendered:
    """Renders a page, leaving out an opening heading that repeats `title`."""
    parser = _parser()
    notes: dict[str, Any] = {}
    tokens = parser.parse(markdown, notes)
    if tokens and tokens[0].tag == "h1" and _words(tokens[1]).casefold() == title.casefold():
        del tokens[:3]
    used, headings = Counter([slug(title)]), []
    for token, inner in pairwise(tokens):
        if token.type == "heading_open":
            name = slug(_words(inner))
            anchor = f"{name}-{used[name]}" if used[name] else name
            used[name] += 1
            token.attrSet("id", anchor)
            headings += [(anchor, _words(inner))] if token.tag == "h2" else []
    html = parser.renderer.render(tokens, parser.options, notes)
    html = html.replace("<table>", '<div class="scroll"><table>').replace(
        "</table>", "</table></div>"
    )
    words = " ".join(" ".join(map(_words, tokens)).split())
    return Rendered(_CALLOUT.sub(_callout, html), words, headings)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "breaks": True})
    parser.use(footnote_plugin).use(tasklists_plugin)
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )
    parser.validateLink = lambda url: bool(_ADDRESS.match(url) or not _ELSEWHERE.match(url))  # type: ignore[method-assign]
    # Escaped characters stay tokens of their own, and so are never taken for a highlight.
    parser.disable("text_join")
    parser.add_render_rule("text_special", lambda _, tokens, at, *__: escape(tokens[at].content))
    parser.add_render_rule("text", _text)
    parser.add_render_rule("image", _image)
    return parser


def _text(_: Any, tokens: list[Token], at: int, *__: Any) -> str:
    text = escape(tokens[at].content).replace("&lt;br&gt;", "<br>")
    return _HIGHLIGHT.sub(r"<mark>\1</mark>", text) if "==" in text else text


def _image(_: Any, tokens: list[Token], at: int, *__: Any) -> str:
    url, words = str(tokens[at].attrs["src"]), escape(_words(tokens[at]))
    if _ELSEWHERE.match(url):
        return f'<a href="{escape(url)}">{words or "Picture"}</a>'
    return f'<img src="{escape(url)}" alt="{words}" loading="lazy">'


def _callout(match: re.Match[str]) -> str:
    title = match[2] or match[1].capitalize()
    rest = "<p>" if match[3] == "<br>" else ""
    return f'<blockquote class="callout {match[1].lower()}">\n<p class="label">{title}</p>\n{rest}'


def _words(token: Token) -> str:
    if token.children is not None:
        return "".join(map(_words, token.children))
    if token.type.endswith("break"):
        return " "
    if token.type == "text":
        return _HIGHLIGHT.sub(r"\1", token.content)
    return "" if token.type == "html_inline" else token.content
