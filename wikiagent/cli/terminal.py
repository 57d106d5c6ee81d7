"""Prints for a person. What it is given stays text: no markup, and no control codes."""

import re
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO, TypeVar
from urllib.parse import quote

from wikiagent.markdown.escape import printable
from wikiagent.progress import watcher
from wikiagent.windows import is_terminal

if TYPE_CHECKING:
    from rich.text import Text

T = TypeVar("T")

_NARROWEST = 30
_PATIENCE_SECONDS = 0.7
_REDRAW_SECONDS = 0.2
_LIST_OR_QUOTE = r" *(?:> ?)*(?:(?:[-*+]|\d+\.|\[\d+\]) )?"


class Styled(NamedTuple):
    text: str
    style: str


Part = str | Styled

bold = partial(Styled, style="bold")
dim = partial(Styled, style="dim")
red = partial(Styled, style="red")
green = partial(Styled, style="green")
yellow = partial(Styled, style="yellow")


def place(root: Path, path: str, line: int | None = None) -> Styled:
    """Return `path:line`, as a link that opens Obsidian in terminals that have links."""
    text = f"{path}:{line}" if line else path
    if "/." in path:
        return Styled(text, "cyan")
    return Styled(text, f"cyan link obsidian://open?path={quote(str(root / path), safe='')}")


def plural(count: int, noun: str, many: str = "") -> str:
    """Return a count with its noun, such as `1 page` or `2,000 pages`."""
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


class Terminal:
    """Wraps and colours on a terminal. Piped, it prints plain, whole lines."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._console = None
        self.interactive = is_terminal(stream)
        if self.interactive:
            from rich.console import Console

            self._console = Console(file=stream, markup=False, highlight=False, emoji=False)

    def line(self, *parts: Part, indent: int = 0, wrap: bool = True) -> None:
        """Print one line. Pass `wrap=False` for a command that may be copied."""
        margin = " " * indent
        if self._console is None:
            text = "".join(map(_plain, parts))
            self._stream.write(margin + text.replace("\n", "\n" + margin) + "\n" if text else "\n")
            return
        for row in _styled(parts).split(allow_blank=True):
            # What runs over stays under its bullet, or inside its quotation.
            lead = re.match(_LIST_OR_QUOTE, row.plain[:20])
            start = lead.end() if lead and wrap else 0
            self._print_hanging(_styled([margin]) + row[:start], row[start:], wrap)

    def table(self, rows: Sequence[Sequence[Part]], indent: int = 0) -> None:
        """Print aligned columns. The last wraps under itself, or goes below if room is short."""
        measure: Callable[[str], int] = len
        if self._console:
            from rich.cells import cell_len as measure
        widths = [max(measure(_plain(p)) for p in column) for column in zip(*rows, strict=True)]
        before = indent + sum(width + 2 for width in widths[:-1])
        for *cells, last in rows:
            padded: list[Part] = []
            for cell, width in zip(cells, widths, strict=False):
                padded += [cell, " " * (width + 2 - measure(_plain(cell)))]
            if self._console is None:
                self.line("".join(map(_plain, [*padded, last])).rstrip(), indent=indent)
            elif self._console.width - before >= min(widths[-1], _NARROWEST):
                self._print_hanging(_styled([" " * indent, *padded]), _styled([last]), quoted=False)
            else:
                self.line(*(part for cell in cells for part in (cell, "  ")), indent=indent)
                if _plain(last):
                    self.line(last, indent=indent + 2)

    def _print_hanging(
        self, lead: "Text", text: "Text", wrap: bool = True, quoted: bool = True
    ) -> None:
        """Print `text` after `lead`, with its further rows indented as far."""
        assert self._console
        width = max(self._console.width - lead.cell_len, 1)
        under = re.sub("[^>]", " ", lead.plain) if quoted else " " * lead.cell_len
        for row in text.wrap(self._console, width) if wrap else [text]:
            whole = lead + row
            whole.rstrip()
            self._console.print(whole, soft_wrap=True)
            lead = _styled([under])

    def diff(self, text: str) -> None:
        styles = {"+": "green", "-": "red", "@": "dim"}
        for line in text.split("\n"):
            style = "bold" if line.startswith(("+++", "---")) else styles.get(line[:1], "")
            self.line(Styled(line, style), wrap=False)


def _plain(part: Part) -> str:
    return printable(part if isinstance(part, str) else part.text)


def _styled(parts: Sequence[Part]) -> "Text":
    from rich.text import Text

    return Text.assemble(*((_plain(p), "" if isinstance(p, str) else p.style) for p in parts))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int, str], None]]:
    """Yields `tell(done, total, item)`. It shows a bar on a terminal, else a line now and then."""
    if not is_terminal(sys.stderr):
        last = time.monotonic()

        def now_and_then(done: int, total: int, item: str) -> None:
            nonlocal last
            if time.monotonic() - last > 2:
                last = time.monotonic()
                print(f"{label} {done}/{total} {printable(item)}", file=sys.stderr, flush=True)

        yield now_and_then
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    name = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(20), MofNCompleteColumn(), name)
    # A thread that redraws the bar would keep `catalog.parallel` from forking its workers.
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, item: bar.update(
            task, completed=done, total=total, description=printable(item)[-35:], refresh=True
        )


@contextmanager
def showing_long_work(wanted: bool) -> Iterator[None]:
    """Show a bar for work that is `counted`, if standard error is a terminal."""
    with ExitStack() as stack:
        if wanted and is_terminal(sys.stderr):
            # The stack takes a bar down before an error is printed.
            token = watcher.set(lambda *work: stack.enter_context(closing(_with_bar(*work))))
            stack.callback(watcher.reset, token)
        yield


def _with_bar(label: str, items: Iterable[T], total: int) -> Generator[T, None, None]:
    """Yield the items, with a bar from the moment that they have kept a person waiting."""
    due, tell = time.monotonic() + _PATIENCE_SECONDS, None
    with ExitStack() as stack:
        for done, item in enumerate(items):
            if time.monotonic() >= due:
                tell = tell or stack.enter_context(progress(label))
                tell(done, total, "")
                due = time.monotonic() + _REDRAW_SECONDS
            yield item
