"""Finds a document's parts by their headings, and from them its title, abstract and body."""

import re
from itertools import islice
from typing import NamedTuple

from wikiagent.formats.plain import first_paragraph, strip_markup
from wikiagent.text.lines import each_line

_NUMBER = r"(?:(?:\d+(?:\.\d+)*|[IVX]+)\.?\s+)?"
REFERENCES = re.compile(
    rf"(?i){_NUMBER}(?:(?:normative |notes and )?references(?: and \w+)?|bibliography|works cited"
    r"|literature cited|(?:список )?литератур[аы]|bibliografia|literatura|literaturverzeichnis"
    r"|références|referencias|参考文献):?"
)
ABSTRACT = re.compile(r"(?i)abstract|summary|tl;dr|аннотация|streszczenie|résumé|摘\s*要")
_BACK_MATTER = re.compile(
    rf"(?i){_NUMBER}(?:appendi|annex|acknowledg|copyright|(?:foot)?notes|external links|see also"
    r"|further reading|bundled ref|sources|informative|authors?\b|licen[cs]e|change)"
)
_UNDERLINE = re.compile(r"""([=\-~^"'`#*+_.:])\1{2,}\s*""")


class Part(NamedTuple):
    level: int
    title: str
    line: int
    text: str  # up to the next heading of any level


def markdown_parts(text: str) -> list[Part]:
    from wikiagent.markdown.sections import sections

    found = [section for section in sections(text) if section.level]
    ends = [section.start for section in found[1:]] + [len(text)]
    return [
        Part(s.level, strip_markup(s.title), s.line, text[s.body_start : end])
        for s, end in zip(found, ends, strict=False)
    ]


def underlined_parts(text: str) -> list[Part]:
    """Return the parts of reST, or of text in its style. Levels go by order of first use."""
    if not re.search(rf"(?m)^{_UNDERLINE.pattern}$", text):
        return []
    lines = ["", *text.split("\n")]
    styles: dict[tuple[str, bool], int] = {}
    found = []
    for number in range(1, len(lines) - 1):
        above, title, below = lines[number - 1 : number + 2]
        if _UNDERLINE.fullmatch(below) and title.strip() and not _UNDERLINE.fullmatch(title):
            overlined = above.rstrip() == below.rstrip()
            if overlined or not (above.strip() or title[0].isspace()):
                level = styles.setdefault((below[0], overlined), len(styles) + 1)
                found.append((level, strip_markup(title), number))
    ends = [line - 1 for _, _, line in found[1:]] + [len(lines)]
    return [
        Part(level, title, line, "\n".join(lines[line + 2 : end]))
        for (level, title, line), end in zip(found, ends, strict=False)
    ]


def abstract(parts: list[Part]) -> str:
    """Return the first paragraph of an abstract near the top, or ""."""
    for part in parts[:4]:
        if ABSTRACT.fullmatch(part.title.rstrip(":.")):
            paragraph = first_paragraph(part.text)
            return strip_markup(paragraph) if paragraph[:1].isalnum() else ""
    return ""


def body(parts: list[Part], start: int = 1) -> range:
    """Return the lines from `start` to a reference list that only back matter follows."""
    for index, part in enumerate(parts):
        if part.line > start and REFERENCES.fullmatch(part.title):
            later = (p for p in parts[index + 1 :] if p.level <= part.level)
            if all(_BACK_MATTER.match(p.title) or REFERENCES.fullmatch(p.title) for p in later):
                return range(start, part.line)
            break
    return range(start, start)


def references_line(text: str) -> int:
    """Return the line where a paper's reference list starts, or 1.

    An early mention is passed over, since a table of contents names the list too.
    """
    lines = text.replace("R EFERENCES", "REFERENCES").split("\n")
    # Another column may stand beside it.
    firsts = (line.strip("\f# ").partition("     ")[0] for line in lines)
    found = [n for n, first in enumerate(firsts, 1) if REFERENCES.fullmatch(first)]
    return found[-1] if found and found[-1] > len(lines) / 20 else 1


def title(parts: list[Part], text: str, start: int = 1) -> str:
    """Return the heading that the whole note stands under, or "" if it only opens a section."""
    if not parts:
        return ""
    first = parts[0]
    before = list(islice(each_line(text), start - 1, first.line - 1))
    opens = not any(line.strip()[:1].isalnum() for line in before)
    alone = all(part.level > first.level for part in parts[1:])
    if first.level == 1:
        return first.title if opens or (alone and len(before) < 20) else ""
    return first.title if opens and alone else ""


def opening_line(text: str) -> str:
    """Return the first line, if it stands apart and reads as a title, not a sentence."""
    first, _, rest = text[:5000].strip().partition("\n")
    first = first.strip()
    if first.startswith("# "):
        return strip_markup(first[2:])
    apart = bool(rest) and not rest.partition("\n")[0].strip()
    fits = len(first) <= 100 and first[:1].isalnum() and first[-1] not in ".,;:!。"
    return first if apart and fits else ""
