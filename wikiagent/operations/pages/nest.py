"""Turns one page's text into a section of another page, for `merge`. It touches no file."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import accumulate, count

from wikiagent.markdown.escape import inline
from wikiagent.markdown.links import DEFINITION_LINE
from wikiagent.markdown.resolve import has_anchor, heading_key
from wikiagent.markdown.rewrite_link import Splice, spliced
from wikiagent.markdown.scan import code_spans, scan

_FOOTNOTE = re.compile(r"(?<!\[)\[\^([^\]\s]+)\]")
_DEFINITION = re.compile(DEFINITION_LINE)
_REFERENCE = re.compile(r"(?<![\[\]\\])\[([^\[\]\n]+)\](?:\[([^\[\]\n]*)\])?(?![(\]])")
_UNDERLINED = re.compile(r"(?<![^\n]\n)((?![-+*>][ \t]|\d+[.)] )\S[^\[\n]*)\n[=-]+[ \t]*(?=\n)")
_HASHES = re.compile(r"[^#\w\n]*(?:\d+[.)]\s+)?(#{1,6})[ \t]")


def body_of(text: str) -> str:
    """Return a page's text without its frontmatter."""
    return text[scan(text).frontmatter.body_start :]


def nested(text: str, title: str, host: str) -> str:
    """Return the body as one `##` section, renaming the ids and labels that `host` also uses."""
    body = "\n" + body_of(text).replace("\r\n", "\n").strip("\n").rstrip() + "\n"
    found, code = scan(body), code_spans(body)
    starts = [0, *accumulate(len(line) + 1 for line in body.split("\n"))]
    splices: list[Splice] = []
    for heading in found.headings:
        start, is_title = starts[heading.line - 1], body.startswith("\n# ") and heading.line == 2
        signs = "#" * (2 if is_title else min(max(heading.level + 1, 3), 6))
        if hashes := _HASHES.match(body, start):
            splices.append((*hashes.span(1), signs))
        elif underlined := _UNDERLINED.match(body, start):
            splices.append((*underlined.span(), f"{signs} {underlined[1]}"))
    splices += (s for s in _label_splices(body, host) if not any(a <= s[0] < b for a, b in code))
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
    """Return a function from an anchor into `text` to that anchor once nested in `host`."""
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


def _label_splices(body: str, host: str) -> Iterator[Splice]:
    """Yield edits that rename link labels which `host` defines too, since its own would win."""
    ours, theirs = (
        {label.lower(): address for label, address in reversed(_DEFINITION.findall(text))}
        for text in (body, host)
    )
    labels = {a: b for a, b in _new_names(ours, theirs).items() if ours[a] != theirs[a]}
    definitions = {match.start(1) for match in _DEFINITION.finditer(body)}
    for match in _REFERENCE.finditer(body) if labels else ():
        if new := labels.get((match[2] or match[1]).lower()):
            defines = match.start(1) in definitions
            yield (*match.span(1), new) if defines else (match.end(1) + 1, match.end(), f"[{new}]")


def _new_names(names: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """Return a fresh name for each of `names` that is taken, whatever its case."""
    ours, theirs = {name.lower() for name in names}, {name.lower() for name in taken}
    used = ours | theirs
    return {
        name: next(new for n in count(2) if (new := f"{name}-{n}") not in used)
        for name in ours & theirs
    }
