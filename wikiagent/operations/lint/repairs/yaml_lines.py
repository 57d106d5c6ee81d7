"""Mends the common kinds of invalid YAML, a line at a time. No word of it is lost."""

import re

from wikiagent.markdown import frontmatter, yaml_block
from wikiagent.markdown.links import WIKILINK

_ENTRY = re.compile(r"( *(?:[\w][\w .-]*?: +|- +))(\S.*)")
_KEY = re.compile(r"([\w][\w .-]*?):(?: |$)")
_TIGHT_ITEM = re.compile(r"( +)-(?=[^\W\d]|[\"'])")
_LINK_LIST = re.compile(r"\[?(?:\[\[[^\[\]]+\]\],? *)+\]?")
_MOST_FAULTS = 200


def mend_frontmatter(text: str) -> tuple[str, list[tuple[int, str]]] | None:
    """Return the page with valid frontmatter, and each changed line with why. None if unsure."""
    start, end, _ = frontmatter.bounds(text) or (0, 0, 0)
    lines, notes = text[start:end].split("\n")[:-1], []
    if end - start > 100_000:
        return None
    for _ in range(_MOST_FAULTS):
        source = "".join(f"{line}\n" for line in lines)
        try:
            yaml_block.parse(source)
        except yaml_block.InvalidYaml as error:
            at = min(source.count("\n", 0, error.offset), len(lines) - 1)
            twice = error.problem.endswith("appears twice")
            # The parser may notice a fault only on the line after it.
            note = (
                _join_repeated_key(lines, at)
                if twice
                else _mend_line(lines, at) or _mend_line(lines, at - 1)
            )
            if not note:
                return None
            notes.append(note)
        else:
            return text[:start] + source + text[end:], notes
    return None


def _mend_line(lines: list[str], at: int) -> tuple[int, str] | None:
    """Mend one of the lines in place. Return its number in the page and what was done, or None."""
    if at < 0:
        return None
    line = lines[at].rstrip()
    ending = lines[at][len(line) :]
    if line.startswith("\t"):
        lines[:] = [re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), each) for each in lines]
        return at + 2, "Indented with spaces, not tabs"
    if (item := _TIGHT_ITEM.match(line)) and at and lines[at - 1].startswith(f"{item[1]}- "):
        new, why = f"{item[0]} {line[item.end() :]}", "Put a space after a list item's dash"
    elif (entry := _ENTRY.fullmatch(line)) and not _parses(line) and (value := _quote(entry[2])):
        new, why = entry[1] + value, "Quoted a value"
    else:
        return None
    lines[at] = new + ending
    return at + 2, why


def _quote(value: str) -> str | None:
    """Return a value as valid YAML, or None if it is not clearly a text or a list of links."""
    if _LINK_LIST.fullmatch(value):
        links = [frontmatter.scalar(link[0]) for link in WIKILINK.finditer(value)]
        return f"[{', '.join(links)}]"
    quote = value[0]
    if quote in "\"'" and value.count(quote) == 1:
        return None  # It may go on over the next lines.
    if quote in "[{" and (value[-1] in "]}," or not re.search(r"[\]}]", value)):
        return None  # A broken list is not a text.
    if quote in "\"'" and value[-1] == quote:
        # In `"A" or "B"` the outer quotes are part of the text. In `"The "A" team"` they are not.
        inner = value[1:-1]
        if quote == "'" or not re.match(r'[^"]*[^\s"(\\]"(?:[\s,:;]).*"', inner):
            value = inner.replace('\\"', '"') if quote == '"' else inner.replace("''", "'")
    return frontmatter.scalar(value)


def _join_repeated_key(lines: list[str], at: int) -> tuple[int, str] | None:
    """Drop a repeated key that adds nothing, or join two lists. Two values need a person."""
    key = _KEY.match(lines[at].rstrip())
    first = next((n for n in range(at) if key and lines[n].startswith(f"{key[1]}:")), None)
    if key is None or first is None:
        return None
    spans = [slice(start, _entry_end(lines, start)) for start in (first, at)]
    texts = ["---\n" + "\n".join(lines[span]) + "\n---\n" for span in spans]
    old, new = (frontmatter.read(text).data.get(key[1]) for text in texts)
    if new is None or re.search(r"\s#", texts[1]):
        return None
    if new in (old, "", []):
        del lines[spans[1]]
    elif old in ("", []) and not re.search(r"\s#", texts[0]):
        del lines[spans[0]]
    elif all(isinstance(v, list) and all(isinstance(x, str) for x in v) for v in (old, new)):
        joined = [*(old or ()), *(item for item in new if item not in (old or ()))]
        source = texts[0].replace("---\n", "---\r\n", 1) if "\r" in texts[0] else texts[0]
        del lines[spans[1]]
        lines[spans[0]] = frontmatter.patch(source, {key[1]: joined}).split("\n")[1:-2]
    else:
        return None
    return at + 2, f"Kept one '{key[1]}' of two"


def _entry_end(lines: list[str], start: int) -> int:
    later = range(start + 1, len(lines))
    return next((n for n in later if not lines[n].startswith((" ", "- "))), len(lines))


def _parses(line: str) -> bool:
    bare = line.lstrip()
    return not frontmatter.read(f"---\n{'a:' if bare[0] == '-' else ''}\n{bare}\n---\n").error
