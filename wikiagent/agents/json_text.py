"""Edits JSON as text, so that its comments and its layout stay."""

import json
import re
from typing import Any

_STRING = r'("(?:\\.|[^"\\])*+")'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[]}}])")
_GAP = re.compile(r"[\s,:]*")


def blanked(text: str) -> str:
    """Return plain JSON of the same length: comments and trailing commas become spaces."""
    return _blank(_LAST_COMMA, _blank(_COMMENT, text))


def edit(text: str, value: dict[str, Any]) -> str:
    """Return the text of a JSON object, changed so that it holds `value`."""
    if not _blank(_COMMENT, text).strip():
        text = f"{text.rstrip()}\n{{}}\n".lstrip()
    editor = _JsonEditor(text)
    start = editor.skip(0)
    old, end = editor.read(start)
    return text[:start] + editor.rewrite(start, end, old, value, 0) + text[end:]


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


class _JsonEditor:
    def __init__(self, text: str) -> None:
        self._text, self._plain = text, blanked(text)
        indent = re.search(r'(?m)^[ \t]+(?=")', text)
        self._indent = indent[0] if indent else "  "

    def skip(self, at: int) -> int:
        """Return where the next name, value or closing bracket is."""
        gap = _GAP.match(self._plain, at)
        return gap.end() if gap else at

    def read(self, at: int) -> tuple[Any, int]:
        return json.JSONDecoder().raw_decode(self._plain, at)

    def rewrite(self, start: int, end: int, old: Any, new: Any, depth: int) -> str:
        """Return the text for `new`, in place of the value `old` that lies between two offsets."""
        if old == new:
            return self._text[start:end]
        if type(old) is not type(new) or not isinstance(new, dict | list):
            return self._dump(new, depth)
        waiting = list(new)
        # Each member with what leads up to it, and the comments of members that are gone.
        members, orphaned, at = [], "", start + 1
        while (begin := self.skip(at)) < end - 1:
            lead, value_start = self._without_comma(at, begin), begin
            if isinstance(new, dict):
                name, name_end = self.read(begin)
                value_start = self.skip(name_end)
            was, at = self.read(value_start)
            if isinstance(new, dict):
                stays, now = name in new, new.get(name)
                waiting = [other for other in waiting if other != name]
            else:
                stays = bool(waiting) and (
                    was == waiting[0] or (was not in waiting and waiting[0] not in old)
                )
                now = waiting.pop(0) if stays else None
            if stays:
                value = self.rewrite(value_start, at, was, now, depth + 1)
                members.append(_joined(orphaned, lead) + self._text[begin:value_start] + value)
                orphaned = ""
            elif lead.strip():
                orphaned = _joined(orphaned, lead)
        tail, line = _joined(orphaned, self._without_comma(at, end - 1)), self._line(depth + 1)
        for each in waiting:
            label = f"{self._dump(each, 0)}: " if isinstance(new, dict) else ""
            value = self._dump(new[each] if label else each, depth + 1)
            members.append(tail.rstrip() + line + label + value)
            tail = self._line(depth)
        return self._text[start] + ",".join(members) + tail + self._text[end - 1]

    def _without_comma(self, start: int, end: int) -> str:
        between = self._text[start:end]
        comma = _blank(_COMMENT, between).find(",")
        return between if comma < 0 else between[:comma] + between[comma + 1 :]

    def _line(self, depth: int) -> str:
        return "\n" + self._indent * depth

    def _dump(self, value: Any, depth: int) -> str:
        text = json.dumps(value, indent=self._indent, ensure_ascii=False)
        return text.replace("\n", self._line(depth))


def _joined(comments: str, following: str) -> str:
    """Join two gaps, with no empty line between them and no comment left open."""
    return (comments.rstrip() if re.match(r"\r?\n", following) else comments) + following
