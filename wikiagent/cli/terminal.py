"""Text for a person. Whatever it is given stays text: no markup, and no control codes."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO
from urllib.parse import quote

from wikiagent.markdown.escape import printable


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
    """`path:line`, which opens in Obsidian on a click in terminals that have links."""
    text = f"{path}:{line}" if line else path
    if "/." in path:
        return Styled(text, "cyan")
    return Styled(text, f"cyan link obsidian://open?path={quote(str(root / path), safe='')}")


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


class Terminal:
    """Wraps and colours on a terminal. Piped, it prints plain, whole lines."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._console = None
        if stream.isatty():
            from rich.console import Console

            self._console = Console(file=stream, markup=False, highlight=False, emoji=False)

    def line(self, *parts: Part, indent: int = 0, wrap: bool = True) -> None:
        """Pass `wrap=False` for a command that may be copied."""
        pieces = [
            (printable(p), "") if isinstance(p, str) else (printable(p.text), p.style)
            for p in parts
        ]
        margin = " " * indent
        if self._console is None:
            text = "".join(text for text, _ in pieces)
            self._stream.write(margin + text.replace("\n", "\n" + margin) + "\n" if text else "\n")
            return
        from rich.text import Text

        styled = Text.assemble(*pieces)
        width = max(self._console.width - indent, 20)
        for row in styled.wrap(self._console, width) if wrap else styled.split(allow_blank=True):
            row.rstrip()
            self._console.print(Text(margin) + row, soft_wrap=True)

    def table(self, rows: Sequence[Sequence[Part]], indent: int = 0) -> None:
        """Aligned columns. The last may be long, and wraps under itself."""
        texts = [[p if isinstance(p, str) else p.text for p in row] for row in rows]
        if self._console is None:
            widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
            for row in texts:
                cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
                self.line("  ".join(cells).rstrip(), indent=indent)
            return
        from rich.padding import Padding
        from rich.table import Table
        from rich.text import Text

        grid = Table.grid(padding=(0, 2))
        for _ in rows[0] if rows else ():
            grid.add_column(overflow="fold")
        for parts, row in zip(rows, texts, strict=True):
            styles = ("" if isinstance(p, str) else p.style for p in parts)
            grid.add_row(*(Text(printable(t), s) for t, s in zip(row, styles, strict=True)))
        self._console.print(Padding(grid, (0, 0, 0, indent), expand=False))

    def diff(self, text: str) -> None:
        styles = {"+": "green", "-": "red", "@": "dim"}
        for line in text.split("\n"):
            style = "bold" if line.startswith(("+++", "---")) else styles.get(line[:1], "")
            self.line(Styled(line, style), wrap=False)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int, str], None]]:
    """Yields `tell(done, total, item)`. It shows a bar on a terminal, else a line now and then."""
    if not sys.stderr.isatty():
        import time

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
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, item: bar.update(
            task, completed=done, total=total, description=printable(item)[-35:]
        )
