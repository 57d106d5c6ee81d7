"""Declares commands' parameters as typer's `Argument` and `Option` do, without its import."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any


class Argument:
    def __init__(self, *flags: str, **settings: Any) -> None:
        self.flags = flags
        self.settings = settings


class Option(Argument):
    pass


def _common(
    vault: Annotated[str | None, Option(metavar="DIR", help="The vault to use.")] = None,
    actor: Annotated[str | None, Option(metavar="NAME", help="Who is acting.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON document.")] = False,
) -> None:
    """Declare the options that every command takes. Only the signature is used."""


def parameters(command: Callable[..., None]) -> list[inspect.Parameter]:
    """Return a command's own parameters, after its `Run`, then those that all commands take."""
    _, *own = inspect.signature(command, eval_str=True).parameters.values()
    return [*own, *inspect.signature(_common).parameters.values()]
