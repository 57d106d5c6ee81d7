"""One file's part in a transaction."""

from typing import NamedTuple

from wikiagent.errors import Refused


class Edit(NamedTuple):
    """A file's content before and after a transaction. None stands for no file."""

    before: bytes | None
    after: bytes | None


def changed_meanwhile(path: str) -> Refused:
    return Refused(
        "changed", f"{path} was edited while this command ran, so nothing was written. Try again."
    )
