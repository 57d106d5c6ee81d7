"""What a rule reports. It is apart from `finding`, whose imports are too slow for a hook."""

from typing import NamedTuple

MISNAMED, DESCRIBED = "misnamed", "described"
"""The causes that explain only some of a rule's problems. `causes.py` says what they are."""


class Problem(NamedTuple):
    """One thing that a rule found. It becomes a `Finding` with the rule's id and severity."""

    path: str
    line: int
    message: str
    """What is wrong and what to do, as plain text. A command to copy goes on a line of its own."""
    subject: str = ""
    """What tells it from the rule's other problems in this file, if the message can vary."""
    id: str = ""
    """The finding's id, given only by a rule whose problems do not belong to one path."""
    cause: str = ""
    """What explains it, if that is not what explains the rest of the rule's problems."""

    @property
    def identity(self) -> str:
        """What stays the same while lines move. Finding ids hash it, so it must not be reworded."""
        return self.subject or self.message
