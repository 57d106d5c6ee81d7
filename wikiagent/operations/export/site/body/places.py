"""Gives an id to each place in a page that a link can name, and cuts such a place out."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from markdown_it.token import Token

from wikiagent.markdown.resolve import heading_at
from wikiagent.operations.export.linking import link_name, slug
from wikiagent.operations.export.site.body.media import sized
from wikiagent.operations.export.site.body.syntax import closing
from wikiagent.operations.export.site.body.typed_html import without_tags
from wikiagent.text.words import split

_HOLDS_QUOTE = 0.6
"""The share of a quotation's words that a block must have."""


class Places(NamedTuple):
    """Where links into a page lead. The site's own ids have a colon, which none of these has."""

    headings: list[tuple[int, str, str, str]]
    """Level, Markdown, id and words."""
    blocks: dict[str, str]
    """The id for each `^name`."""

    def find(self, anchor: str) -> str | None:
        """Return the id that an anchor means, by Obsidian's rules or else as a GitHub slug."""
        if anchor.startswith("^"):
            return self.blocks.get(anchor.lower())
        at = heading_at(anchor, [heading[:2] for heading in self.headings])
        if at is None:
            return next((id for _, _, id, _ in self.headings if id == anchor), None)
        return self.headings[at][2]


def name_places(tokens: list[Token], title: str, quotes: Mapping[str, str]) -> Places:
    """Put each place's id in `meta["place"]`. `quotes` names blocks by words that they hold.

    An opening heading that repeats the title gets the title's id, and `meta["title"]`.
    """
    _name_quoted(tokens, quotes)
    places, used = Places([], {}), {slug(title): 0}
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            said = words([tokens[at + 1]])
            id = name = slug(said) or "section"
            if at == 0 and token.tag == "h1" and said.casefold() == title.casefold():
                token.meta["title"], id = True, slug(title)
            while id in used and "title" not in token.meta:
                used[name] += 1
                id = f"{name}-{used[name]}"
            used.setdefault(id, 0)
            token.meta["place"] = id
            places.headings.append((int(token.tag[1]), tokens[at + 1].content, id, said))
        for name in token.meta.get("names", ()):
            if name not in places.blocks:
                places.blocks[name] = token.meta.setdefault("place", name)
    return places


def part(tokens: list[Token], id: str) -> list[Token]:
    """Return the section or block with this id, and the footnotes that it refers to."""
    start = next(at for at, token in enumerate(tokens) if token.meta.get("place") == id)
    first, end = tokens[start], closing(tokens, start) + 1
    depth = 0
    while first.type == "heading_open" and end < len(tokens):
        token = tokens[end]
        ends = token.type == "heading_open" and token.tag <= first.tag and not depth
        if ends or token.type == "footnote_block_open" or (depth := depth + token.nesting) < 0:
            break
        end += 1
    found = tokens[start:end]
    if first.type == "list_item_open":
        found = [Token("list_open", "ul", 1), *found, Token("list_close", "ul", -1)]
    used = {c.meta["id"] for t in found for c in t.children or () if c.type == "footnote_ref"}
    notes = [
        token
        for at, note in enumerate(tokens if used else ())
        if note.type == "footnote_open" and note.meta["id"] in used
        for token in tokens[at : closing(tokens, at) + 1]
    ]
    if notes:
        notes = [Token("footnote_block_open", "", 1), *notes, Token("footnote_block_close", "", -1)]
    return found + notes


def words(tokens: Iterable[Token]) -> str:
    """Return the text of these tokens on one line."""
    return " ".join(" ".join(map(_words, tokens)).split())


def _words(token: Token) -> str:
    if token.type == "image":
        return sized(token.content)[0]
    if token.children is not None:
        return "".join(map(_words, token.children))
    if token.type == "wikilink":
        link = token.meta["link"]
        return sized(link.label)[0] if link.embed else link.label or link_name(link)
    if token.type.startswith("html_"):
        return without_tags(token.content)
    return " " if token.type.endswith("break") else token.content


def _name_quoted(tokens: list[Token], quotes: Mapping[str, str]) -> None:
    """Give each quotation's name to the paragraph, item or row that has most of its words."""
    if not quotes:
        return
    blocks, item = [], None
    for at, token in enumerate(tokens):
        if token.type in ("paragraph_open", "heading_open", "tr_open", "fence"):
            said = set(split(words(tokens[at : closing(tokens, at) + 1])))
            # A paragraph in a tight list has no element.
            blocks.append((said, item if token.hidden else token))
        item = token if token.type == "list_item_open" else item
    for name, quote in quotes.items():
        wanted = set(split(quote))
        said, block = max(blocks, key=lambda each: len(each[0] & wanted), default=(set(), None))
        # A quotation of several blocks is reached at the one that is wholly in it.
        if block and said and len(said & wanted) >= _HOLDS_QUOTE * min(len(wanted), len(said)):
            block.meta.setdefault("names", []).append(name)
