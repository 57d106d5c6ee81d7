"""Whole-process time and memory of the everyday commands, beside the peers in the same run.

    python benchmarks/speed.py DATA PEERS [--pages N] [--plot FILE.svg]

DATA holds vaults/maths-en.tar.gz. PEERS is the bin folder with llm-wiki-kit and lychee.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path

from large_vault import PAGES, generate
from measure import Job, medians, peak_megabytes
from plot import log_log

WIKI = Path(sys.executable).with_name("wiki")
QUERY = "stochastic volatility"
FLOOR = """
import os
folders = ["wiki"]
while folders:
    for entry in os.scandir(folders.pop()):
        folders.append(entry.path) if entry.is_dir() else entry.stat()
"""
FTS5 = """
import pathlib, sqlite3
with sqlite3.connect("fts5.db") as db:
    columns = "path UNINDEXED, text, tokenize='porter unicode61'"
    db.execute(f"CREATE VIRTUAL TABLE d USING fts5({columns})")
    files = pathlib.Path("wiki").rglob("*.md")
    db.executemany("INSERT INTO d VALUES (?, ?)", ((str(f), f.read_text()) for f in files))
"""
LYCHEE = "--offline --no-progress --include-wikilinks --fallback-extensions md --format json"
KIT = "llm-wiki-kit"
LINT, INDEX = "Lint, no cache", "First search, no cache"
RELINT, SEARCH = "Lint after one edit", "Search after one edit"
LISTING = "Lint after one edit, every finding as JSON"
EVERYDAY = ("`status`", "`save`", "`claim`", "`current KEY`", "Ingest of one note", "`timeline`")
START, ADOPTED = "the floor", "a search"
MOVE = "`mv` of the most-linked page"

Figures = dict[str, float]
"""Seconds, by job."""


class Bench:
    """One vault, and every job that is run in it."""

    def __init__(self, root: Path) -> None:
        self.root, self.numbers = root, count()
        self.cache = root.with_name(f"{root.name}-cache")
        self.note = root.with_name("note.md")
        pages = sorted((root / "wiki").rglob("*.md"), key=lambda page: page.stat().st_size)
        self.edited = pages[len(pages) // 2]
        os.environ["WIKI_CACHE_DIR"] = str(self.cache)

    def edit(self) -> None:
        with self.edited.open("a") as file:
            file.write(f"\nThe calibration of the surface took {next(self.numbers)} rounds.\n")

    def catch_up_and_edit(self) -> None:
        self.run("search", QUERY)
        self.edit()

    def edit_and_date(self) -> None:
        """Edits a page, in a vault with a year of weekly minutes that speak of the query."""
        folder = self.root / "wiki" / "minutes"
        if not folder.exists():
            folder.mkdir()
            body = self.edited.read_text().rpartition("\n---\n")[2]
            for week in range(1, 53):
                day = date.fromisocalendar(2024, week, 1)
                (folder / f"{day}.md").write_text(f"We fitted the {QUERY} model.\n\n{body}")
        self.catch_up_and_edit()

    def forget(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def write_note(self) -> None:
        self.note.write_text(f"# Note {next(self.numbers)}\n\nThe {QUERY} model was fitted.\n")

    def write_claim(self) -> None:
        self.note.write_text(f'{{"key": "bench/k{next(self.numbers)}", "value": "1"}}\n')

    def run(self, *arguments: str) -> bytes:
        return subprocess.check_output([WIKI, *arguments], cwd=self.root)

    def job(self, *arguments: str | Path, prepare=lambda: None) -> Job:
        return Job((WIKI, *arguments, "--json"), self.root, prepare)

    def cold(self) -> dict[str, Job]:
        return {
            LINT: Job((WIKI, "lint"), self.root, self.forget),
            INDEX: self.job("search", QUERY, prepare=self.forget),
        }

    def warm(self) -> dict[str, Job]:
        return {
            RELINT: Job((WIKI, "lint"), self.root, self.edit),
            LISTING: self.job("lint", prepare=self.edit),
            SEARCH: self.job("search", QUERY, prepare=self.edit),
            START: Job((sys.executable, "-c", FLOOR), self.root),
        }

    def everyday(self) -> dict[str, Job]:
        """Adopts the vault. Each write is of something new."""
        self.run("init")
        self.run("claim", "app/db", "SQLite")
        jobs = (
            self.job("status", prepare=self.edit),
            self.job("save", "--file", self.note, "--to", "Bench", prepare=self.write_note),
            self.job("claim", "--batch", self.note, prepare=self.write_claim),
            self.job("current", "app/db", prepare=self.edit),
            self.job("ingest", self.note, "--new", prepare=self.write_note),
            self.job("timeline", QUERY, prepare=self.edit_and_date),
        )
        search = self.job("search", QUERY, prepare=self.catch_up_and_edit)
        return dict(zip(EVERYDAY, jobs, strict=True)) | {ADOPTED: search}

    def move(self) -> Job:
        """Renames the most-linked page. Each run is undone before the next."""
        graph = json.loads(self.run("graph", "--json"))
        ((hub, _),) = Counter(edge["to"] for edge in graph["edges"]).most_common(1)

        def put_back() -> None:
            if not (self.root / hub).exists():
                self.run("undo")

        return self.job("mv", hub, "A renamed hub", prepare=put_back)


class Peers:
    """They get a copy that is never edited, so their searches have nothing to catch up on."""

    def __init__(self, programs: Path, original: Path) -> None:
        root = shutil.copytree(original, original.with_name(f"{original.name}-peers"))
        (root / ".wiki-cli.toml").write_text('pages = ["wiki/**/*.md"]\n')
        kit = programs / "wiki"
        self.lint = Job((kit, "check", "--all", "--format", "json"), root)
        self.search = Job((kit, "search", "--keyword-only", "--limit", "10", QUERY), root)
        self.index = Job((kit, "index", "refresh", "--no-embed"), root)
        forget = partial((root / "fts5.db").unlink, missing_ok=True)
        self.fts5 = Job((sys.executable, "-c", FTS5), root, forget, exit_codes=(0,))
        links = (programs / "lychee", *LYCHEE.split(), "--base-url", f"{root}/wiki/", "wiki")
        self.lychee = Job(links, root, exit_codes=(0, 2))


def compare(root: Path, programs: Path, *, small: bool) -> tuple[dict[str, str], Figures]:
    """Return a column of the table, and the seconds for the plot.

    The machine's speed drifts, so a ratio is only taken within one set of turns.
    """
    bench, peers = Bench(root), Peers(programs, root)
    cold, warm = bench.cold(), bench.warm()
    beside = {"lychee": peers.lychee, "SQLite FTS5": peers.fts5}
    os.sync()
    first = medians(cold | beside | ({KIT: peers.lint} if small else {}), 7 if small else 3)
    weights = {name: peak_megabytes(job) for name, job in (cold | warm).items()}
    beside = {"lychee": peers.lychee}
    if small:
        medians({KIT: peers.index}, 1)
        beside |= {KIT: peers.lint, f"{KIT}'s search": peers.search}
    again = _warmed(warm | beside, 15 if small else 7)
    everyday = bench.everyday()
    daily = _warmed(everyday, 11 if small else 7)
    weights |= {name: peak_megabytes(job) for name, job in everyday.items()}
    checker = KIT if small else "lychee"
    column = {
        INDEX: _cell(first, INDEX, "SQLite FTS5"),
        LINT: _cell(first, LINT, checker),
        RELINT: _cell(again, RELINT, checker),
        LISTING: _cell(again, LISTING, checker),
        SEARCH: _cell(again, SEARCH, f"{KIT}'s search" if small else START),
        **{name: _cell(daily, name, ADOPTED) for name in EVERYDAY},
        MOVE: f"{_warmed({MOVE: bench.move()}, 7)[MOVE]:.2f} s" if small else "",
        "Peak memory, all processes": f"{max(weights.values()):.0f} MB",
    }
    for name, found in (("cold", first), ("warm", again), ("everyday", daily), ("MB", weights)):
        print(root.name, name, {job: round(n, 2) for job, n in found.items()}, file=sys.stderr)
    return column, first | again


def alone(root: Path) -> Figures:
    """Return the seconds for the plot, with no peer."""
    bench = Bench(root)
    return medians(bench.cold(), 3) | _warmed(bench.warm(), 5)


def _warmed(jobs: dict[str, Job], runs: int) -> Figures:
    medians(jobs, 1)
    return medians(jobs, runs)


def _cell(found: Figures, ours: str, other: str) -> str:
    return f"{found[ours]:.2f} s, {found[ours] / found[other]:.2f}x {other}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peers", type=Path)
    parser.add_argument("--pages", type=int, default=PAGES)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    programs, most = options.peers.resolve(), options.pages
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        os.environ.update(WIKI_STATE_DIR=str(work / "state"), WIKI_CONFIG_DIR=str(work / "config"))
        for name in ("WIKI_VAULT", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        with tarfile.open(options.data / "vaults" / "maths-en.tar.gz") as archive:
            archive.extractall(work, filter="data")
        shutil.copytree(work / "maths-en", work / "small" / "wiki")
        small, _ = compare(work / "small", programs, small=True)
        by_size = {}
        for pages in (most // 100, most // 10) if options.plot else ():
            generate(work / str(pages), pages, work / "maths-en")
            by_size[pages] = alone(work / str(pages))
        generate(work / "large", most, work / "maths-en")
        large, by_size[most] = compare(work / "large", programs, small=False)
    print("| | `maths-en` | Large |\n|---|---|---|")
    for name, cell in small.items():
        print(f"| {name} | {cell} | {large[name]} |")
    if options.plot:
        names = (INDEX, LINT, RELINT, SEARCH)
        curves = {name: {n: found[name] for n, found in by_size.items()} for name in names}
        options.plot.write_text(log_log(curves, "pages", "seconds"))


if __name__ == "__main__":
    main()
