"""Takes out of a page's text what its readers in Obsidian do not see, or the public must not."""

import re
from collections.abc import Collection

from wikiagent.catalog.redact import WITHHELD, RedactedView
from wikiagent.catalog.visibility import GENERATED_KINDS
from wikiagent.markdown import frontmatter
from wikiagent.markdown.citations import CITED, EMPTY_SECTION, NOW
from wikiagent.markdown.comments import comment_spans
from wikiagent.markdown.escape import printable
from wikiagent.markdown.links import DEFINITION_LINE, WIKILINK, parse_link
from wikiagent.markdown.scan import BLOCK_ID, code_spans, scan
from wikiagent.markdown.sections import without_generated
from wikiagent.markdown.tables import escape_bars
from wikiagent.templates import template

_TAG = re.compile(r"""(?i)<\w+\s[^<>]*?\b(?:href|src)=["']([^"'<>\n]+)["'][^<>]*>(?:[^<>]*</a>)?""")
_LOG_ENTRY = "<!-- wiki {"


def clean_body(view: RedactedView, path: str, *, without: Collection[str] = ()) -> str:
    """Returns a page's Markdown without frontmatter, comments and hidden text.

    `without` names generated blocks to leave out too.
    """
    text = printable(view.whole.text(path) or "")
    if split := view.whole.outline(path).split_links:
        text = _with_bars_escaped(text, split)
    # The catalog does not know the log's links, and so not whether it needs redacting.
    shared = view.layout.kind(path) in GENERATED_KINDS
    text = persons_part(text) if shared else text
    # Pages that are not published may be among those that cite a passage, or back a claim.
    for name in (CITED, NOW, *without) if "<!-- wiki:" in text else ():
        text = without_generated(text, name)
    redacts = split or shared or path in view.redacted_paths
    shown = view.redactor.text(path, text) if redacts else text
    body = shown[found[2] :] if (found := frontmatter.bounds(shown)) else shown
    body = _without_any_comments(body)
    body = without_names(view, path, body)
    if shown != text and "```" not in body:
        body = EMPTY_SECTION.sub("", re.sub(r"\n{3,}", "\n\n", body))
    return body.strip("\n").rstrip() + "\n"


def persons_part(text: str) -> str:
    """Returns what a person wrote in an index, log, current.md or review.md, or "" if nothing.

    In a log, that is all above the first entry by `wiki`.
    """
    if (entry := text.find(_LOG_ENTRY)) >= 0:
        text = text[: text.rfind("\n## ", 0, entry) + 1]
    for name in ("index", "log", "current", "review"):
        text = without_generated(text, name)
        # The opening words are enough to know ours by, in any release.
        opening = " ".join(template(f"vault/{name}.md").partition("\n\n")[2].split()[:5])
        text = re.sub(rf"(?m)^{re.escape(opening)}(?:.+\n?)+", "", text)
    body = text[found[2] :] if (found := frontmatter.bounds(text)) else text
    return text if re.sub(r"\A\s*# .*", "", _without_any_comments(body)).strip() else ""


def without_block_ids(body: str) -> str:
    if not BLOCK_ID.search(body):
        return body
    blocks = set(scan(body).blocks)
    return re.sub(
        f"(?m) ?{BLOCK_ID.pattern}", lambda found: "" if found[1] in blocks else found[0], body
    )


def html_targets(body: str) -> list[str]:
    """Returns the target of each link or picture that is typed as HTML, outside code."""
    tags = list(_TAG.finditer(body))
    code = code_spans(body) if tags else []
    live = (tag[1] for tag in tags if not any(a <= tag.start() < b for a, b in code))
    return [link.target for url in live if (link := parse_link(f"[x](<{url}>)"))]


def without_names(view: RedactedView, path: str, text: str) -> str:
    """Withholds what names a hidden page without being a live link to it.

    That is a link in code, by title or alias, by reference, or in HTML.
    """
    if not view.restricted or ("[" not in text and "<" not in text):
        return text

    def is_hidden(written: str) -> bool:
        link = parse_link(written)
        return link is not None and view.redactor.means_hidden(link, path)

    if view.redactor.may_name_hidden(text) or parse_link(text):
        text = view.redactor.value(path, text)
        text = WIKILINK.sub(lambda m: WITHHELD if is_hidden(m[0]) else m[0], text)
    text = _TAG.sub(lambda m: WITHHELD if is_hidden(f"[x](<{m[1]}>)") else m[0], text)
    for definition in list(re.finditer(DEFINITION_LINE, text)) if "]:" in text else ():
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
        lines[n - 1] = WIKILINK.sub(lambda m: escape_bars(m[0]), lines[n - 1])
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
