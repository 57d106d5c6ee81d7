"""Reads AsciiDoc as Markdown, line for line, so that a line's number is the same in both."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from wikiagent.formats import markdown
from wikiagent.formats.document import Document
from wikiagent.formats.notation import shifted, struck
from wikiagent.formats.plain import read_text

_ATTRIBUTE = re.compile(r":(!?[\w-]+!?):(?: +(.*))?")
_METADATA = {"revdate": "date", "author": "author", "description": "description",
             "keywords": "keywords", "date": "date", "status": "status"}  # fmt: skip
_LINK = re.compile(r"\b(?:link:|xref:|(?=https?://))([^\s\[\]]{1,500})\[([^\[\]]*)\]")
_CROSS_REFERENCE = re.compile(r"<<([^<>,]+)(?:, *([^<>]+))?>>")
_STRUCK = re.compile(r"\[\.?(?:line-through|strike)\](#{1,2}|\*)(.+?)\1")
_DIRECTIVES = {"image": "picture(s)", "include": "included file(s)", "video": "recording(s)"}


def read(data: bytes, name: str) -> Document:
    attributes: dict[str, str] = {}
    left_out = Counter[str]()
    text = "\n".join(_lines(read_text(data).replace("\f", " ").split("\n"), attributes, left_out))
    fields = {_METADATA[key]: value for key, value in attributes.items() if key in _METADATA}
    return replace(markdown.described(text, name, fields), left_out=left_out)


def _lines(lines: list[str], attributes: dict[str, str], left_out: Counter[str]) -> Iterator[str]:
    block, previous = "", ""
    for line in map(str.rstrip, lines):
        if block:
            hidden, block = block[0] == "/", "" if line == block else block
            yield "" if hidden else line if block else "```"
        elif re.fullmatch(r"-{4,}", line) and abs(len(previous) - len(line)) < 2:
            yield line  # an old-style heading's underline
        elif re.fullmatch(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```\w*", line):
            block = "```" if line[0] == "`" else line
            left_out["comment(s)"] += line[0] == "/"
            yield "" if line[0] == "/" else "```"
        elif line.startswith("//"):
            left_out["comment(s)"] += 1
            yield ""
        elif attribute := _ATTRIBUTE.fullmatch(line):
            key, value = attribute[1].lower(), _inline(attribute[2] or "", attributes)[:1000]
            attributes[key] = value
            shown = _METADATA.get(key) in ("date", "status") or key == "private"
            yield f"{_METADATA.get(key, key).capitalize()}: {value}" if shown else ""
        elif directive := re.fullmatch(r"(\w+)::\S*\[.*\]", line):
            if directive[1] in _DIRECTIVES:
                left_out[_DIRECTIVES[directive[1]]] += 1
            yield ""
        elif re.fullmatch(r"\[[^\[\]]*\]|\[\[.*\]\]|\|?={3,}|[*_]{4,}|--|\+|<<<|'''", line):
            yield ""
        else:
            yield _inline(_opening(line), attributes)
        previous = "" if line.startswith(("[", ".")) else line


def _opening(line: str) -> str:
    """Rewrite what starts a heading, a list item, a caption or a labelled line."""
    if heading := re.match(r"(={1,6}) ", line):
        return "#" * len(heading[1]) + line[len(heading[1]) :]
    if item := re.match(r" *(\*{1,5}|\.{1,5}) +(?:(\[[*x]\]) )?", line):
        marker = "- " if item[1][0] == "*" else "1. "
        return "   " * (len(item[1]) - 1) + marker + "[x] " * bool(item[2]) + line[item.end() :]
    return re.sub(r"^\.(?=\w)| \+$", "", re.sub(r"^([^:]{1,60})::(?= |$)", r"\1:", line))


def _inline(line: str, attributes: dict[str, str]) -> str:
    line = re.sub(r"\{([\w-]+)\}", lambda m: attributes.get(m[1].lower(), m[0]), line)
    line = _STRUCK.sub(lambda m: struck(m[2]), line)
    line = re.sub(r"(?<=\w)\^([\w+-]{1,8})\^", lambda m: shifted(m[1], "up"), line)
    line = re.sub(r"(?<=\w)~(\w{1,8})~(?!~)", lambda m: shifted(m[1], "down"), line)
    line = re.sub(r"footnote:\w*\[([^\[\]]*)\]", r" (\1)", line)
    for link in (_LINK, _CROSS_REFERENCE):
        line = link.sub(lambda m: f"[{m[2] or m[1]}]({m[1]})", line)
    return line
