"""Decodes and tidies plain text, for all the readers."""

import re

from wikiagent.formats.limits import MAX_TEXT, check_size
from wikiagent.markdown.links import links_to_words
from wikiagent.text.encoding import decode

SIDE_BY_SIDE = re.compile(r"(?<!\S)\S++ \S++ \S++ \S++ {4,}+(?:\S++ ){3}\S")
"""Words of two columns on one line, as `pdftotext -layout` leaves them."""

_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")


def read_text(data: bytes, limit: int = MAX_TEXT) -> str:
    """Return the decoded text with LF line ends, and without a terminal's colour codes."""
    check_size(len(data), limit)
    text = _COLOUR.sub("", decode(data)).replace("\0", "")
    if "\n" not in text:
        return text.replace("\r", "\n")
    # A stray CR among LFs starts no line, so that line numbers stay those of the raw file.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", " ")


def tidy(text: str) -> str:
    """Return converted text without control codes, trailing spaces or runs of blank lines."""
    text = re.sub("[\0-\x08\x0e-\x1f\xad\u200b\ufeff]", "", _COLOUR.sub("", text))
    text = re.sub(r"\r\n?|[\v\f]", "\n", text).replace("\xa0", " ")
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"


def first_paragraph(text: str) -> str:
    return " ".join(re.split(r"\n[ \t]*\n", text.strip(), maxsplit=1)[0].split())


def strip_markup(text: str) -> str:
    """Return one line of Markdown or reST as plain words, for titles and names."""
    text = re.sub(r"!\[[^\[\]]*\]\([^()]*\)|\{#[\w-]+\}$", "", text[:5000])
    text = links_to_words(text)
    text = re.sub(r":(pep|rfc):`(\d+)`", lambda m: f"{m[1].upper()} {m[2]}", text)
    text = without_rest_targets(text)
    return re.sub(r"(?<![\w*])(\*{1,3}|`{1,2})(?=\S)(.+?)(?<=\S)\1(?![\w*])", r"\2", text).strip()


def without_rest_targets(text: str) -> str:
    """Reduce reST's links to their words. Code with a `<placeholder>` has no role and no `_`."""
    return re.sub(r"((?::\w+)+:)?`([^`<]+?) ?<[^`<>]+>`(?(1)|__?)", r"\2", text)
