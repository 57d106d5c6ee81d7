"""Reads Org files as Markdown, line for line, so that a line's number is the same in both."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from wikiagent.formats import markdown
from wikiagent.formats.document import Document
from wikiagent.formats.notation import struck
from wikiagent.formats.plain import read_text

_KEYWORD = re.compile(r"\s*#\+(\w+)(?:\[.*\])?:\s*(.*)")
_BLOCK = re.compile(r"(?i)\s*#\+(begin|end)_(\w+) *([\w+-]*)")
_DRAWER = re.compile(r"\s*:([\w-]+):(?:\s+(.*))?")
_STAMP = re.compile(
    r"[<\[](\d{4}-\d\d-\d\d)(?: [^\W\d]+\.?)?( \d\d?:[\d:-]+)?[^<>\[\]\n]{0,12}[>\]]"
)
_LINK = re.compile(r"\[\[([^\[\]]+)\](?:\[([^\[\]]+)\])?\]")
_EMPHASIS = re.compile(
    r"""(?<![^\s('"{-])([*/+=~])(?=[^\s*+=])(.{1,500}?)(?<=\S)\1(?![^\s.,;:!?'")}\[-])"""
)
_VERBATIM = ("src", "example", "export")
_METADATA = ("title", "author", "date", "description", "keywords", "filetags", "status")
_BOOKKEEPING = re.compile(r"(?i)id|custom_id|archive_\w+|export_\w+|header-args|visibility")


def read(data: bytes, name: str) -> Document:
    fields: dict[str, str] = {}
    left_out = Counter[str]()
    text = "\n".join(_lines(read_text(data).replace("\f", " ").split("\n"), fields, left_out))
    if tags := fields.pop("filetags", ""):
        fields["tags"] = re.sub(r"[:\s]+", ",", tags)
    fields["date"] = re.sub(r" \d\d?:\d\d.*", "", fields.get("date", ""))
    return replace(markdown.described(text, name, fields), left_out=left_out)


def _lines(lines: list[str], fields: dict[str, str], left_out: Counter[str]) -> Iterator[str]:
    block, drawer, commented, in_section = "", "", 0, False
    for line in lines:
        edge, heading = _BLOCK.match(line), re.match(r"(\*+) +(.*)", line)
        if heading:
            if block in _VERBATIM:  # a heading ends even a block that was never closed
                yield "```"
            block, drawer, in_section = "", "", True
            if not commented or len(heading[1]) <= commented:
                commented = len(heading[1]) * bool(re.match(r"(?:[A-Z]+ )?COMMENT\b", heading[2]))
                left_out["comment(s)"] += bool(commented)
        if commented:
            yield ""
        elif heading:
            words, tags = re.subn(r"(?<=\s):[\w@#%:]+:\s*$", "", heading[2])
            labels = heading[2][len(words) :].strip(": ").replace(":", ", ")
            level = min(6, len(heading[1]) + ("title" in fields))
            yield f"{'#' * level} {_inline(words.strip())}" + (f" ({labels})" if tags else "")
        elif edge and (not block or (edge[1].lower(), edge[2].lower()) == ("end", block)):
            kind, opens = edge[2].lower(), edge[1].lower() == "begin"
            block = kind if opens and kind in (*_VERBATIM, "comment") else ""
            left_out["comment(s)"] += block == "comment"
            yield f"```{edge[3]}" if kind in _VERBATIM else ""
        elif block:
            yield "" if block == "comment" else re.sub(r"^(\s*),(?=\*|#\+)", r"\1", line)
        elif keyword := _KEYWORD.match(line):
            yield _keyword(keyword[1].lower(), _inline(keyword[2].strip()), fields)
        elif (entry := _DRAWER.fullmatch(line.rstrip())) and (drawer or not entry[2]):
            key, value = entry[1].lower(), _inline(entry[2] or "")
            drawer = "" if key == "end" else drawer or key
            if key in ("created", "date") and not in_section:
                fields.setdefault("date", value)
            shown = value and not _BOOKKEEPING.fullmatch(key)
            yield f"{'Date' if key == 'created' else key.capitalize()}: {value}" if shown else ""
        elif re.match(r"\s*#(?: |$)", line):
            left_out["comment(s)"] += 1
            yield ""
        elif re.match(r"\s*\|-[-+|]*\s*$", line):
            yield line.strip().replace("+", "|")
        else:
            line = re.sub(r"^(\s*)[+*] ", r"\1- ", line).replace("- [X] ", "- [x] ")
            yield _inline(line if re.match(r"\s*(?:-|\d+[.)]) ", line) else line.lstrip())


def _keyword(key: str, value: str, fields: dict[str, str]) -> str:
    if key in _METADATA:
        fields.setdefault(key, value)
    if key == "title":
        return f"# {value}"
    shown = key in ("author", "date", "status", "caption", "subtitle", "private")
    return f"{key.capitalize()}: {value}" if shown else ""


def _inline(line: str) -> str:
    def emphasis(found: re.Match[str]) -> str:
        mark, words = found.groups()
        if mark == "/" and "/" in words:  # a path
            return found[0]
        return struck(words) if mark == "+" else f"`{words}`" if mark in "=~" else words

    line = _LINK.sub(lambda link: link[2] or link[1].lstrip("*"), line)
    line = re.sub(r"\[fn:(\w+)\]", r"[^\1]", _STAMP.sub(r"\1\2", line))
    return _EMPHASIS.sub(emphasis, re.sub(r"^(\[\^\w+\]) ", r"\1: ", line))
