"""Renders a page, or a part of one, as Obsidian would. Nothing in it loads from the network."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple
from zlib import crc32

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import OptionsDict
from mdit_py_plugins.footnote import index as footnotes

from wikiagent.markdown.links import Link
from wikiagent.operations.export.site.body.code import code_block
from wikiagent.operations.export.site.body.formulas import formula
from wikiagent.operations.export.site.body.marks import address_mark, whole_mark
from wikiagent.operations.export.site.body.media import picture
from wikiagent.operations.export.site.body.places import Places, name_places, part, words
from wikiagent.operations.export.site.body.syntax import parse
from wikiagent.operations.export.site.body.typed_html import is_shown_as_text, sanitized, typed

_OPTIONS: Any = OptionsDict({"breaks": True, "xhtmlOut": False})  # type: ignore[typeddict-item]


class Rendered(NamedTuple):
    html: str
    """With a mark for each of `links`; see `marks.py`."""
    links: list[Link]
    places: Places
    sections: list[tuple[str, str, str]]
    """For searching: the id, heading and text of each section. The first has only text."""


def render(markdown: str, title: str, quotes: Mapping[str, str]) -> Rendered:
    """Render a page, leaving out an opening heading that repeats `title`."""
    tokens = parse(markdown)
    places = name_places(tokens, title, quotes)
    if tokens and "title" in tokens[0].meta:
        del tokens[:3]
    for token in tokens:
        if "place" in token.meta:
            token.attrSet("id", token.meta["place"])
    starts = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
    ends = [*starts, len(tokens)]
    sections = [("", "", words(tokens[: ends[0]]))] + [
        (tokens[at].meta["place"], words([tokens[at + 1]]), words(tokens[at + 3 : end]))
        for at, end in zip(starts, ends[1:], strict=True)
    ]
    return Rendered(*_html(tokens, ""), places, sections)


def render_embedded(markdown: str, title: str, anchor: str) -> tuple[str, list[Link]] | None:
    """Render a page, section or block for another page to show. None if there is no such place.

    Its headings and blocks get no ids, which could be those of the page that shows it.
    """
    tokens, places = _parsed(markdown, title)
    if not anchor:
        tokens = tokens[3:] if tokens and "title" in tokens[0].meta else tokens
    elif (id := places.find(anchor)) is not None:
        tokens = part(tokens, id)
    else:
        return None
    return _html(tokens, f"{crc32(f'{title}#{anchor}'.encode()):x}-")


@lru_cache(4)
def _parsed(markdown: str, title: str) -> tuple[list[Token], Places]:
    tokens = parse(markdown)
    return tokens, name_places(tokens, title, {})


def _html(tokens: list[Token], footnote_prefix: str) -> tuple[str, list[Link]]:
    renderer = _PageRenderer(footnote_prefix)
    html = renderer.render(tokens, _OPTIONS, {})
    return sanitized(html) if renderer.has_typed_html else html, renderer.links


class _PageRenderer(RendererHTML):
    """markdown-it calls the method that is named for a token's type."""

    footnote_caption = footnotes.render_footnote_caption
    footnote_ref = footnotes.render_footnote_ref
    footnote_block_open = footnotes.render_footnote_block_open
    footnote_block_close = footnotes.render_footnote_block_close
    footnote_close = footnotes.render_footnote_close
    footnote_anchor = footnotes.render_footnote_anchor

    def __init__(self, footnote_prefix: str) -> None:
        super().__init__()
        self.links: list[Link] = []
        self.has_typed_html = False
        self._footnote_prefix = footnote_prefix

    def footnote_anchor_name(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        return f":{self._footnote_prefix}{tokens[idx].meta['id'] + 1}"

    def footnote_open(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        number = tokens[idx].meta["id"] + 1
        return f'<li id="fn{self.footnote_anchor_name(tokens, idx)}" value="{number}">'

    def wikilink(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        return whole_mark(self.links, tokens[idx].meta["link"])

    def link_open(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        href = address_mark(self.links, str(tokens[idx].attrs["href"]))
        title = str(tokens[idx].attrs.get("title", ""))
        return f'<a href="{escape(href)}"' + (f' title="{escape(title)}">' if title else ">")

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return picture(self.links, str(tokens[idx].attrs["src"]), words(tokens[idx].children or ()))

    def fence(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        language = "".join(tokens[idx].info.lower().split()[:1])
        return code_block(tokens[idx].content, language, self.renderAttrs(tokens[idx]))

    def math_inline(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        return formula(tokens[idx].content.strip(), display=tokens[idx].markup == "$$")

    math_inline_double = math_inline

    def math_block(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        return f"<div{self.renderAttrs(tokens[idx])}>{self.math_inline(tokens, idx)}</div>\n"

    def html_inline(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        self.has_typed_html = True
        return typed(tokens[idx].content, self.links)

    def html_block(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        token = tokens[idx]
        if is_shown_as_text(token.content):
            return code_block(token.content, "", self.renderAttrs(token))
        html = self.html_inline(tokens, idx, options, env)
        return f"<div{self.renderAttrs(token)}>{html}</div>" if token.attrs else html

    def table_open(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        return f'<div class="scroll"{self.renderAttrs(tokens[idx])}><table>\n'

    def table_close(self, *_: Any) -> str:
        return "</table></div>\n"

    def list_item_open(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        opening, task = f"<li{self.renderAttrs(tokens[idx])}>", tokens[idx].meta.get("task")
        if task is None:
            return opening
        if task not in " xX":
            return f'{opening}<span class="box">{escape(task)}</span>'
        state = 'aria-label="To do"' if task == " " else 'aria-label="Done" checked'
        return f'{opening}<input class="box" type="checkbox" disabled {state}>'
