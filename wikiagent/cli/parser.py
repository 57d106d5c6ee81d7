"""Parses the command line with typer, for help, completion and the reporting of mistakes."""

import inspect
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from wikiagent.cli import options
from wikiagent.cli.commands import COMMANDS, JOBS, load
from wikiagent.cli.complete import completer
from wikiagent.errors import WikiError

_DASHED_TEXT = re.compile(r"-[^=\s]*\s|-\d")
_SHIELD = "\0"  # No real argument can hold it.


def parse(arguments: list[str]) -> tuple[str, dict[str, Any]] | None:
    """Return the command's name and its values, or None if there was only help to print."""
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    first = "".join(arguments[:1])
    if first in ("--vault", "--actor", "--json"):
        raise WikiError("usage", f"{first} goes after the command's name.")
    parser = application([first] if first in COMMANDS else COMMANDS)
    parser._main_shell_completion({}, "wiki")
    # `- a list item` and `-5` are text, though the parser would take them for options.
    shielded = [_SHIELD + word if _DASHED_TEXT.match(word) else word for word in arguments]
    try:
        with parser.make_context("wiki", shielded) as context:
            return parser.invoke(context)  # type: ignore[no-any-return]
    except typer.Exit:
        return None
    except typer.TyperException as error:
        cause = error.format_message().replace("\\x00", "").rstrip(".")
        where = f"wiki {first}" if first in COMMANDS else "wiki"
        raise WikiError("usage", f"{cause}. See `{where} --help`.".replace("?.", "?")) from None


def application(names: Iterable[str]) -> Any:
    """Build the typer program that has these commands."""
    names = list(names)
    app = typer.Typer(
        cls=_Overview,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        add_completion=len(names) > 1,
    )
    app.callback(epilog="`wiki COMMAND --help` gives its options and an example.")(_top)
    for name in names:
        command = load(name)
        # `\b` keeps the examples from being re-wrapped.
        text = (inspect.getdoc(command) or "").replace("\nExample", "\n\b\nExample")
        app.command(name, help=text)(_collector(name, command))
    return typer.main.get_command(app)


def _top(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A Markdown wiki for you and your agents, which knows what holds now."""


def _collector(name: str, command: Callable[..., None]) -> Callable[..., Any]:
    """Return a function that declares the command's parameters to typer, and returns the values."""

    def collect(**values: Any) -> tuple[str, dict[str, Any]]:
        return name, {key: _unshielded(value) for key, value in values.items()}

    declared = [
        parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=_for_typer(parameter))
        for parameter in options.parameters(command)
    ]
    collect.__signature__ = inspect.Signature(declared)  # type: ignore[attr-defined]
    collect.__annotations__ = {parameter.name: parameter.annotation for parameter in declared}
    return collect


def _for_typer(parameter: inspect.Parameter) -> Any:
    (marker,) = parameter.annotation.__metadata__
    complete = completer(parameter.name, marker.settings.get("metavar", ""))
    make: Any = typer.Option if isinstance(marker, options.Option) else typer.Argument
    declared = make(*marker.flags, **marker.settings, autocompletion=complete)
    return Annotated[parameter.annotation.__origin__, declared]


def _unshielded(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_unshielded(item) for item in value]
    return value.removeprefix(_SHIELD) if isinstance(value, str) else value


class _Overview(TyperGroup):
    """Lists the commands by job, and only then the options, which a newcomer does not need."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        self._list_commands(formatter)
        super().format_options(ctx, formatter)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Write nothing: the parent calls this after the options."""

    def _list_commands(self, formatter: Any) -> None:
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(f"{n:12}", self.commands[n].get_short_help_str(200)) for n in names]
                )
