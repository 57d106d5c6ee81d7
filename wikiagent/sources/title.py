"""Gives a source a title that tells it apart, where its own is a bare version, day or `README`."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from wikiagent.text.dates import find_dates, month_number
from wikiagent.text.stopwords import STOP_WORDS

_VERSION = re.compile(r"(?i)(?:v|version |release )?(\d+(?:\.\d+)+\S*)")
_ROLE = re.compile(r"(?i)readme|index|change ?log|contributing|untitled|release notes")
_NO_NAME = re.compile(
    r"(?i)[\W\d]*|_?(?:docs?|posts|src|sources?|raw|inbox|tmp|downloads|version|release)"
)
_OPENING = 3000


def telling_title(title: str, text: str, origin: str, languages: Sequence[str]) -> str:
    """Return the title, with what it is a version, a day or the README of, if that is known."""
    path = PurePosixPath(origin.replace("\\", "/"))
    folder = next((name for name in path.parts[-2:-4:-1] if not _NO_NAME.fullmatch(name)), "")
    if version := _VERSION.fullmatch(title):
        before = rf"([^\W\d_][\w.+]*)[ -]v?{re.escape(version[1])}(?!\.?\d)"
        words = (w for each in (text[:_OPENING], path.stem) for w in re.findall(before, each))
        named = (w for w in words if w.lower() not in STOP_WORDS and not _NO_NAME.fullmatch(w))
        return f"{next(named, folder)} {title}".strip()
    if _ROLE.fullmatch(title):
        return f"{folder} {title}".strip()
    if month_number(title, tuple(languages)) and not _NO_NAME.fullmatch(path.stem):
        return title if path.stem.lower() == title.lower() else path.stem
    dates = find_dates(title, languages) if len(title) < 30 else []
    if len(dates) == 1 and not (title[: dates[0].start] + title[dates[0].end :]).strip():
        year = re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", "/".join(path.parts[-3:]))
        day = f"{title}, {year[0]}" if year and not dates[0].year else title
        return f"{folder[:1].upper()}{folder[1:]}, {day}" if folder else day
    return title


def telling_part(title: str, origin: str) -> str:
    """Return what a file's name, or else its folder's, says beyond its title."""
    path = PurePosixPath(origin.replace("\\", "/"))
    repeated = "(?i)" + r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", title)))
    parts = (name for name in (path.stem, path.parent.name) if not _ROLE.fullmatch(name))
    return next(filter(None, (re.sub(repeated, "", name).strip(" -_.") for name in parts)), "")
