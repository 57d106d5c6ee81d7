"""Decides what a source holds when two downloads of its export both have it."""

import re
from contextlib import suppress

from wikiagent import formats
from wikiagent.errors import WikiError
from wikiagent.formats.chat import expecting

_ORIGIN = re.compile(r"(?:chat|chatgpt|claude|slack|notion|evernote|confluence):")


def is_exported(origin: str) -> bool:
    """Tell whether an origin is an app's id for something, and so no file's path."""
    return _ORIGIN.match(origin) is not None


def latest(origin: str, name: str, old: bytes, new: bytes) -> tuple[bytes, bool]:
    """Return the bytes that a source should have, and whether `new` is out of date.

    They stay `old` if the text is the same, since apps add fields that say nothing to a reader.
    """
    if old == new:
        return old, False
    if origin.startswith("slack:"):
        from wikiagent.sources.exports import slack

        with expecting("a month of a Slack export"):
            new = slack.merged(old, new)
    with suppress(WikiError):
        before, after = formats.extract(old, name), formats.extract(new, name)
        if (before.title, before.text) == (after.title, after.text):
            return old, False
        if (
            ""
            < str(after.properties.get("updated", ""))
            < str(before.properties.get("updated", ""))
        ):
            return old, True
    return new, False
