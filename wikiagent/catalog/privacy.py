"""The one rule for what is private. `parse` stores its result, and callers read it from `Page`."""

import re
from collections.abc import Iterator
from typing import Literal

from wikiagent.markdown import frontmatter
from wikiagent.markdown.frontmatter import Frontmatter, strings
from wikiagent.vault.settings import Settings

Privacy = Literal["", "unpublished", "private"]
"""What a header asks for: nothing, `publish: false`, or `private: true`, which outranks it."""

_NO = frozenset(("false", "no", "n", "off", "0", "never", "null"))
_YES = frozenset(("true", "yes", "on", "1"))
_CHARS_BELOW_FRONTMATTER = 4096

# Few pages need these patterns, so they are compiled when first used.
_MARK = (
    r"""(?i)[-+\s\ufeff\u200b"'“”‘’*:{]*(private|publish)[\s"'“”‘’*]*"""
    r"(?:[:=：]+(.*)|\s(\w+)\s*$)"
)
_DELIMITER = r"(?:--|\+\+|[—–])\s*$"
_RULE = r"[\s\ufeff\u200b]*(?:-{2,}|\+{2,}|[—–]-?)\s*"
_STRAY = r"""(?im)^[ \t]*["']?(?:{})["']?[ \t]*[:=](.*(?:\n[ \t]*- .*)*)"""
_NOT_PROSE = (
    r"""\s*$|[#\s\ufeff]|<!--|<%|%%|[<=>]{7}"""  # a blank, heading, comment or conflict marker
    r"""|["':]?[\w-]+["']?\s*[:=]|[\w -]+: \S|- """  # a property, or an item of one
)


def requested_privacy(
    text: str, front: Frontmatter | None = None, header_lines: int = 0
) -> Privacy:
    """Return the privacy that the header of `text` asks for, however it is spelt or damaged.

    `front` is the frontmatter, if it has been read already. `header_lines` is the length of a
    header in another syntax, such as an email's.
    """
    front = front or frontmatter.read(text)
    top = text[: front.body_start + _CHARS_BELOW_FRONTMATTER]
    if not header_lines and not _mentions(top, ("private", "publish")):
        return ""
    asked = {_asks(key, " ".join(strings(value))) for key, value in front.data.items()}
    # Valid YAML is read by line too, since a repeated or indented key is lost in parsing.
    for line in top[: front.body_start].splitlines():
        asked.add(_line_asks(line, in_invalid_yaml=bool(front.error)))
    asked.update(map(_line_asks, text.split("\n", header_lines)[:header_lines]))
    asked.update(map(_line_asks, _lines_before_prose(top[front.body_start :], front.present)))
    if "private" in asked:
        return "private"
    return "unpublished" if "unpublished" in asked else ""


def page_privacy(settings: Settings, text: str, front: Frontmatter) -> Privacy:
    """Like `requested_privacy`, in a vault that may have its own name for the property."""
    value = front.data.get(settings.property_in(front.data, "private"))
    return _asks("private", " ".join(strings(value))) or requested_privacy(text, front)


def header_values(text: str, front: Frontmatter, *names: str) -> list[str]:
    """Return what the header gives a property that can restrict, however it is spelt or damaged."""
    keys = (key for key in front.data if key.strip().lower() in names)
    values = [value for key in keys for value in strings(front.data[key])]
    below = text[front.body_start : front.body_start + _CHARS_BELOW_FRONTMATTER]
    has_rule = "—" in below or "--" in below or "++" in below
    if not (has_rule and _mentions(below, names)):
        return values
    lines = list(_lines_before_prose(below, front.present))
    rules = [n for n, line in enumerate(lines) if re.fullmatch(_RULE, line)]
    # "Scope: all teams" is an ordinary first line, unless it is in what was a block of properties.
    first, last = (rules[0], rules[-1]) if rules[1:] else (0, len(lines) if rules == [0] else 0)
    if len(rules) == 1 and not front.present and not lines[0].startswith("#"):
        last = last or rules[0]
    stray = re.finditer(_STRAY.format("|".join(names)), "\n".join(lines[first:last]))
    items = (item for found in stray for item in re.split(r"\n\s*- |,", found[1]))
    return values + [value for item in items if (value := item.strip(" \"'[]"))]


def is_personal(settings: Settings, path: str, type: str) -> bool:
    """Return whether a page is personal, by its type or by its folder."""
    folder = settings.folder("personal").casefold() + "/"
    return type == "personal" or path.casefold().startswith(folder)


def _mentions(text: str, words: tuple[str, ...]) -> bool:
    """Return whether the text has one of these ASCII words, in any case."""
    # Most pages stop here, and bytes change their case ten times as fast as text does.
    small = text.encode("ascii", "replace").lower()
    return any(word.encode() in small for word in words)


def _asks(key: str, value: str) -> Privacy:
    """Return what one property asks for. `private` counts with any value but a plain no."""
    key, words = key.strip().lower(), _words(value)
    if key == "private" and value.strip() and " ".join(words) not in _NO:
        return "private"
    if key == "publish" and words and words[0] in _NO:
        return "unpublished"
    return ""


def _line_asks(line: str, *, in_invalid_yaml: bool = False) -> Privacy:
    """Return what a line asks for, if it looks like one of the two properties."""
    mark = re.match(_MARK, line)
    if not mark:
        return ""
    key, after_colon, without_colon = mark.groups()
    if without_colon:  # "private true" lost its colon, but "Private equity" never had one
        return _asks(key, without_colon) if without_colon.lower() in _YES | _NO else ""
    words = _words(after_colon.partition(" #")[0])
    if in_invalid_yaml:
        return _asks(key, " ".join(words) or "unknown")
    is_sentence = len(words) > 1 and words[0] not in _YES | {"false"}
    return "" if is_sentence else _asks(key, "".join(words[:1]))


def _lines_before_prose(body: str, below_frontmatter: bool) -> Iterator[str]:
    """Yield the opening lines that may be a header which no parser would take for one.

    Examples are TOML, a second block, a block below a title, and one that lacks a delimiter.
    """
    lines = body.strip().splitlines()
    in_block = False
    for number, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            # Code is an example, unless the file opens with it, as when pasted from a chat.
            if number or below_frontmatter:
                return
        elif re.search(_DELIMITER, line):
            in_block = not in_block
        elif not (in_block or re.match(_NOT_PROSE, line) or re.match(_MARK, line)):
            following = next(filter(str.strip, lines[number + 1 :]), "")
            if below_frontmatter or not re.search(_DELIMITER, following):
                return
        yield line


def _words(value: str) -> list[str]:
    return re.findall(r"\w+", value.lower())
