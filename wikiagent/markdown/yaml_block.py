"""Parses the YAML of a frontmatter block, keeping scalars as text and noting their places."""

import re
from typing import Any, NamedTuple

MAX_CHARACTERS = 2_000_000
MAX_DEPTH = 50
MAX_VALUES = 200_000  # counting each alias as all that it stands for


class Property(NamedTuple):
    """Where a top-level property is: its key starts at `start` and its value ends at `end`."""

    start: int
    end: int


class Bracketed(NamedTuple):
    """A scalar that starts like a link, and its place without the quotes."""

    prop: str
    value: str
    start: int
    end: int


class Block(NamedTuple):
    """Parsed YAML: the values, the place of each property, and the scalars that may be links."""

    data: dict[str, Any]
    places: dict[str, Property]
    bracketed: list[Bracketed]


class InvalidYaml(Exception):
    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem, offset)
        self.problem = problem
        self.offset = offset


def parse(source: str) -> Block:
    """Parse a block into its properties, or raise `InvalidYaml`."""
    if len(source) > MAX_CHARACTERS:
        raise InvalidYaml(f"it is longer than {MAX_CHARACTERS:,} characters", 0)
    return parse_flat(source) or parse_fully(source)


# `_UNUSUAL` and `_FLOW_ITEM` are slow to compile and often not needed, so they stay text.
_UNUSUAL = "[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]"
_QUOTED = r""""[^"\\\r\n]*+"|'[^'\r\n]*+'"""
_FIRST = r"""[^-?:,\[\]{}#&*!|>'"%@`\s]"""
_SCALAR = rf"{_QUOTED}|{_FIRST}(?:[^:# \r\n]++|:(?=[^ \r\n])|#| ++(?=[^#: \r\n]))*+"
_FLOW_SCALAR = rf"{_QUOTED}|{_FIRST}(?:[^:#?,\[\]{{}} \r\n]++| ++(?=[^:#?,\[\]{{}} \r\n]))*+"
_LINE = re.compile(
    rf"(?:(\w[\w-]{{0,99}}+):(?: ++(?:({_SCALAR})|(\[[^\r\n]*\])))?|( *+)- ++({_SCALAR}))? *+\r?\n"
)
_FLOW_ITEM = rf" *+({_FLOW_SCALAR}) *+(?:,|\Z)"


def parse_flat(source: str) -> Block | None:
    """Parse the usual block of one-line values and lists. Return None for anything else.

    It gives what `parse_fully` gives, several times faster and without importing PyYAML.
    """
    if not source.replace("\n", "").isprintable() and re.search(_UNUSUAL, source):
        return None
    block = Block({}, {}, [])
    data, places, bracketed = block
    key, key_start, position = "", 0, 0
    takes_items, indent = False, None

    def scalar(match: re.Match[str], group: int) -> str:
        value = match[group]
        if value[0] in "\"'":
            value = value[1:-1]
            if value.lstrip().startswith(("[", "![")):
                bracketed.append(
                    Bracketed(key, value, match.start(group) + 1, match.end(group) - 1)
                )
        return value

    while position < len(source):
        line = _LINE.match(source, position)
        if line is None:
            return None
        if line[1]:
            key, key_start, indent = line[1], position, None
            if key in data:
                return None
            takes_items = line.lastindex == 1
            if takes_items:
                data[key], end = "", line.end(1) + 1
            elif line[2]:
                data[key], end = scalar(line, 2), line.end(2)
            else:
                data[key], at, end = [], line.start(3) + 1, line.end(3)
                while at < end - 1:
                    if not (item := re.compile(_FLOW_ITEM).match(source, at, end - 1)):
                        return None
                    data[key].append(scalar(item, 1))
                    at = item.end()
            places[key] = Property(key_start, end)
        elif line[5]:
            if not takes_items or indent not in (None, line[4]):
                return None
            if indent is None:
                data[key], indent = [], line[4]
            data[key].append(scalar(line, 5))
            places[key] = Property(key_start, line.end(5))
        position = line.end()
    return block


def parse_fully(source: str) -> Block:
    """Parse any YAML mapping, with PyYAML."""
    import yaml

    if bad := yaml.reader.Reader.NON_PRINTABLE.search(source):
        raise InvalidYaml(f"it holds the control character U+{ord(bad[0]):04X}", bad.start())
    builder = _Builder(source)
    try:
        # Events, not `load`: its recursion in C crashes on deep nesting and hides duplicate keys.
        for event in yaml.parse(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        unclosed = (error.context or "").startswith("while scanning")
        mark = error.context_mark if unclosed else error.problem_mark
        raise InvalidYaml(error.problem or "it cannot be read", mark.index if mark else 0) from None
    return builder.block


class _OpenCollection:
    """A list or mapping whose end has not been read yet."""

    def __init__(self, value: Any, event: Any, values_before: int) -> None:
        self.value = value
        self.anchor: str | None = event.anchor
        self.flow = bool(event.flow_style)
        self.values_before = values_before
        self.key: str | None = None


class _Builder:
    """Builds a `Block` from PyYAML's events, within the limits on depth and size."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.block = Block({}, {}, [])
        self.stack: list[_OpenCollection] = []
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0
        self.prop, self.prop_start, self.end = "", 0, 0

    def take(self, event: Any) -> None:
        kind, start, end = type(event).__name__, event.start_mark.index, event.end_mark.index
        if kind in ("MappingStartEvent", "SequenceStartEvent"):
            if len(self.stack) >= MAX_DEPTH:
                raise InvalidYaml(f"it is nested more than {MAX_DEPTH} deep", start)
            value: Any = {} if kind == "MappingStartEvent" else []
            if not self.stack and value == {}:
                value = self.block.data
            self.stack.append(_OpenCollection(value, event, self.values))
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            closed = self.stack.pop()
            self.end = end if closed.flow else self.end
            if closed.anchor:
                self.anchors[closed.anchor] = closed.value, self.values - closed.values_before + 1
            self._add(closed.value, 1, start)
        elif kind == "AliasEvent":
            if event.anchor not in self.anchors:
                raise InvalidYaml(f"*{event.anchor} is an alias of nothing", start)
            self.end = end
            self._add(*self.anchors[event.anchor], start)
        elif kind == "ScalarEvent":
            self._scalar(event, start, end)
        elif kind == "DocumentStartEvent" and self.values:
            raise InvalidYaml("it holds more than one document", start)

    def _scalar(self, event: Any, start: int, end: int) -> None:
        written = self.source[start:end].rstrip(" \t\r\n")
        self.end = start + len(written)
        if event.anchor:
            self.anchors[event.anchor] = event.value, 1 + len(event.value) // 100
        top = self.stack[-1] if self.stack else None
        is_value = top is not None and (isinstance(top.value, list) or top.key is not None)
        if is_value and event.value.lstrip().startswith(("[", "![")):
            if event.style in ('"', "'"):
                inside = start + written.index(event.style) + 1, self.end - 1
            else:
                inside = start + max(written.find(event.value.strip()), 0), self.end
            self.block.bracketed.append(Bracketed(self.prop, event.value, *inside))
        self._add(event.value, 1, start)

    def _add(self, value: Any, size: int, start: int) -> None:
        self.values += size
        if self.values > MAX_VALUES:
            raise InvalidYaml(f"it expands to more than {MAX_VALUES:,} values", start)
        if not self.stack:
            if value is not self.block.data:
                raise InvalidYaml("it is not a set of `name: value` properties", 0)
            return
        top = self.stack[-1]
        if isinstance(top.value, list):
            top.value.append(value)
        elif top.key is None:
            # A template's `{{date}}` is a mapping used as a key, which Obsidian accepts.
            top.key = value if isinstance(value, str) else repr(value)[:100]
            if top.key in top.value:
                raise InvalidYaml(f"the key {top.key!r} appears twice", start)
            if len(self.stack) == 1:
                self.prop, self.prop_start = top.key, start
        else:
            top.value[top.key], top.key = value, None
            if len(self.stack) == 1:
                self.block.places[self.prop] = Property(self.prop_start, self.end)
