"""The command line: parses arguments, calls one method of `Wiki`, and prints the result."""

import inspect
import io
import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from wikiagent.cli.commands import COMMANDS, JOBS
from wikiagent.cli.run import Run, report
from wikiagent.errors import WikiError

_COMMON = {
    "vault": (Annotated[str | None, typer.Option(metavar="DIR", help="The vault to use.")], None),
    "actor": (Annotated[str | None, typer.Option(metavar="NAME", help="Who is acting.")], None),
    "as_json": (Annotated[bool, typer.Option("--json", help="Print one JSON document.")], False),
}
_INTERRUPTED = 130
_DASHED_TEXT = re.compile(r"-[^=\s]*\s|-\d")
_SHIELD = "\0"  # No real argument can hold it.


def main(arguments: list[str]) -> int:
    """Runs one command and returns its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    as_json = "--json" in arguments
    try:
        code = _dispatch(arguments)
        sys.stdout.flush()
        return code
    except typer.TyperException as error:
        name = arguments[0] + " " if arguments and arguments[0] in COMMANDS else ""
        cause = error.format_message().replace("\\x00", "").rstrip(".")
        message = f"{cause}. See `wiki {name}--help`."
        return report(WikiError("usage", message.replace("?.", "?")), as_json)
    except WikiError as error:
        return report(error, as_json)
    except (KeyboardInterrupt, typer.Abort):
        report(WikiError("interrupted", "Stopped. What was finished is kept."), as_json)
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        from wikiagent.api.base import explained

        return report(explained(error), as_json)
    except Exception as error:
        if os.environ.get("WIKI_DEBUG"):
            raise
        message = (
            f"A bug in wiki: {error!r}. Set WIKI_DEBUG=1 for the details, and please report it."
        )
        return report(WikiError("internal", message), as_json)


def application(names: Iterable[str]) -> Any:
    """The parser for these commands. Building only the one that is asked for keeps it quick."""
    app = typer.Typer(
        cls=_Overview,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        add_completion=len(names := list(names)) > 1,
    )
    app.callback()(_top)
    for name in names:
        module = import_module(f"wikiagent.cli.{COMMANDS[name]}")
        function = getattr(module, name.replace("-", "_"))
        app.command(name, help=_help(function))(_with_common_options(function))
    return typer.main.get_command(app)


def _dispatch(arguments: list[str]) -> int:
    if not arguments and "_WIKI_COMPLETE" not in os.environ:
        from wikiagent.cli.welcome import welcome

        return welcome()
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    names = arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS
    if arguments and arguments[0] in ("--vault", "--actor", "--json"):
        raise WikiError("usage", f"{arguments[0]} goes after the command's name.")
    parser = application(names)
    parser._main_shell_completion({}, "wiki")
    try:
        with parser.make_context("wiki", _shielded(arguments)) as context:
            return int(parser.invoke(context) or 0)
    except typer.Exit as done:
        return done.exit_code


def _top(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A Markdown wiki for you and your agents, which knows what holds now."""


def _with_common_options(function: Callable[..., None]) -> Callable[..., int]:
    """A command's first parameter is a `Run`, made from the options that all commands take."""

    def command(vault: str | None, actor: str | None, as_json: bool, **options: Any) -> int:
        run = Run(_unshielded(vault), _unshielded(actor), as_json)
        function(run, **{name: _unshielded(value) for name, value in options.items()})
        return run.exit_code

    keyword = inspect.Parameter.KEYWORD_ONLY
    own = list(inspect.signature(function, eval_str=True).parameters.values())[1:]
    parameters = [parameter.replace(kind=keyword) for parameter in own] + [
        inspect.Parameter(name, keyword, annotation=annotation, default=default)
        for name, (annotation, default) in _COMMON.items()
    ]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _shielded(arguments: list[str]) -> list[str]:
    """Marks `- a list item` and `-5` as text, which the parser would take for options."""
    return [_SHIELD + word if _DASHED_TEXT.match(word) else word for word in arguments]


def _unshielded(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_unshielded(item) for item in value]
    return value.removeprefix(_SHIELD) if isinstance(value, str) else value


def _help(function: Callable[..., None]) -> str:
    # `\b` keeps the examples from being re-wrapped.
    return (inspect.getdoc(function) or "").replace("\nExample", "\n\b\nExample")


class _Overview(TyperGroup):
    """Lists the commands by job."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(f"{n:12}", self.commands[n].get_short_help_str(200)) for n in names]
                )
