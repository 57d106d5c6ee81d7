"""Makes one page's text fit at the end of another. Everything here is pure."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import accumulate, count

from wikiagent.edit.spelling import Splice, spliced
from wikiagent.markdown.escape import inline
from wikiagent.markdown.resolve import has_anchor, heading_key
from wikiagent.markdown.scan import code_spans, scan

_FOOTNOTE = re.compile(r"(?<!\[)\[\^([^\]\s]+)\]")
_HASHES = re.compile(r"[^#\w\n]*(?:\d+[.)]\s+)?(#{1,6})[ \t]")


def body_of(text: str) -> str:
    return text[scan(text).frontmatter.body_start :]


def nested(text: str, title: str, host: str) -> str:
    """The body as one `##` section, with no block id or footnote name that `host` has."""
    body = "\n" + body_of(text).replace("\r\n", "\n").strip("\n").rstrip() + "\n"
    found, code = scan(body), code_spans(body)
    starts = [0, *accumulate(len(line) + 1 for line in body.split("\n"))]
    splices: list[Splice] = []
    for heading in found.headings:
        if hashes := _HASHES.match(body, starts[heading.line - 1]):
            level = 2 if heading.line == 2 and heading.level == 1 else max(heading.level + 1, 3)
            splices.append((*hashes.span(1), "#" * min(level, 6)))
    blocks = _new_names(found.blocks, scan(host).blocks)
    notes = _new_names(_FOOTNOTE.findall(body), _FOOTNOTE.findall(host))
    for pattern, names in (
        (re.compile(r"(?m)\^([A-Za-z0-9-]+)[ \t]*$"), blocks),
        (_FOOTNOTE, notes),
    ):
        for match in pattern.finditer(body) if names else ():
            new = names.get(match[1].lower())
            if new and not any(start <= match.start() < end for start, end in code):
                splices.append((*match.span(1), new))
    heading_line = "" if body.startswith("\n# ") else f"## {inline(title)}\n"
    return (heading_line + spliced(body, splices)).strip("\n")


def anchors(text: str, title: str, host: str) -> Callable[[str], str]:
    """What each anchor into `text` must become once it is nested in `host`."""
    ours, theirs = scan(text), scan(host)
    blocks = _new_names(ours.blocks, theirs.blocks)
    hosts = [(h.level, h.text) for h in theirs.headings]
    section = [(h.level, h.text) for h in scan(nested(text, title, host)).headings]
    top = re.sub(r"\s*[#|^\\\[\]]+\s*", " ", section[0][1]).strip() if section else ""

    def moved(anchor: str) -> str:
        if anchor.startswith("^"):
            return f"^{blocks[anchor[1:].lower()]}" if anchor[1:].lower() in blocks else anchor
        # The host's own heading of that name would come first.
        shadowed = (
            anchor and has_anchor(anchor, hosts, ()) and heading_key(anchor) != heading_key(top)
        )
        return (
            f"{top}#{anchor}" if shadowed and has_anchor(f"{top}#{anchor}", section, ()) else anchor
        )

    return moved


def _new_names(names: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """A fresh name for each that is taken. Case does not count."""
    ours, theirs = {name.lower() for name in names}, {name.lower() for name in taken}
    used = ours | theirs
    return {
        name: next(new for n in count(2) if (new := f"{name}-{n}") not in used)
        for name in ours & theirs
    }
