"""`merge-driver`: merges the three files that git hands over."""

from dataclasses import dataclass
from pathlib import Path

from wikiagent.errors import WikiError
from wikiagent.merging import merge
from wikiagent.text.encoding import decode, encode_like


@dataclass(frozen=True)
class Driven:
    clean: bool
    """False if the result holds a clash, between git's markers."""


def drive(base: Path, ours: Path, theirs: Path) -> Driven:
    """Merge the three files, and write the result over `ours`, as git expects."""
    try:
        data, clean = merge_bytes(*(file.read_bytes() for file in (base, ours, theirs)))
    except WikiError as error:
        raise WikiError(error.code, f"{ours} cannot be merged as a page: {error}.") from None
    ours.write_bytes(data)
    return Driven(clean)


def merge_bytes(base: bytes, ours: bytes, theirs: bytes) -> tuple[bytes, bool]:
    """Return the merged page, and whether the merge was clean.

    It keeps the encoding of `ours`, unless that cannot hold what the other side wrote.
    """
    text, clean = merge(*map(decode, (base, ours, theirs)))
    try:
        return encode_like(text, ours), clean
    except WikiError:
        return text.encode(), clean
