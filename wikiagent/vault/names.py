"""File names that keep their script and are legal on Windows and in a wikilink.

Letter case is folded in several ways, because each must agree with something else:

- `folded`: with file systems. Use it for paths, and wherever only case should not count.
- `loose`, here: with how people type a page's name. The catalog stores it.
- `text.words.fold`: with the search index. `text.names.name_key` builds on it.
- `markdown.resolve`: with Obsidian, which only lowers, so `ß` is not `ss` in a link.
- `claims.keys`: with the seals and tokens that vaults have stored.
"""

import re
import unicodedata

from wikiagent.paths import folded as folded

MAX_NAME_BYTES = 120

# Every command imports this module, so what only a write needs is compiled at first use.
_ILLEGAL = r'[#|^:%\[\]*"\\/<>?`$]'
_DEVICE = r"(?i)(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(?= *(\.|$))"
_SEPARATORS = re.compile(r"[\s\-_–—:/,;.'’\"“”«»()\[\]!?]+")
_UNLINKABLE = r"#|\||\^|`|\n|\\|\[\[|\](?:\]|(?:\.md)?$)|/[. ]| (?:\.md)?$"


def legal_name(title: str, naming: str = "title") -> str:
    """A file name, without its extension, for `title`."""
    name = unicodedata.normalize("NFC", title)
    name = re.sub(r"(?<=[A-Za-z])#", " sharp ", name)
    name = re.sub(r":\s+", " - ", name)
    name = re.sub(r"(?<=\w)[/:](?=\w)", "-", name)
    name = re.sub(_ILLEGAL, " ", name)
    # The joiners are not printable, yet Persian words and many emoji need them.
    name = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in name)
    name = " ".join(name.split())
    if naming == "slug":
        name = _SEPARATORS.sub("-", name.lower())
    if len(name.encode()) > MAX_NAME_BYTES:
        name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
        name = re.sub(r"[ -][^ -]{0,20}$", "", name)
    # `[[README.md]]` would not reach `README.md.md` reliably.
    name = re.sub(r"(?i)\.(md)$", r" \1", name.strip(" .-")) or "Untitled"
    return re.sub(_DEVICE, r"\1_", name) if re.match(_DEVICE, name) else name


def stem(path: str) -> str:
    """The name that Obsidian shows: no folder, and no `.md`."""
    name = path.rpartition("/")[2]
    return name[:-3] if name[-3:].lower() == ".md" else name


def loose(name: str) -> str:
    """Return a name without its case, spacing and punctuation. `C++` is still not `C`."""
    if name.isascii():
        return b" ".join(name.encode().translate(_LOOSE_ASCII).split()).decode()
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFKC", name).casefold()).strip()


def wikilink(target: str, label: str = "", anchor: str = "") -> str:
    """`[[target#anchor|label]]`. The label may be any text; it cannot end the link."""
    label = " ".join(label.translate(_LABEL).split())
    inner = f"{target}#{anchor}" if anchor else target
    return f"[[{inner}|{label}]]" if label and label != inner else f"[[{inner}]]"


def linkable(path: str) -> bool:
    """Whether a link can name this file at all."""
    return not re.search(_UNLINKABLE, f"/{path}")


_LOOSE_ASCII = bytes(
    32 if c in b"\x1c\x1d\x1e\x1f-_:/,;.'\"()[]!?" else c for c in range(256)
).lower()
_LABEL = str.maketrans(
    {"[": "(", "]": ")", "|": "/", "<": "‹", ">": "›", "`": "'", "\\": "/", "$": "＄", "%": "％"}
    | dict.fromkeys(map(chr, [*range(32), *range(127, 160)]), " ")
)
