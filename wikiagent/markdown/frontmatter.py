"""Reads a page's properties, and changes some of them while every other byte stays."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from wikiagent.errors import WikiError
from wikiagent.markdown import yaml_block
from wikiagent.markdown.links import Link, parse_link


class Frontmatter(NamedTuple):
    """A page's properties. Scalars stay text; `data` is empty when there is an `error`."""

    data: dict[str, Any]
    present: bool
    error: str | None
    error_line: int
    body_start: int
    lines: dict[str, int]  # the line of each top-level key
    links: tuple[Link, ...] = ()


_OPENING = re.compile(r"---[ \t]*\r?\n")
_CLOSING = re.compile(r"\n---[ \t]*(?:\r?\n|\r?\Z)")
# Only writing needs the next four patterns, so they are left for `re` to compile at first use.
_ISO_DATE = r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?"
_SAFE = r"[^\W\d_](?:[^:#\s]|:(?=\S)| (?=[^#\s]))*+"
_KEYWORDS = frozenset(["true", "false", "null", "yes", "no", "on", "off"])
# Templater would run a `<% ... %>`, even between quotes.
_NEEDS_ESCAPE = '["\\\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]|<(?=%)'
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_KEY = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|.+?)[ \t]*:(?=\s|\Z)"""
_FIRST_ITEM = re.compile(r"^( *- +)", re.MULTILINE)


def bounds(text: str) -> tuple[int, int, int] | None:
    """Return the offsets of the YAML's start, its end and the body, or None without a block."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end() - 1)
    return (opening.end(), closing.start() + 1, closing.end()) if opening and closing else None


def read(text: str) -> Frontmatter:
    """Read the frontmatter of a page. Invalid YAML is reported in the result, never raised."""
    found = bounds(text)
    if found is None:
        return Frontmatter({}, False, None, 0, 0, {})
    start, end, body_start = found
    source = text[start:end]
    try:
        block = yaml_block.parse(source)
    except yaml_block.InvalidYaml as error:
        line = 2 + source.count("\n", 0, min(error.offset, len(source) - 1))
        return Frontmatter({}, True, error.problem, line, body_start, {})

    lines, line, at = {}, 2, 0
    for key, place in block.places.items():
        line += source.count("\n", at, place.start)
        lines[key], at = line, place.start
    links, line, at = [], 2, 0
    for prop, value, first, last in block.bracketed:
        if link := parse_link(value):
            line += source.count("\n", at, first)
            at = first
            links.append(link._replace(line=line, start=start + first, end=start + last, prop=prop))
    return Frontmatter(block.data, True, None, 0, body_start, lines, tuple(links))


def strings(value: object) -> list[str]:
    """Return a property as a list of texts, whether it is one value, a list or absent."""
    if isinstance(value, str):
        return [value] if value.strip() and value not in ("null", "~") else []
    if isinstance(value, list | tuple):
        return [text for item in value for text in strings(item)]
    return []


def render(mapping: Mapping[str, object]) -> str:
    """Return a whole `---` block. None, and empty lists other than `tags`, are left out."""
    lines = [
        f"{scalar(key)}:{_value(value)}\n"
        for key, value in mapping.items()
        if not _is_left_out(key, value)
    ]
    return f"---\n{''.join(lines)}---\n"


def patch(text: str, changes: Mapping[str, object]) -> str:
    """Set properties, or remove those given as None. Adds a block if there is none."""
    newline = newline_of(text)
    if bounds(text) is None:
        block = render(changes)
        return text if block == render({}) else block.replace("\n", newline) + text
    before = read(text)
    if before.error:
        raise WikiError(
            "bad-frontmatter",
            f"The frontmatter is not valid YAML (line {before.error_line}: {before.error}). "
            "Correct it, or try `wiki lint --fix`.",
        )
    start, end, _ = bounds(text) or (0, 0, 0)
    source, expected = text[start:end], dict(before.data)
    for key, value in changes.items():
        if _is_left_out(key, value):
            value = None
            expected.pop(key, None)
        else:
            expected[key] = _as_read(value)
        try:
            source = _patch_property(source, key, value, newline)
            intact = yaml_block.parse(source).data == expected
        except yaml_block.InvalidYaml:
            intact = False
        if not intact:
            raise WikiError(
                "bad-frontmatter",
                f"The property {key!r} cannot be changed without disturbing others. "
                "Write the frontmatter as plain `name: value` lines, with no YAML anchors.",
            )
    return text[:start] + source + text[end:]


def scalar(value: object) -> str:
    """Return one value as YAML, quoted unless every YAML reader would take it as meant."""
    if isinstance(value, bool):
        return "true" if value else "false"
    text = str(value)
    if isinstance(value, int) or (text.isascii() and re.fullmatch(_ISO_DATE, text)):
        return text
    escaped = re.sub(_NEEDS_ESCAPE, _escape, text)
    if escaped == text and re.fullmatch(_SAFE, text) and text.lower() not in _KEYWORDS:
        return text
    return f'"{escaped}"'


def newline_of(text: str) -> str:
    """Return the line end of the text's first line."""
    end = text.find("\n")
    return "\r\n" if end > 0 and text[end - 1] == "\r" else "\n"


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    return _ESCAPES.get(match[0]) or f"\\u{0xFFFD if 0xD800 <= code <= 0xDFFF else code:04x}"


def _is_left_out(key: str, value: object) -> bool:
    return value is None or (isinstance(value, list | tuple) and not value and key != "tags")


def _as_read(value: object) -> object:
    """Return the value as `read` would give it back once it is written."""
    if isinstance(value, list | tuple):
        return [_as_read(item) for item in value]
    return scalar(value) if isinstance(value, bool) else str(value)


def _value(value: object, bullet: str = "  - ") -> str:
    """Return the YAML that follows a key's colon."""
    if not isinstance(value, list | tuple):
        return f" {scalar(value)}"
    return "".join(f"\n{bullet}{scalar(item)}" for item in value) or " []"


def _patch_property(source: str, key: str, value: object, newline: str) -> str:
    """Return the YAML with one property set, or removed if `value` is None."""
    block = yaml_block.parse(source)
    if key not in block.places:
        if value is None:
            return source
        first = min((place.start for place in block.places.values()), default=0)
        indent = source[source.rfind("\n", 0, first) + 1 : first]
        line = f"{indent}{scalar(key)}:{_value(value, indent + '  - ')}\n"
        return source + line.replace("\n", newline)
    start, end = block.places[key]
    if value is None:
        return source[: source.rfind("\n", 0, start) + 1] + source[source.index("\n", end) + 1 :]
    old, new = block.data[key], _as_read(value)
    if old == new:
        return source
    colon = re.compile(_KEY).match(source, start, end)
    if colon is None:
        raise yaml_block.InvalidYaml("an explicit key", start)
    written = source[colon.end() : end]
    item = _FIRST_ITEM.search(written, 1) if isinstance(old, list) else None
    if isinstance(value, list | tuple) and isinstance(old, list) and old:
        # Items that are only added leave the others, and comments among them, as they were.
        added = value[len(old) :] if _as_read(value[: len(old)]) == old else None
        if written.lstrip(" ").startswith("["):
            items = ", ".join(_flow_scalar(each) for each in added or value)
            if added and "\n" not in written and not written[:-1].rstrip().endswith(","):
                return f"{source[: end - 1]}, {items}{source[end - 1 :]}"
            items = ", ".join(_flow_scalar(each) for each in value)
            return f"{source[: colon.end()]} [{items}]{source[end:]}"
        if item and added:
            at = source.index("\n", end) + 1
            lines = _value(added, item[1])[1:] + "\n"
            return source[:at] + lines.replace("\n", newline) + source[at:]
    rendered = _value(value, item[1] if item else "  - ").replace("\n", newline)
    return source[: colon.end()] + rendered + source[end:]


def _flow_scalar(value: object) -> str:
    text = scalar(value)
    return f'"{text}"' if text[0] != '"' and re.search(r"[,\[\]{}?:]", text) else text
