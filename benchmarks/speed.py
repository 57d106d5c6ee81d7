"""Whole-process time and memory of the everyday commands, beside the peers in the same run.

    python benchmarks/speed.py DATA PEERS [--pages 30000] [--plot FILE.svg]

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
from itertools import count
from pathlib import Path

from large_vault import generate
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
LYCHEE = "--offline --no-progress --include-wikilinks --fallback-extensions md --format json"
KIT = "llm-wiki-kit"
LINT, INDEX = "Lint, no cache", "Building the search index"
RELINT, SEARCH = "Lint after one edit", "Search after one edit"
EVERYDAY = ("`status`", "`save`", "`claim`", "`current KEY`", "Ingest of one note", "`timeline`")
KIT_LINT, KIT_INDEX, KIT_SEARCH = f"{KIT}, lint", f"{KIT}, index", f"{KIT}, search"
KIT_RELINT = f"{KIT}, lint, beside lint after one edit"
START, ADOPTED = "Start Python and stat every file", "Search after one edit, after `wiki init`"
MOVE = "`mv` of the most-linked page"

Figures = dict[str, float]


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
            LINT: self.job("lint", prepare=self.forget),
            INDEX: self.job("search", QUERY, prepare=self.forget),
        }

    def warm(self) -> dict[str, Job]:
        return {
            RELINT: self.job("lint", prepare=self.edit),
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
        self.index = Job(
            (kit, "index", "refresh", "--no-embed"),
            root,
            lambda: shutil.rmtree(root / ".cache", ignore_errors=True),
        )
        self.search = Job((kit, "search", "--keyword-only", "--limit", "10", QUERY), root)
        links = (programs / "lychee", *LYCHEE.split(), "--base-url", f"{root}/wiki/", "wiki")
        self.lychee = Job(links, root, exit_codes=(0, 2))


def figures(root: Path, programs: Path | None = None, *, small: bool = False) -> Figures:
    """With no `programs`, only what the plot needs."""
    bench = Bench(root)
    cold, warm = bench.cold(), bench.warm()
    ours = [*cold.values(), warm[RELINT], warm[SEARCH]]
    if programs:
        peers = Peers(programs, root)
        cold[KIT_LINT], warm["lychee"] = peers.lint, peers.lychee
        if small:
            cold[KIT_INDEX], warm[KIT_SEARCH] = peers.index, peers.search
            # The machine's speed drifts, so a ratio is only taken within one set of turns.
            warm[KIT_RELINT] = peers.lint
    os.sync()
    found = medians(cold, 7 if small else 3)
    memory = max(map(peak_megabytes, ours)) if programs else 0
    found |= _warmed(warm, 15 if small else 7)
    if programs:
        everyday = bench.everyday()
        found |= _warmed(everyday, 11)
        found["memory"] = max(memory, *map(peak_megabytes, everyday.values()))
    if small:
        found |= _warmed({MOVE: bench.move()}, 7)
    print(root.name, {name: round(value, 3) for name, value in found.items()}, file=sys.stderr)
    return found


def _warmed(jobs: dict[str, Job], runs: int) -> Figures:
    medians(jobs, 1)
    return medians(jobs, runs)


def table(small: Figures, large: Figures) -> str:
    def cell(found: Figures, ours: str, other: str, label: str, target: float) -> str:
        ratio = found[ours] / found[other]
        verdict = "" if ratio <= target else ", **missed**"
        return f"{found[ours]:.2f} s, {ratio:.2f}x {label} (target {target:g}x{verdict})"

    def memory(found: Figures, target: int) -> str:
        verdict = "" if found["memory"] <= target else ", **missed**"
        return f"{found['memory']:.0f} MB (target {target} MB{verdict})"

    rows = [
        (LINT, (KIT_LINT, KIT, 0.6), (KIT_LINT, KIT, 0.35)),
        (RELINT, (KIT_RELINT, KIT, 0.15), ("lychee", "lychee", 0.5)),
        (SEARCH, (KIT_SEARCH, KIT, 0.7), (START, "the floor", 2)),
        (INDEX, (KIT_INDEX, KIT, 0.5), ("tenth", "a tenth of it", 12)),
        *((name, *[(ADOPTED, "search", 2)] * 2) for name in EVERYDAY),
    ]
    lines = ["| | `maths-en` | Large |", "|---|---|---|"]
    lines += [f"| {n} | {cell(small, n, *a)} | {cell(large, n, *b)} |" for n, a, b in rows]
    lines.append(f"| {MOVE} | {cell(small, MOVE, LINT, 'a cold lint', 2)} | |")
    lines.append(f"| Peak memory, all processes | {memory(small, 150)} | {memory(large, 400)} |")
    for name in (ADOPTED, KIT_LINT, KIT_RELINT, KIT_SEARCH, KIT_INDEX, "lychee", START):
        cells = (f"{found[name]:.2f} s" if name in found else "" for found in (small, large))
        lines.append(f"| {name} | {' | '.join(cells)} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peers", type=Path)
    parser.add_argument("--pages", type=int, default=30_000)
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
        small = figures(work / "small", programs, small=True)
        by_size = {}
        for pages in (most // 100, most // 10, most):
            generate(work / str(pages), pages, work / "maths-en")
            by_size[pages] = figures(work / str(pages), programs if pages == most else None)
    print(table(small, by_size[most] | {"tenth": by_size[most // 10][INDEX]}))
    if options.plot:
        names = (INDEX, LINT, RELINT, SEARCH)
        curves = {name: {n: found[name] for n, found in by_size.items()} for name in names}
        options.plot.write_text(log_log(curves, "pages", "seconds"))


if __name__ == "__main__":
    main()
