"""One run of a command: its common options, its input, and the way that it ends."""

import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Annotated, TypeVar

from wikiagent.api import Wiki
from wikiagent.cli.json_output import to_json
from wikiagent.cli.options import Option
from wikiagent.cli.terminal import Terminal, dim, plural, red
from wikiagent.errors import WikiError
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault
from wikiagent.windows import is_terminal

R = TypeVar("R")

MAX_INPUT_BYTES = 256 * 2**20

DryRun = Annotated[bool, Option("--dry-run", help="Show the diff and write nothing.")]
AllowSecret = Annotated[
    bool, Option("--allow-secret", help="Accept text that looks like a credential.")
]


class Run:
    """What every command is given: the common options, the open wiki and the exit code."""

    def __init__(self, vault: str | None, actor: str | None, as_json: bool) -> None:
        self.vault = vault
        self.actor = actor
        self.as_json = as_json
        self.exit_code = 0
        self.acted = False
        """Whether the command has changed files, so that its output is only a report."""

    @cached_property
    def wiki(self) -> Wiki:
        return Wiki.open(self.vault, actor=self.actor)

    @property
    def dialogue(self) -> Terminal | None:
        """The terminal, if a person is there to read it and to press keys."""
        attended = not self.as_json and is_terminal(sys.stdin) and is_terminal(sys.stdout)
        return Terminal(sys.stdout) if attended else None

    def require_readable(self, name: str) -> None:
        """Refuse an input file that is a page which the access matrix keeps from this actor."""
        vault = Vault(self.wiki.root, self.actor)
        if vault.settings.access.values:
            from wikiagent.catalog import reading
            from wikiagent.write.access_check import require_readable

            with reading(vault) as view:
                require_readable(view, Path(name).expanduser(), in_full=True)

    def finish(
        self, result: R, show: Callable[[Terminal, R], None], attention: bool = False
    ) -> None:
        """Prints the result as JSON or through `show`. With `attention` the exit code is 1."""
        self.exit_code = int(attention)
        self.acted |= bool(getattr(result, "op", None))
        if self.as_json:
            print(to_json(result))
            return
        out = Terminal(sys.stdout)
        # Results that extend `Written` all end alike.
        if diff := getattr(result, "diff", None):
            out.diff(diff)
            out.line()
        show(out, result)
        if getattr(result, "dry_run", False):
            out.line(dim(f"Dry run: nothing was written to {result.vault}"))  # type: ignore[attr-defined]
        elif getattr(result, "op", None):
            count = plural(len(result.changed), "file")  # type: ignore[attr-defined]
            out.line(dim(f"Changed {count} in {result.vault} ({result.op})"))  # type: ignore[attr-defined]


def read_bytes(name: str) -> bytes:
    """Read a file named on the command line, or standard input for `-`."""
    try:
        if name == "-":
            data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        else:
            with Path(name).expanduser().open("rb") as file:
                data = file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise WikiError("io", f"{name} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_INPUT_BYTES:
        raise WikiError("too-large", f"{name} is over the limit of {MAX_INPUT_BYTES >> 20} MB.")
    return data


def read_text(name: str) -> str:
    """Like `read_bytes`, in any common encoding, with `\\n` line ends."""
    data = read_bytes(name)
    try:
        return decode(data).replace("\r\n", "\n")
    except WikiError as error:
        source = "Standard input" if name == "-" else name
        raise WikiError(error.code, f"{source} cannot be read: {error}.") from None


def confirm(question: str) -> bool:
    """Asks on the terminal. Anything but yes is no."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def report(error: WikiError, as_json: bool) -> int:
    """Prints a failure and returns its exit code. A `faults` list on it goes into the JSON."""
    if as_json:
        body = {"code": error.code, "message": error.message}
        more = {"faults": faults} if (faults := getattr(error, "faults", None)) else {}
        sys.stdout.write(to_json({"error": body | more}) + "\n")
    else:
        Terminal(sys.stderr).line(red("Error: "), error.message)
    return error.exit_code
