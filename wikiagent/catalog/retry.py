"""Tries again while the cache is busy. Everything that waits for the cache waits here."""

import time
from collections.abc import Callable
from typing import TypeVar

from wikiagent.catalog.database import Again
from wikiagent.errors import Refused

T = TypeVar("T")


def retry(attempt: Callable[[], T], *, code: str = "cache", seconds: float = 120) -> T:
    """Call `attempt` until it does not raise `Again`, and return its result.

    After `seconds`, refuse with the error code `code`.
    """
    deadline, pause = time.monotonic() + seconds, 0.004
    while True:
        try:
            return attempt()
        except Again as error:
            if time.monotonic() > deadline:
                message = f"The cache could not be used for {seconds:g} s: {error}. Try again."
                raise Refused(code, message) from error
        time.sleep(pause)
        pause = min(pause * 1.5, 0.25)
