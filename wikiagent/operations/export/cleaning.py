"""Takes out of a page's text what its readers in Obsidian do not see, or the public must not."""

import re

from wikiagent.catalog.redact import WITHHELD, RedactedView
from wikiagent.markdown import frontmatter
from wikiagent.markdown.comments import comment_spans
from wikiagent.markdown.escape import printable
from wikiagent.markdown.links import WIKILINK, parse_link
from wikiagent.markdown.scan import scan

_DEFINITION = re.compile(r"(?m)^ {0,3}\[(?!\^)([^\[\]\n]+)\]:[ \t]*(<[^<>\n]+>|\S+).*\n?")
_TAG = re.compile(r"""(?i)<\w+\s[^<>]*?\b(?:href|src)=["']([^"'<>\n]+)["'][^<>]*>(?:[^<>]*</a>)?""")
_BLOCK_ID = re.compile(r"(?m)(?: |^)\^[A-Za-z0-9-]+ *$")
_EMPTY_SECTION = re.compile(r"(?m)^## .*\s*(?=^#{1,2} |\Z)")


def clean_body(view: RedactedView, path: str) -> str:
    """Returns a page's Markdown without frontmatter, comments, block ids and hidden text."""
    text = printable(view.whole.text(path) or "")
    if split := view.whole.outline(path).split_links:
        text = _with_bars_escaped(text, split)
    shown = view.redactor.text(path, text) if split or path in view.redacted_paths else text
    body = shown[found[2] :] if (found := frontmatter.bounds(shown)) else shown
    body = _without_any_comments(body)
    body = without_names(view, path, body)
    if "^" in body and (blocks := set(scan(body).blocks)):
        body = _BLOCK_ID.sub(lambda m: "" if m[0].strip()[1:] in blocks else m[0], body)
    if shown != text and "```" not in body:
        body = _EMPTY_SECTION.sub("", re.sub(r"\n{3,}", "\n\n", body))
    return body.strip("\n").rstrip() + "\n"


def without_names(view: RedactedView, path: str, text: str) -> str:
    """Withholds what names a hidden page without being a live link to it.

    That is a link in code, by title or alias, by reference, or in HTML.
    """
    if not view.restricted:
        return text

    def is_hidden(written: str) -> bool:
        link = parse_link(written)
        return link is not None and view.redactor.means_hidden(link, path)

    text = view.redactor.value(path, text)
    text = WIKILINK.sub(lambda m: WITHHELD if is_hidden(m[0]) else m[0], text)
    text = _TAG.sub(lambda m: WITHHELD if is_hidden(f"[x](<{m[1]}>)") else m[0], text)
    for definition in list(_DEFINITION.finditer(text)):
        if is_hidden(f"[x]({definition[2]})"):
            uses = rf"(?i)!?(?:\[[^\[\]]*\])?\[{re.escape(definition[1])}\](?:\[\])?(?![(\]])"
            text = re.sub(uses, WITHHELD, text.replace(definition[0], ""))
    return text


def _with_bars_escaped(text: str, numbers: list[int]) -> str:
    """Escapes the bars in the links on these lines.

    A bare bar splits a link in a table. Escaped, it is a link again, and so can be withheld.
    """
    lines = text.split("\n")
    for n in numbers:
        lines[n - 1] = WIKILINK.sub(lambda m: re.sub(r"(?<!\\)\|", r"\\|", m[0]), lines[n - 1])
    return "\n".join(lines)


def _without_any_comments(text: str) -> str:
    """Drop comments of both kinds, and the lines that held nothing else."""
    pieces, kept = [], 0
    for start, end in comment_spans(text, html=True):
        before = text[kept:start]
        if text[end : end + 1] == "\n":
            before = before.rstrip(" ")
            end += text[start - 1 : start] in ("", "\n")
        pieces.append(before)
        kept = end
    return "".join(pieces) + text[kept:]
