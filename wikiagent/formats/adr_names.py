"""Tells what the names of a file and of its folder say about it as a decision record."""

import re

_FOLDER = re.compile(
    r"(?i)(?:.*[-_. ])?(?:adrs?|madr|d[eé]cisi(?:ons?|ones)|decis[oõ]es|entscheidungen|decyzje)"
    r"(?:[-_ ]?(?:records?|logs?))?"
)
_TEMPLATE = r"(?:template|vorlage|plantilla|mod[eè]le|modelo|szablon|шаблон)"
_SERIAL = r"(?:[-_ ]?(?:0+|x{2,}|n{3,}))"
_NAMED_TEMPLATE = re.compile(
    rf"(?i)(?:(?:\w*[-_]?adr|madr|decision){_SERIAL}?|{_SERIAL}(?:[-_]adr)?)[-_ ]?{_TEMPLATE}"
    rf"(?:[-_]\w+)*|{_TEMPLATE}[-_]adr"
)
_TEXT = re.compile(r"(?i)(.*)\.(?:md|markdown|adoc|asciidoc|rst|org|txt)")


def is_adr_folder(name: str) -> bool:
    return _FOLDER.fullmatch(name) is not None


def is_adr_template(folder: str, name: str) -> bool:
    """Tell whether a file is the unfilled form that is kept among ADRs."""
    if not (text := _TEXT.fullmatch(name)):
        return False
    bare = is_adr_folder(folder) and re.fullmatch(rf"(?i)_?{_TEMPLATE}", text[1])
    return bool(bare or _NAMED_TEMPLATE.fullmatch(text[1]))
