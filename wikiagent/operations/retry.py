"""Runs an operation again when the cache fails under it, and explains the system's errors."""

import time
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from wikiagent.catalog.database import Again
from wikiagent.errors import Refused, WikiError, explain_os_error

P = ParamSpec("P")
R = TypeVar("R")

_PATIENCE_SECONDS = 60
_NOT_UTF8 = "A name or argument is not UTF-8, or the locale is not. Try with PYTHONUTF8=1 set."


def operation(method: Callable[P, R]) -> Callable[P, R]:
    """Runs a method again if the cache failed under it, and explains what the system refused."""

    @wraps(method)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        deadline, pause = time.monotonic() + _PATIENCE_SECONDS, 0.01
        while True:
            try:
                return method(*args, **kwargs)
            except Again as error:
                if time.monotonic() > deadline:
                    raise Refused("cache", f"The cache cannot be used: {error}.") from error
            except OSError as error:
                raise explain_os_error(error) from error
            except UnicodeEncodeError as error:
                raise WikiError("encoding", _NOT_UTF8) from error
            time.sleep(pause)
            pause = min(pause * 2, 0.5)

    return guarded
