"""`init`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from wikiagent.api import Wiki
from wikiagent.cli.options import Argument, Option
from wikiagent.cli.run import DryRun, Run
from wikiagent.cli.terminal import Terminal, bold, dim, plural, yellow

if TYPE_CHECKING:
    from wikiagent.operations.init import Adopted, Started

_TYPES_LISTED = 12


def init(
    run: Run,
    folder: Annotated[
        str | None, Argument(metavar="[DIR]", help="Where; this folder by default.")
    ] = None,
    lang: Annotated[str, Option(metavar="CODES", help="Its languages, such as en,pl.")] = "",
    pages: Annotated[
        str | None, Option(metavar="FOLDER", help="The pages folder; . for all of it.")
    ] = None,
    raw: Annotated[str | None, Option(metavar="FOLDER", help="The folder of sources.")] = None,
    index: Annotated[str | None, Option(metavar="FILE", help="The index page.")] = None,
    log: Annotated[str | None, Option(metavar="FILE", help="The log page.")] = None,
    git: Annotated[bool, Option("--git", help="Also prepare it for `wiki sync`.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Make a vault, or adopt the notes that are there.

    It finds an existing wiki's layout and conventions and records them in wiki.toml.
    Safe to repeat: it adds what is missing, and changes only what --lang asks for.

    Example:
      wiki init ~/wiki --lang en,pl
    """
    started = Wiki.init(
        folder or run.vault or ".",
        languages=[code.strip().lower() for code in lang.split(",") if code.strip()],
        pages=pages,
        raw=raw,
        index=index,
        log=log,
        git=git,
        actor=run.actor,
        dry_run=dry_run,
    )
    run.finish(started, _print_started)


def _print_started(out: Terminal, started: Started) -> None:
    if started.found:
        _print_adopted(out, started.found)
    elif started.created:
        out.line("Made a vault. Next, in its folder:")
        steps = [
            (bold("wiki ingest PATH"), "add files, a folder or a URL"),
            (bold("wiki install"), "use it from Claude Code, and from any folder"),
        ]
        out.table(steps, 2)
    elif started.changed:
        out.line("Brought the vault up to date.")
    else:
        out.line(f"{started.vault} is a vault already; nothing was missing.")
    if started.git:
        out.line("It is set up for git. Add a remote, then share it with ", bold("wiki sync"), ".")
    for note in started.notes:
        out.line(yellow("Note: "), note)
    if started.found:
        out.line("Next: ", bold("wiki lint"), ", then ", bold("wiki lint --fix --dry-run"), ".")


def _print_adopted(out: Terminal, found: Adopted) -> None:
    count = plural(sum(found.pages.values()), "page")
    out.line(bold(f"Adopted {count}"), " and changed none. wiki.toml records what was found:")
    rows = [
        (key, (path or "the whole vault") + ("" if key in found.existing else " (new)"))
        for key, path in found.layout.items()
    ]
    types = [_describe_type(found, type) for type in list(found.pages)[:_TYPES_LISTED]]
    renamed = [f"{theirs} for {ours}" for ours, theirs in found.properties.items()]
    rows += [
        ("types", ", ".join(types)),
        ("properties", ", ".join(renamed) or "the usual names"),
        ("file names", "like-this.md" if found.naming == "slug" else "Like this.md"),
        ("languages", ", ".join(found.languages)),
    ]
    out.table([(dim(key), value) for key, value in rows], 2)


def _describe_type(found: Adopted, type: str) -> str:
    folder = found.types.get(type)
    word = found.type_names.get(type, type) or "untyped"
    return f"{found.pages[type]:,} {word}" + (f" in {folder}/" if folder else "")
