"""Tells what the names of a file and of its folder say about it as a decision record."""

import re
from pathlib import PurePosixPath

# `7`, `ADR-007`, or with a project's and a team's letters: `ACME-ADR-Ops-0007`.
NUMBER = re.compile(
    r"(?i)\W*(?:(?:[a-z]{1,12}[-_]){0,2}M?ADR[ _#:-]*(?:[a-z]{1,12}-)?)?(\d{1,6})(?!\d|-\d\d-\d\d)"
)
_SAYS_ADR = re.compile(r"(?i)(?<![a-z])M?ADR(?![a-z])")
_FOLDER = re.compile(
    r"(?i)(?:.*[-_. ])?(?:adrs?|madr|d[eé]cisi(?:ons?|ones)|decis[oõ]es|entscheidungen|decyzje)"
    r"(?:[-_ ]?(?:records?|logs?))?"
)
_TEMPLATE = r"(?:template|vorlage|plantilla|mod[eè]le|modelo|szablon|шаблон)"
_SERIAL = r"(?:[-_ ]?(?:0+|x{2,}|n{3,}))"
_NAMED_TEMPLATE = re.compile(
    rf"(?i)(?:(?:\w*[-_]?adr|decision){_SERIAL}?|{_SERIAL}(?:[-_]adr)?)[-_ ]?{_TEMPLATE}"
    rf"(?:[-_]\w+)*|{_TEMPLATE}[-_]adr"
)
_TEXT = re.compile(r"(?i)(.*)\.(?:md|markdown|adoc|asciidoc|rst|org|txt)")


def is_adr_folder(name: str) -> bool:
    return _FOLDER.fullmatch(name) is not None


def record_path(name: str) -> PurePosixPath:
    """Return a record's path. One that is a folder with an index in it goes by the folder."""
    path = PurePosixPath(name)
    is_index = path.stem.lower() in ("index", "_index", "readme") and path.parent.name
    return (
        path.parent.with_name(path.parent.name + path.suffix)
        if is_index and path.parent.name != ".."
        else path
    )


def is_adr_template(folder: str, name: str) -> bool:
    """Tell whether a file is the unfilled form that is kept among ADRs."""
    if not (text := _TEXT.fullmatch(name)):
        return False
    bare = is_adr_folder(folder) and re.fullmatch(rf"(?i)_?{_TEMPLATE}", text[1])
    return bool(bare or _NAMED_TEMPLATE.fullmatch(text[1]))


def number_in(text: str) -> int | None:
    """Return the number that a name, a title or a reference opens with. A date is none."""
    found = NUMBER.match(text)
    return int(found[1]) if found else None


def number_in_name(stem: str) -> int | None:
    """Like `number_in`, but after any short prefix too, as in `ops-dr-007-queues`."""
    prefixed = re.match(r"(?:[^\W\d_]{1,10}[-_]){1,3}(0\d{1,5})(?![\d.])", stem)
    return int(prefixed[1]) if prefixed and number_in(stem) is None else number_in(stem)


def is_named_as_adr(name: str, title: str = "") -> bool:
    """Tell whether a file is numbered or dated, and has "ADR" in its name, title or folder."""
    path = record_path(name)
    if any(NUMBER.match(each) and _SAYS_ADR.search(each[:40]) for each in (path.stem, title)):
        return True
    counted = number_in_name(path.stem) is not None or number_in(title) is not None
    return is_adr_folder(path.parent.name) and (counted or path.stem[:4].isdecimal())
