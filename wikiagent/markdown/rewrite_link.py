"""Points a link at a new target, keeping the style in which it was written."""

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote

from wikiagent.markdown import frontmatter
from wikiagent.markdown.links import DEFINITION, DESTINATION, Link
from wikiagent.markdown.scan import scan, scan_canvas
from wikiagent.markdown.tables import is_table_rule

Splice = tuple[int, int, str]
"""Start, end, and the text to put there."""

_BLANK_LINE = re.compile(r"\n[ \t>]*\r?\n")


def is_canvas(path: str) -> bool:
    return path.lower().endswith(".canvas")


def links_in(path: str, text: str) -> list[Link]:
    """Return the links of a page or a canvas."""
    return scan_canvas(text) if is_canvas(path) else scan(text, definitions=True).links


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Return the text with the splices made. Of two that overlap, the earlier one counts."""
    pieces, done = list[str](), 0
    for start, end, new in sorted(splices, key=lambda splice: (splice[0], -splice[1])):
        if start >= done:
            pieces += text[done:start], new
            done = end
    return "".join(pieces) + text[done:]


def is_relative(link: Link, source: str, dest: str) -> bool:
    """Return whether the link is a path from its own folder, as GitHub and editors need."""
    if link.target.startswith(("./", "../")):
        return True
    way = posixpath.normpath(posixpath.join(posixpath.dirname(source), link.target))
    return link.kind != "wiki" and way == dest


def targets(link: Link, source: str, dest: str, *, relative: bool) -> Iterator[str]:
    """Yield the ways to name `dest` from `source`, the one most like the link's own first."""
    bare = dest.endswith(".md") and not link.target.lower().endswith(".md")
    path = dest[:-3] if bare else dest
    if relative:
        way = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{source}"))
        if way.startswith("../") or (link.kind != "wiki" and link.target[:2] != "./"):
            yield way
        yield f"./{way}"
    elif link.target.startswith("/"):
        yield f"/{path}"
    elif "/" not in link.target:
        yield posixpath.basename(path)
    yield path
    yield dest


def retargeted(
    path: str, text: str, link: Link, target: str, anchor: str, label: str
) -> Splice | None:
    """Return the splice that points a link at `target` and `anchor`, or None if it needs none.

    `label` is what a wikilink without one should go on showing; it may be empty.
    """
    if is_canvas(path) and link.prop == "file":
        return link.start, link.end, _json(target)
    written, requote = unquoted(path, text, link)
    if link.kind == "wiki":
        bar = "\\|" if label and not link.prop and _in_table(text, link.start) else "|"
        new = _wikilink(written, link, target, anchor, label and bar + label)
    else:
        new = _markdown_link(written, link, target, anchor)
    if link.prop:
        return link.start, link.end, requote(new)
    # Only what differs, so that a picture inside a link's label can be rewritten too.
    same = next((n for n in range(len(new)) if written[n : n + 1] != new[n]), len(new))
    return None if new == written else (link.start + same, link.end, new[same:])


def unquoted(path: str, text: str, link: Link) -> tuple[str, Callable[[str], str]]:
    """Return the link without its JSON or YAML escapes, and a function that puts them back."""
    written, before = text[link.start : link.end], text[link.start - 1 : link.start]
    if is_canvas(path):
        return json.loads(f'"{written}"'), _json
    if link.prop and before == "'":
        return written.replace("''", "'"), lambda new: new.replace("'", "''")
    if link.prop and before == '"':
        value = frontmatter.read(f'---\nlink: "{written}"\n---\n').data.get("link", written)
        return value, _json
    return written, str


def _wikilink(written: str, link: Link, target: str, anchor: str, label: str) -> str:
    inside = written.index("[[") + 2
    name = re.split(r"\\?\|", written[inside : written.rindex("]]")], maxsplit=1)[0]
    rest = written[inside + len(name) :]
    _, sign, spelt = name.partition("#")
    place = sign + spelt if anchor == link.anchor else f"#{anchor}"
    unlabelled = rest.startswith("]]") and not link.embed
    return f"{written[:inside]}{target}{place}{label if unlabelled else ''}{rest}"


def _markdown_link(written: str, link: Link, target: str, anchor: str) -> str:
    tail = [*re.finditer(DEFINITION if link.kind == "reference" else DESTINATION, written)][-1]
    angled = tail[1].startswith("<")
    old = tail[1][1:-1] if angled else tail[1]
    unsafe = r"[%<>&]" if angled else r"[\s()%<>&]"

    def encoded(text: str) -> str:
        return re.sub(unsafe, lambda sign: quote(sign[0]), text)

    kept = "#" in old and anchor == link.anchor
    new = encoded(target) + (old[old.index("#") :] if kept else anchor and f"#{encoded(anchor)}")
    return written[: tail.start(1)] + (f"<{new}>" if angled else new) + written[tail.end(1) :]


def _in_table(text: str, at: int) -> bool:
    """Return whether the paragraph around `at` has the rule that makes it a table."""
    start = max(text.rfind("\n\n", 0, at), text.rfind("\n\r\n", 0, at), 0)
    end = blank.start() if (blank := _BLANK_LINE.search(text, at)) else len(text)
    return any(map(is_table_rule, text[start:end].split("\n")))


def _json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
