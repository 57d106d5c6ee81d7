"""Cuts an Evernote export into its notes."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from wikiagent.errors import WikiError
from wikiagent.formats.archive import xml_records
from wikiagent.sources.exports.bundle import Bundle, Entry, Piece, cut, file_name, whole

_START = b'<?xml version="1.0" encoding="UTF-8"?>\n<en-export>\n'


def split(bundle: Bundle) -> Iterator[Piece]:
    for entry in bundle.named(".enex"):
        pieces = cut(bundle, entry, _notes(bundle, entry) if entry.size else iter(()))
        empty = Piece(entry.label, error=WikiError("empty", "it holds no notes"))
        yield from whole(entry, pieces) or [empty]


def _notes(bundle: Bundle, entry: Entry) -> Iterator[Piece]:
    from lxml import etree

    from wikiagent.formats.evernote import title_of

    seen = Counter[str]()
    with entry.open() as stream:
        for note in xml_records(stream, "note"):
            title, created = title_of(note), note.findtext("created", "").strip()
            # Most exports give a note no id, and notes that were imported may share their time.
            key = note.findtext("guid") or f"{created or entry.origin} {title}"
            seen[key] += 1
            origin = f"evernote:{sha256(f'{key} {seen[key]}'.encode()).hexdigest()[:20]}.enex"
            text = etree.tostring(note, encoding="utf-8", with_tail=False)
            read = bundle.spool.hold(_START + text + b"\n</en-export>\n")
            yield Piece(f"{entry.label}, {title[:80]}", origin, file_name(title, ".enex"), read)
