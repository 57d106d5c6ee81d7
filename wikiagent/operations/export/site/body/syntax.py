"""Teaches markdown-it Obsidian's syntax: wikilinks, highlights, block ids, callouts and tasks."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_block_dollar
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from wikiagent.markdown.links import WIKILINK, wikilink
from wikiagent.markdown.scan import BLOCK_ID
from wikiagent.operations.export.site.body.marks import is_allowed
from wikiagent.text.words import is_unspaced

_CALLOUT = re.compile(r"\[!([^\]|\n]+)(?:\|[^\]\n]*)?\]([+-]?)[ \t]*(.*)\n?")
_CALLOUT_TYPES = {
    name: names.split()[0]
    for names in (
        "abstract summary tldr", "info", "todo", "tip hint important", "success check done",
        "question help faq", "warning caution attention", "failure fail missing", "danger error",
        "bug", "example", "quote cite",
    )
    for name in names.split()
}  # fmt: skip
_FORMULA = math_block_dollar(allow_labels=False, allow_blank_lines=True)
# It ends before the punctuation of its sentence, and holds parentheses only in pairs.
_ADDRESS = re.compile(
    r"""://(?:[^\s<>()\[\]"`“”«»\u3000-\u303f\uff00-\uff0f\uff1a-\uff1f]|\([^\s<>()]*\))+"""
    r"(?<![.,:;!?'’*_~=])"
)
_TASK = re.compile(r"\[([^\[\]\n])\](?:[ \t]+|$)")


def parse(markdown: str) -> list[Token]:
    # The rule for `www.` stops at every `w`, so only a page that has one pays for it.
    return _parser("www." in markdown).parse(markdown)


def closing(tokens: list[Token], at: int) -> int:
    """Return the index of the token that closes the one at `at`, which may be that one itself."""
    depth: int = tokens[at].nesting
    while depth > 0:
        at += 1
        depth += tokens[at].nesting
    return at


@cache
def _parser(www: bool) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": True})
    parser.validateLink = is_allowed  # type: ignore[method-assign]
    parser.use(footnote_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.block.ruler.at("math_block", _read_formula, {"alt": ["paragraph"]})
    if www:
        # An e-mail address in a source's words is not escaped, and must not become a link.
        parser.use(gfm_autolink_plugin).disable(["gfm_autolink_email", "gfm_autolink_protocol"])
    parser.inline.ruler.push("address", _read_address)
    parser.inline.ruler.before("link", "wikilink", _read_wikilink)
    parser.inline.ruler.after("emphasis", "highlight", _read_highlight)
    parser.inline.ruler2.after("emphasis", "highlight", _pair_highlights)
    for rule in (_read_block_ids, _read_callouts, _read_tasks):
        parser.core.ruler.before("inline", rule.__name__, rule)
    return parser


def _read_formula(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """Read a `$$` block, which in Obsidian needs no blank line above it."""
    count, start = len(state.tokens), state.line
    if not _FORMULA(state, line, last, silent):
        return False
    # These marks may close a formula that began within a line, or have text after their own.
    above = state.src[state.bMarks[start] : state.bMarks[line]]
    is_block = above.count("$$") % 2 == 0 and "$$" not in state.tokens[-1].content
    if silent or not is_block:
        del state.tokens[count:]
        state.line = start
    return is_block


def _read_address(state: StateInline, silent: bool) -> bool:
    """Read a bare address, from its `://`. Its scheme has been taken for text by then."""
    if (
        silent
        or state.linkLevel
        or not (rest := _ADDRESS.match(state.src, state.pos, state.posMax))
    ):
        return False
    scheme = re.search(r"[A-Za-z]+\Z", state.pending[-16:])
    if not scheme or not is_allowed(f"{scheme[0]}:"):
        return False
    address = scheme[0] + rest[0]
    state.pending = state.pending.removesuffix(scheme[0])
    state.push("link_open", "a", 1).attrSet("href", state.md.normalizeLink(address))
    state.push("text", "", 0).content = address
    state.push("link_close", "a", -1)
    state.pos = rest.end()
    return True


def _read_wikilink(state: StateInline, silent: bool) -> bool:
    # A silent run measures a link's label, and would take a label with a wikilink for none.
    if silent or not state.src.startswith(("[[", "![["), state.pos):
        return False
    embed = state.src[state.pos] == "!"
    found = WIKILINK.match(state.src, state.pos + embed, state.posMax)
    if not found or not (link := wikilink(found[1], 0, 0, 0, embed)):
        return False
    state.push("wikilink", "", 0).meta["link"] = link
    state.pos = found.end()
    return True


def _read_highlight(state: StateInline, silent: bool) -> bool:
    text, at = state.src, state.pos
    if silent or not text.startswith("==", at):
        return False
    run = state.scanDelims(at, True)
    state.pos += run.length
    state.push("text", "", 0).content = "=" * run.length
    if run.length == 2:
        # `a==b` is a comparison. Scripts without spaces have no other way to mark a word.
        opens = run.can_open and not _is_in_word(text[at - 1 : at])
        closes = run.can_close and not _is_in_word(text[at + 2 : at + 3])
        state.delimiters.append(Delimiter(ord("="), 0, len(state.tokens) - 1, -1, opens, closes))
    return True


def _is_in_word(character: str) -> bool:
    return character.isalnum() and not is_unspaced(character)


def _pair_highlights(state: StateInline) -> None:
    nested = (meta["delimiters"] for meta in state.tokens_meta if meta and "delimiters" in meta)
    for delimiters in (state.delimiters, *nested):
        for first in delimiters:
            if first.marker == ord("=") and first.end >= 0:
                state.tokens[first.token] = Token("mark_open", "mark", 1)
                state.tokens[delimiters[first.end].token] = Token("mark_close", "mark", -1)


def _read_block_ids(state: StateCore) -> None:
    """Take each `^id` out of the text, and list it in `meta["names"]` of the block it names."""
    if "^" not in state.src:
        return
    tokens, dropped = state.tokens, set[int]()
    for at, around, above in _inlines(tokens):
        text = tokens[at].content
        if not (found := BLOCK_ID.search(text, text.rfind("\n") + 1)):
            continue
        tokens[at].content = text[: found.start()].rstrip()
        block, kinds = tokens[around[-1]], [tokens[each].type for each in around]
        if not tokens[at].content and (block.tag == "td" or (block.tag == "p" and above)):
            # Alone, it names what is above it. Right under a table, it was read as a row.
            own, block = (around[-2], tokens[around[-4]]) if block.tag == "td" else (at - 1, above)  # type: ignore[assignment]
            if not any(token.content for token in tokens[own : closing(tokens, own)]):
                dropped.update(range(own, closing(tokens, own) + 1))
        elif kinds[-2:] == ["list_item_open", "paragraph_open"]:
            block = tokens[around[-2]]
        elif kinds[0] in ("blockquote_open", "table_open"):
            block = tokens[around[0]]
        block.meta.setdefault("names", []).append(f"^{found[1].lower()}")
    tokens[:] = [token for at, token in enumerate(tokens) if at not in dropped]


def _inlines(tokens: list[Token]) -> Iterator[tuple[int, list[int], Token | None]]:
    """Yield the index of each run of text, those of the blocks around it, and the block above."""
    around: list[int] = []
    above: Token | None = None
    ended: Token | None = None
    for at, token in enumerate(tokens):
        if token.type == "inline":
            yield at, around, above
        elif token.nesting > 0:
            around.append(at)
            above, ended = ended, None
        else:
            ended = tokens[around.pop()] if token.nesting else token


def _read_callouts(state: StateCore) -> None:
    if "[!" not in state.src:
        return
    tokens = state.tokens
    for at in reversed(range(len(tokens) - 2)):
        quote, paragraph, text = tokens[at : at + 3]
        if quote.type != "blockquote_open" or paragraph.type != "paragraph_open":
            continue
        if not (found := _CALLOUT.match(text.content)):
            continue
        name, fold, title = found.groups()
        quote.tag = tokens[closing(tokens, at)].tag = "details" if fold else "div"
        quote.attrSet("class", f"callout {_CALLOUT_TYPES.get(name.strip().lower(), 'note')}")
        if fold == "+":
            quote.attrSet("open", "")
        text.content, tag = text.content[found.end() :], "summary" if fold else "p"
        tokens[at + 1 : at + (1 if text.content else 4)] = [
            Token("label_open", tag, 1, attrs={"class": "label"}, block=True),
            Token("inline", "", 0, content=title or name.capitalize(), children=[]),
            Token("label_close", tag, -1, block=True),
        ]


def _read_tasks(state: StateCore) -> None:
    """Give each list item that starts with a box its `meta["task"]`: the character in the box."""
    for (item, paragraph), text in zip(pairwise(state.tokens), state.tokens[2:], strict=False):
        starts_item = item.type == "list_item_open" and paragraph.type == "paragraph_open"
        if starts_item and (found := _TASK.match(text.content)):
            item.attrSet("class", "task done" if found[1] in "xX-" else "task")
            item.meta["task"], text.content = found[1], text.content[found.end() :]
