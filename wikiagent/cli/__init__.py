"""The command line: parses arguments, calls one method of `Wiki`, and prints the result."""

import os

from wikiagent.cli import quick
from wikiagent.cli.commands import COMMANDS, load
from wikiagent.cli.output import guarded
from wikiagent.cli.run import Run, report
from wikiagent.cli.terminal import showing_long_work
from wikiagent.errors import WikiError, explain_os_error

_INTERRUPTED = 130
_ACTING = ("init", "install", "uninstall", "sync", "export", "embed", "merge-driver")
"""The commands that change files without always logging an operation."""


def main(arguments: list[str]) -> int:
    """Runs one command and returns its exit code."""
    runs: list[Run] = []
    with guarded("stderr"):
        with guarded("stdout") as output:
            code = _run_and_report(arguments, runs)
        # After a broken pipe the reader, such as `head`, has what it wanted.
        if not output.failure or isinstance(output.failure, BrokenPipeError):
            return code
        done = code < WikiError.exit_code and any(run.acted for run in runs)
        message = f"The output cannot be written: {output.failure.strerror}."
        failed = report(WikiError("io", message + (" The work itself is done." * done)), False)
        return code if done else max(code, failed)


def _run_and_report(arguments: list[str], runs: list[Run]) -> int:
    as_json = "--json" in arguments
    try:
        return _dispatch(arguments, runs)
    except WikiError as error:
        return report(error, as_json)
    except KeyboardInterrupt:
        report(WikiError("interrupted", "Stopped. What was finished is kept."), as_json)
        return _INTERRUPTED
    except OSError as error:
        return report(explain_os_error(error), as_json)
    except Exception as error:
        if os.environ.get("WIKI_DEBUG"):
            raise
        advice = "Set WIKI_DEBUG=1 for the details, and please report it."
        return report(WikiError("internal", f"A bug in wiki: {error!r}. {advice}"), as_json)


def _dispatch(arguments: list[str], runs: list[Run]) -> int:
    """Run the command that the arguments name, add it to `runs`, and return its exit code."""
    if not arguments and "_WIKI_COMPLETE" not in os.environ:
        from wikiagent.cli.welcome import welcome

        return welcome()
    name = "".join(arguments[:1])
    if (values := quick.read(load(name), arguments[1:]) if name in COMMANDS else None) is None:
        from wikiagent.cli.parser import parse

        if (parsed := parse(arguments)) is None:
            return 0
        name, values = parsed
    run = Run(values.pop("vault"), values.pop("actor"), values.pop("as_json"))
    run.acted = name in _ACTING and not values.get("dry_run")
    runs.append(run)
    if values.get("scope") == "." and name != "install":
        values["scope"] = _project_scope(str(run.wiki.root))
    file_options = ["file", "batch", "plan"]
    if name == "ingest":
        file_options.append("text")
    for option in file_options:
        if values.get(option) not in (None, "-"):
            run.require_readable(values[option])
    with showing_long_work(not run.as_json):
        load(name)(run, **values)
    return run.exit_code


def _project_scope(root: str) -> str:
    """Return the scope that `--scope .` stands for."""
    from wikiagent.operations.memory.project import scope_here
    from wikiagent.vault.folders import state_folder

    if scope := scope_here(root, state_folder(root)):
        return scope
    raise WikiError("usage", "`--scope .` means this project, but this folder is none. Name it.")
