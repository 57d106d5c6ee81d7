"""Turns a passage into prose for a person. Agents get the exact text, since they must quote it."""

import re
from textwrap import dedent

from wikiagent.markdown.citations import without_citations
from wikiagent.markdown.escape import printable
from wikiagent.markdown.fences import fence_after
from wikiagent.operations.query.hits import Hit
from wikiagent.operations.query.table_headers import heading_and_header
from wikiagent.sources.statements import plain

_ITEM = r"(?:[-*+]|\d+\.) "
_WRAPPED_AT = 50  # A shorter line was ended on purpose.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # Unicode keeps these out of texts, for uses such as this.


def as_prose(hit: Hit) -> str:
    """Returns a passage's words, a paragraph or list item to a line. Code and tables stay."""
    text = printable(f"{heading_and_header(hit)[1]}\n{hit.text}".replace("\r", "")).lstrip("\n")
    code = ""
    if "```" in text:
        # A bare fence may close code that began before the passage.
        opening = re.search(r"(?m)^.*```.*", text)
        if not (opening and fence_after(opening[0]) and opening[0].strip("` ")):
            return text
        text, code = text[: opening.start()], text[opening.start() :]
    text = re.sub(r"(?m)^(?:> ?)+|^([=~^-])\1{2,}$", "", without_citations(text))
    blocks = (_block(block) for block in re.split(r"\n\s*\n", text.strip()))
    text = "\n\n".join(b for b in (*blocks, code) if b and b != hit.title) or hit.title
    return text if "\n" in text else text.removeprefix("- ")


def _block(text: str) -> str:
    if not re.match(rf"\s*{_ITEM}", text) and re.search(r"(?m)^(?:    |\t|\|)", text):
        return dedent(text)
    lines: list[str] = []
    runs_on = False
    for line in text.split("\n"):
        heading = re.match("#{1,6} ", line)
        if runs_on and not heading and not re.match(rf"\s*{_ITEM}", line):
            lines[-1] += f" {line}"
        else:
            lines.append(line[heading.end() :] if heading else line)
        runs_on = not heading and len(line) >= _WRAPPED_AT
    return "\n".join(line[: len(line) - len(line.lstrip())] + plain(line) for line in lines).strip()


def snippet_as_prose(hit: Hit) -> list[str]:
    """Returns the snippet on one line, in pieces of which every second is highlighted."""
    text = re.sub(f"[{_OPEN}{_CLOSE}]", " ", hit.snippet.text)
    for start, end in reversed(hit.snippet.highlights):
        text = f"{text[:start]}{_OPEN}{text[start:end]}{_CLOSE}{text[end:]}"
    text = re.sub(r"(?m)^#{1,6} (.*\S)(?=\s*\n)", r"\1:", without_citations(text))
    text = re.sub(r"(?m)\A- |^(?:> ?)+|^#{1,6} |^([=~^-])\1{2,}$", "", text)
    return re.split(f"[{_OPEN}{_CLOSE}]", plain(text))
