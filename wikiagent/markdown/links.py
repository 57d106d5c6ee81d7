"""Defines the syntax of links, and turns one into its target, anchor and label, or its words."""

import re
import unicodedata
from typing import NamedTuple


class Link(NamedTuple):
    """One link. `text[start:end]` is all of it: with an embed's `!`, without YAML's quotes."""

    target: str  # cleaned and decoded; "" is the note itself
    anchor: str  # without the leading `#`
    label: str
    line: int
    start: int
    end: int
    kind: str  # "wiki", "markdown", or "reference" for a definition such as `[1]: Old.md`
    embed: bool
    prop: str  # the top-level property that holds it, or ""


# The inner link of `[[a [[b]] c]]` is the link. Possessive repeats keep a miss linear.
WIKILINK = re.compile(r"\[\[(?!\[)((?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++)\]\]")

_PLAIN = r"[^\x00-\x20()\\]++|\\[^\x00-\x20]?+"
_NESTED = rf"\((?:{_PLAIN}|\((?:{_PLAIN}|\((?:{_PLAIN})*+\))*+\))*+\)"
_TITLE = r""""(?:[^"\\\n]|\\.){0,999}+"|'(?:[^'\\\n]|\\.){0,999}+'|\((?:[^()\\\n]|\\.){0,999}+\)"""
_SCHEME = r"[A-Za-z][A-Za-z0-9+.-]{0,31}:|//"
_ADDRESS = rf"(?!<?(?:{_SCHEME}))(<(?:[^<>\\\n]++|\\.)++>|(?!<)(?:{_PLAIN}|{_NESTED})++)"
# The tail of a Markdown link that stays in the vault. Group 1 is the destination as written.
# Like the patterns below, it is left for `re` to compile at first use: a search seldom needs it.
DESTINATION = rf"\]\([ \t]*+{_ADDRESS}(?:[ \t]++(?:{_TITLE}))?[ \t]*+\)"
# The like of a reference definition, from its `[` to the end of its destination.
DEFINITION = rf"\[(?!\^)(?:[^\[\]\\\n]|\\.){{1,999}}+\]:[ \t]*+(?:\r?\n[ \t]*+)?(?!\[\[){_ADDRESS}"
# The whole line of any definition, also one that leaves the vault: its label and its address.
DEFINITION_LINE = r"(?m)^ {0,3}\[(?!\^)([^\[\]\n]+)\]:[ \t]*(<[^<>\n]+>|\S+).*\n?"
_LABEL = r"!?\[((?:[^\[\]\\]++|\\.|\[[^\[\]]*+\])*+)(?=\])"
# Any Markdown link, also one that leaves the vault. Group 1 is the label.
_MARKDOWN_LINK = r"!?(?<!\\)\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]\((?:[^()]++|\([^()]*+\))*+\)"
# `[label][name]` or `[label][]`, but not the `a[i][j]` of code.
_REFERENCE_LINK = r"(?<![\w\]\\`)])!?\[(?!\d+\])([^\[\]^]++)\]\[[^\[\]]*+\]"
_ESCAPED = r"\\([!-/:-@\[-`{-~])|&#?\w{1,32};"


def wikilink(
    inner: str, line: int, start: int, end: int, embed: bool, prop: str = ""
) -> Link | None:
    """Parse the text between the brackets of a wikilink. Return None if it names nothing."""
    name, _, label = inner.partition("|")
    target, anchor = _split(name.strip().removesuffix("\\"))
    if not target and not anchor:
        return None
    return Link(target, anchor, label.strip(), line, start, end, "wiki", embed, prop)


def markdown_link(
    destination: str, label: str, line: int, start: int, end: int, embed: bool, prop: str = ""
) -> Link | None:
    """Parse the destination of a Markdown link. Return None if it names nothing."""
    if destination.startswith("<"):
        destination = destination[1:-1]
    destination = re.sub(_ESCAPED, _unescape, destination)
    if "%" in destination:
        from urllib.parse import unquote

        destination = unquote(destination)
    target, anchor = _split(destination)
    if not target and not anchor:
        return None
    return Link(target, anchor, label, line, start, end, "markdown", embed, prop)


def parse_link(value: str) -> Link | None:
    """Parse a text that is one link and nothing else, as a link in a property must be."""
    text = value.strip()
    if not text.startswith(("[", "![")):
        return None
    start = value.index(text[0])
    end, embed = start + len(text), text[0] == "!"
    if wiki := WIKILINK.fullmatch(text, embed):
        return wikilink(wiki[1], 1, start, end, embed)
    label = re.match(_LABEL, text)
    if label and (tail := re.compile(DESTINATION).fullmatch(text, label.end())):
        return markdown_link(tail[1], label[1], 1, start, end, embed)
    return None


def wikilink_targets(text: str) -> list[str]:
    """Return the target of each wikilink, in a text that has no code, such as a log entry."""
    return [link.target for match in WIKILINK.finditer(text) if (link := parse_link(match[0]))]


def links_to_words(text: str) -> str:
    """Replace each link or embed, of either kind, by its label, or else by the name in it."""
    return markdown_links_to_words(wikilinks_to_words(text))


def wikilinks_to_words(text: str) -> str:
    """Replace each wikilink or embed by its label, or else by the name in it."""
    # `[[Paper]](https://…)` is a Markdown link with brackets in its label.
    pattern = rf"(!?){WIKILINK.pattern}(?!\(https?://)"
    return re.sub(pattern, _wikilink_words, text) if "[[" in text else text


def markdown_links_to_words(text: str) -> str:
    """Replace each Markdown link or image by its label."""
    text = re.sub(_REFERENCE_LINK, r"\1", text) if "][" in text else text
    if "](" not in text:
        return text
    # Twice, since a label may hold an image.
    return re.sub(_MARKDOWN_LINK, r"\1", re.sub(_MARKDOWN_LINK, r"\1", text))


def _wikilink_words(match: re.Match[str]) -> str:
    embed, inner = match.groups()
    name, _, label = inner.partition("|")
    is_size = embed and re.fullmatch(r"\d+(x\d+)?", label)
    return label if label and not is_size else name.removesuffix("\\")


def _split(name: str) -> tuple[str, str]:
    if not name.isascii():
        name = unicodedata.normalize("NFC", name.replace("\xa0", " ").replace("\u202f", " "))
    target, _, anchor = name.partition("#")
    return target.strip(), anchor.strip()


def _unescape(match: re.Match[str]) -> str:
    if match[1]:
        return match[1]
    from html import unescape

    return unescape(match[0])
