"""Works out a vault's conventions from its pages: property names, types, folders and file names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from wikiagent.vault.names import stem
from wikiagent.vault.settings import CLAIM_TYPES, SYNONYMS, TYPES

Metas = Mapping[str, Mapping[str, Any]]
"""Each page's frontmatter, by its path inside the pages folder."""

_RARER_NAMES = {
    "type": ("kind", "page_type"),
    "created": ("date created", "date-created", "creation_date"),
    "updated": ("modified", "date_modified", "date modified", "last_modified", "last-updated"),
}
_OTHER_WORDS = {
    "source": ("source-summary", "source-summaries", "summary", "summaries", "source-note"),
    "analysis": ("synthesis", "syntheses", "query", "queries"),
}
# Claims and personal pages are told apart, and kept out of exports, by a folder of their own.
_APART = (*CLAIM_TYPES, "personal")
_PREFIX = re.compile(r"[A-Za-z]{1,12}(?: - |[-_ ])")
_FEWEST_PREFIXED = 3
_OURS = {
    word: type
    for type, folder in TYPES.items()
    if type not in CLAIM_TYPES
    for word in (type, folder, *_OTHER_WORDS.get(type, ()))
}


class Types(NamedTuple):
    folders: dict[str, str]
    """Only those that differ from ours, and the vault's own types."""
    words: dict[str, str]
    prefixes: dict[str, str]
    """What the names of nearly all pages of a type start with, as `source-` may."""


def property_names(metas: Metas) -> dict[str, str]:
    """The vault's name for each of our properties that it calls something else."""
    used = Counter(key for meta in metas.values() for key in meta)
    described = sum(1 for meta in metas.values() if meta)
    names = {}
    for ours, others in SYNONYMS.items():
        options = [*others, *_RARER_NAMES.get(ours, ())]
        if ours == "type":
            options = [key for key in options if _holds_types(metas, key)]
        best = max([ours, *options], key=used.__getitem__)
        if best != ours and used[best] * 5 >= described:
            names[ours] = best
    return names


def types(metas: Metas, key: str) -> Types:
    """Work out each type's word, folder and prefix. `key` is the property that holds the type."""
    written = {p: w.strip() for p, m in metas.items() if isinstance(w := m.get(key), str)}
    spellings = Counter(word for word in written.values() if re.fullmatch(r"\w[\w -]{0,40}", word))
    words: dict[str, str] = {}
    for word, count in sorted(spellings.items(), key=lambda item: (-item[1], item[0])):
        ours = _OURS.get(_plain(word))
        if ours and ours not in words:
            words[ours] = word
        elif not ours and count > 1 and word.lower() not in TYPES:
            words.setdefault(word.lower(), word)

    type_of = {word.lower(): type for type, word in words.items()}
    homes: dict[str, Counter[str]] = defaultdict(Counter)
    starts: dict[str, Counter[str]] = defaultdict(Counter)
    for path, word in written.items():
        homes[type_of.get(word.lower(), "")][_top(path)] += 1
        start = _PREFIX.match(stem(path))
        starts[type_of.get(word.lower(), "")][start[0] if start else ""] += 1
    sizes = Counter(map(_top, metas))
    folders = {}
    for type in dict.fromkeys([*TYPES, *words]):
        home, count = (homes[type].most_common(1) or [("", 0)])[0]
        # A folder types the untyped pages in it, so it must be mostly of this type.
        if count and type not in _APART and (not home or count * 2 > sizes[home]):
            folders[type] = home
        else:
            folders[type] = _folder_for(type, sizes)
    return Types(
        {type: folder for type, folder in folders.items() if TYPES.get(type) != folder},
        {type: word for type, word in words.items() if type != word},
        {type: prefix for type in words if (prefix := _prefix(type, starts[type]))},
    )


def naming(paths: Iterable[str]) -> str:
    """Tell whether files are named as `slug` or as `title`.

    A name of one lower-case word, or in a script with no case, speaks for neither.
    """
    names = [stem(path) for path in paths]
    titles = sum(" " in name or (name != name.lower() and "-" not in name) for name in names)
    slugs = sum(" " not in name and bool(re.search(r"[^\W\d]-|-[^\W\d]", name)) for name in names)
    lower = all(name == name.lower() and " " not in name for name in names)
    cased = any(name != name.upper() for name in names)
    return "slug" if slugs > titles or (lower and cased) else "title"


def _prefix(type: str, starts: Counter[str]) -> str:
    """Return the prefix that nearly all file names of a type have, or "".

    Only one that abbreviates the type: pages may share a first word by their subject.
    """
    for start, count in starts.most_common(1):
        letters = re.sub(r"[\W_]", "", start.lower())
        abbreviates = letters and re.match(".*".join(letters), type)
        if abbreviates and count >= _FEWEST_PREFIXED and count * 10 >= starts.total() * 9:
            return start
    return ""


def _folder_for(type: str, sizes: Counter[str]) -> str:
    """Where a type goes that no page's frontmatter places."""
    folders = [folder for folder in sorted(sizes) if folder]
    for folder in folders:
        if _OURS.get(_plain(folder), _plain(folder).removesuffix("s")) == type:
            return folder
    flat = sizes[""] * 3 > sizes.total() * 2
    if type not in TYPES or (flat and type not in _APART):
        return ""
    name = TYPES[type]
    # Pages in the claims folder are read as records, so a folder of the user's will not do.
    if name in map(str.lower, folders):
        name = f"wiki-{name}"
    capitals = sum(folder[0].isupper() for folder in folders) * 2 > len(folders)
    return name.capitalize() if capitals else name


def _holds_types(metas: Metas, key: str) -> bool:
    """Tell whether a property mostly holds page types. A `category` is as often a subject."""
    values = [value for meta in metas.values() if isinstance(value := meta.get(key), str)]
    return sum(_plain(value) in _OURS for value in values) * 2 >= len(values)


def _plain(word: str) -> str:
    """Normalise a folder or type name: `01 Sources` to `sources`, `a_b` to `a-b`."""
    return re.sub(r"[ _]", "-", re.sub(r"^[\d_. -]+", "", word.strip().lower()))


def _top(path: str) -> str:
    folder = path.partition("/")[0] if "/" in path else ""
    # wiki.toml cannot hold such a folder.
    return "" if re.search(r"[:\\\x00-\x1f]", folder) else folder
