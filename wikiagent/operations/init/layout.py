"""Finds the pages, the raw folder, the index and the log of a folder that is not a vault yet."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.text.encoding import decode
from wikiagent.vault import disk
from wikiagent.vault.layout import HANDOFFS, SCHEMA_FILES

_RAW = re.compile(r"_?raw([-_ ](sources|files|notes))?", re.IGNORECASE)
_PROJECT_FILE = re.compile(
    r"(readme|changelog|changes|contributing|licen[cs]e|security|code_of_conduct)[^/]*",
    re.IGNORECASE,
)
_DATED = re.compile(r"\W{0,8}\d{4}-\d\d-\d\d")
_NOUNS = {"pages": "pages folder", "raw": "raw folder", "index": "index", "log": "log"}
# A file this short is an index or a log that was only just begun.
_STUB_LINES = 3
# Any folder but `wiki/` counts as the pages folder only with this share of the notes.
_MOST = 0.75


def find_layout(root: Path, chosen: Mapping[str, str]) -> dict[str, str]:
    """The `[layout]` settings that the files imply. What is in `chosen` is taken as it is."""
    files = sorted(disk.walk(root))
    raws = [chosen["raw"]] if "raw" in chosen else _raw_folders(files)
    others = (*(f"{raw}/" for raw in raws), f"{HANDOFFS}/", "node_modules/")
    notes = [
        path
        for path in files
        if path.lower().endswith(".md")
        and not (path.startswith(others) or path in SCHEMA_FILES or _PROJECT_FILE.fullmatch(path))
    ]
    pages = chosen["pages"] if "pages" in chosen else _pages(root, notes)
    if not raws and pages and any(path.startswith("sources/") for path in files):
        raws = ["sources"]
    found = {"pages": pages, "raw": chosen.get("raw", _only("raw", raws) or "raw")}
    for key, is_one in (("index", _is_index), ("log", _is_log)):
        paths = [path for path in notes if _is_named(path, key, pages)]
        texts = {path: lines for path in paths if is_one(lines := _lines(root, path))}
        filled = [path for path, lines in texts.items() if len(lines) > 1]
        if path := chosen.get(key) or _only(key, filled or list(texts)[-1:]):
            found[key] = path
    return found


def _only(key: str, options: Sequence[str]) -> str | None:
    """Return the single option, or None if there is none. Several are an error."""
    if len(options) > 1:
        options = [option or "." for option in options[:6]]
        raise WikiError(
            "ambiguous-layout",
            f"The {_NOUNS[key]} could be {' or '.join(map(repr, options))}. Choose one, as in "
            f'`wiki init --{key} "{options[0]}"`; it becomes layout.{key} in wiki.toml.',
        )
    return options[0] if options else None


def _raw_folders(files: Sequence[str]) -> list[str]:
    """Return the raw folders at the top, or else those one level down."""
    for depth in (1, 2):
        split = (path.split("/", depth) for path in files)
        folders = {"/".join(parts[:depth]) for parts in split if len(parts) > depth}
        found = sorted(f for f in folders if _RAW.fullmatch(posixpath.basename(f)))
        # A project's `data/raw` is no store of sources.
        if found := [f for f in found if depth == 1 or f.lower().startswith("wiki/")]:
            return found
    return []


def _pages(root: Path, notes: Sequence[str]) -> str:
    """Return the folder that holds the pages, or "" for the vault's top."""
    if not notes:
        return "wiki"
    held = Counter(
        "/".join(parts[:depth])
        for parts in (note.split("/") for note in notes)
        for depth in range(1, min(len(parts), 3))
    )
    lower = {note.lower() for note in notes}

    def has_index_and_log(folder: str) -> bool:
        return all(posixpath.join(folder.lower(), name) in lower for name in ("index.md", "log.md"))

    likely = [
        folder
        for folder in sorted(held)
        if posixpath.basename(folder).lower() == "wiki"
        or ("/" not in folder and has_index_and_log(folder))
        or (root / folder / ".obsidian").is_dir()
    ]
    # A project's own index and log inside the wiki make no second wiki.
    likely = [f for f in likely if not any(f.startswith(f"{other}/") for other in likely)]
    if "wiki" not in likely and sum(held[folder] for folder in likely) < len(notes) * _MOST:
        return ""
    if "wiki" not in likely and has_index_and_log(""):
        likely.append("")
    return _only("pages", likely) or ""


def _is_named(path: str, name: str, pages: str) -> bool:
    folder, file = posixpath.split(path)
    places = ("", pages, posixpath.join(pages, "meta"), posixpath.join(pages, "_meta"))
    return folder in places and file.lower() in (f"{name}.md", f"_{name}.md")


def _lines(root: Path, path: str) -> list[str]:
    """Return the lines of a file's body that are not blank."""
    try:
        text = decode(disk.read(root, path) or b"")
    except WikiError as error:
        cause = error.message if path in error.message else f"{path} cannot be read: {error}."
        raise WikiError(error.code, f"{cause} Mend it, or name another with a flag.") from None
    body = text[(frontmatter.bounds(text) or (0, 0, 0))[2] :]
    return [line for line in body.split("\n") if line.strip()]


def _is_index(lines: Sequence[str]) -> bool:
    """Tell an index, which is headings and lists of links, from a page about indexes."""
    prose = [line for line in lines if not re.match(r"\s*([#|<]|([-*+] |\d+\. ).*\[|\[\[)", line)]
    return len(prose) < _STUB_LINES or len(prose) * 2 < len(lines)


def _is_log(lines: Sequence[str]) -> bool:
    """Tell a log, which has dated entries, from a page about logarithms."""
    return len(lines) <= _STUB_LINES or any(map(_DATED.match, lines))
