"""Limits on sources: well above real use, and checked before the costly work."""

from collections.abc import Iterable, Iterator

from wikiagent.errors import WikiError

MEGABYTE = 1024 * 1024
MAX_BYTES = 500 * MEGABYTE
MAX_TEXT = 50 * MEGABYTE
MAX_UNPACKED = 1024 * MEGABYTE
MAX_XML = 250 * MEGABYTE
MAX_EXPORT = 32 * 1024 * MEGABYTE
MAX_EXPORT_FILES = 500_000
MAX_RATIO = 200
MAX_ZIPS_DEEP = 3
MAX_HOURS = 8
MAX_MEMBERS = 50_000
MAX_PAGES = 20_000
MAX_SCANS = 1_000
MAX_DEPTH = 200


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise WikiError(
            "too-large", f"it is larger than the limit of {limit // MEGABYTE} MB; split it"
        )


def within_limit(lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines of a text, and refuse it as soon as they pass the limit."""
    size = 0
    for line in lines:
        if (size := size + len(line) + 1) > MAX_TEXT:
            check_size(size, MAX_TEXT)
        yield line


def too_deep() -> WikiError:
    return WikiError("too-deep", f"it is nested more than {MAX_DEPTH} levels deep; flatten it")
