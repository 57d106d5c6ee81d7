"""Knows the pages of a Notion export by their ids, which outlast a renaming and a new download."""

from collections.abc import Iterator

from wikiagent.formats.notion import NAME
from wikiagent.sources.exports.bundle import Bundle, Piece


def split(bundle: Bundle) -> Iterator[Piece]:
    for entry in bundle.named(".md", ".html", ".csv"):
        if entry.path.name == "index.html" and b"Workspace identifier:" in entry.head():
            bundle.leave_out(entry.path.parent, entry.path.name)
        if not (named := NAME.fullmatch(entry.path.name)) or not named[1] or entry.settled:
            continue
        bundle.take(entry.path)
        # A database comes twice: as it was filtered on the screen, and with all its rows.
        if entry.origin.removesuffix(".csv") + "_all.csv" in bundle.rest:
            bundle.left_out["filtered view(s) of a database"] += 1
            continue
        name = f"{named[1]} {named[2]}.{named[4]}"
        yield Piece(
            entry.label, f"notion:{named[2]}.{named[4]}", name, entry.read, parts=(entry.origin,)
        )
