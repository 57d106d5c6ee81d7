"""Runs an operation again when the cache fails under it, and explains the system's errors."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from wikiagent.catalog.retry import retry
from wikiagent.errors import WikiError, explain_os_error

P = ParamSpec("P")
R = TypeVar("R")

_NOT_UTF8 = "A name or argument is not UTF-8, or the locale is not. Try with PYTHONUTF8=1 set."


def operation(method: Callable[P, R]) -> Callable[P, R]:
    """Runs a method again if the cache failed under it, and explains what the system refused."""

    @wraps(method)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return retry(lambda: method(*args, **kwargs))
        except OSError as error:
            raise explain_os_error(error) from error
        except UnicodeEncodeError as error:
            raise WikiError("encoding", _NOT_UTF8) from error

    return guarded
