"""Whole-process time and memory of the everyday commands, beside the peers in the same run.

    python benchmarks/speed.py DATA PEERS [--pages 30000] [--plot FILE.svg]

DATA holds vaults/maths-en.tar.gz. PEERS is the bin folder with llm-wiki-kit and lychee.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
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
WRITES = ("status", "save", "claim", "current KEY", "ingest of one note")


class Bench:
    """One vault, and every job that is run in it."""

    def __init__(self, root: Path, peers: Path) -> None:
        self.root, self.peers = root, peers
        self.cache = root.with_name(f"{root.name}-cache")
        self.note = root.with_name("note.md")
        pages = sorted((root / "wiki").rglob("*.md"), key=lambda page: page.stat().st_size)
        self.pages, self.edited, self.edits = len(pages), pages[len(pages) // 2], count()
        (root / ".wiki-cli.toml").write_text('pages = ["wiki/**/*.md"]\n')
        os.environ["WIKI_CACHE_DIR"] = str(self.cache)

    def edit(self) -> None:
        with self.edited.open("a") as file:
            file.write(f"\nEdit number {next(self.edits)}.\n")

    def forget(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def forget_peer(self) -> None:
        shutil.rmtree(self.root / ".cache", ignore_errors=True)

    def forget_search(self) -> None:
        """Leaves the catalog, which lint has paid for, and drops everything else."""
        for entry in self.cache.glob("*/*"):
            if entry.is_dir():
                shutil.rmtree(entry)

    def job(self, *command: str | Path, prepare=lambda: None) -> Job:
        return Job(
            command, self.root, prepare, (0, 1, 2) if "lychee" in str(command[0]) else (0, 1)
        )

    def cold(self, *, with_peers: bool) -> dict[str, Job]:
        kit = self.peers / "wiki"
        jobs = {
            "lint, no cache": self.job(WIKI, "lint", "--json", prepare=self.forget),
            "index, after lint": self.job(WIKI, "search", QUERY, prepare=self.forget_search),
            "index, no cache": self.job(WIKI, "search", QUERY, prepare=self.forget),
        }
        if with_peers:
            jobs["kit lint"] = self.job(kit, "check", "--all", "--format", "json")
        return jobs

    def peer_search(self) -> dict[str, Job]:
        kit = self.peers / "wiki"
        return {
            "kit index": self.job(kit, "index", "refresh", "--no-embed", prepare=self.forget_peer),
            "kit search": self.job(kit, "search", "--keyword-only", "--limit", "10", QUERY),
        }

    def lychee(self) -> Job:
        flags = "--offline --no-progress --include-wikilinks --fallback-extensions md --format json"
        base = ("--base-url", f"{self.root}/wiki/")
        return self.job(self.peers / "lychee", *flags.split(), *base, "wiki")

    def warm(self) -> dict[str, Job]:
        return {
            "lint, one edit": self.job(WIKI, "lint", "--json", prepare=self.edit),
            "search, one edit": self.job(WIKI, "search", QUERY, "--json", prepare=self.edit),
            "floor": self.job(sys.executable, "-c", FLOOR),
        }

    def writes(self) -> dict[str, Job]:
        """Each run writes something new, through `sh` only where that needs a fresh word."""

        def fresh_note() -> None:
            self.note.write_text(f"# Note {next(self.edits)}\n\nThe {QUERY} model was fitted.\n")

        def fresh_claim() -> None:
            self.note.write_text(f'{{"key": "bench/k{next(self.edits)}", "value": "1"}}\n')

        subprocess.run([WIKI, "init", "--json"], cwd=self.root, check=True, capture_output=True)
        subprocess.run([WIKI, "claim", "app/db", "SQLite"], cwd=self.root, capture_output=True)
        return {
            "search, adopted": self.job(WIKI, "search", QUERY, "--json", prepare=self.edit),
            "status": self.job(WIKI, "status", "--json"),
            "save": self.job(
                WIKI, "save", "--file", self.note, "--to", "Bench", prepare=fresh_note
            ),
            "claim": self.job(WIKI, "claim", "--batch", self.note, prepare=fresh_claim),
            "current KEY": self.job(WIKI, "current", "app/db", "--json"),
            "ingest of one note": self.job(WIKI, "ingest", self.note, "--new", prepare=fresh_note),
        }


def figures(bench: Bench, *, small: bool, with_peers: bool = True) -> dict[str, float]:
    cold, warm = bench.cold(with_peers=with_peers), bench.warm()
    if small:
        cold |= {"kit index": bench.peer_search()["kit index"]}
        warm |= {"kit search": bench.peer_search()["kit search"]}
    if with_peers:
        warm["lychee"] = bench.lychee()
    found = medians(cold, 7 if small else 3)
    medians(warm, 1)
    found |= medians(warm, 15 if small else 7)
    if not with_peers:
        return found
    ours = [job for name, job in (cold | warm).items() if name.startswith(("lint", "search"))]
    found["memory"] = max(map(peak_megabytes, [*ours, cold["index, no cache"]]))
    writes = bench.writes()
    medians(writes, 1)
    found |= medians(writes, 11 if small else 7)
    found["memory"] = max(found["memory"], *map(peak_megabytes, writes.values()))
    return found


def table(small: dict[str, float], large: dict[str, float]) -> str:
    def cell(found: dict[str, float], ours: str, other: str, label: str, target: float) -> str:
        ratio = found[ours] / found[other]
        verdict = "" if ratio <= target else ", **missed**"
        return f"{found[ours]:.2f} s, {ratio:.2f}x {label} (target {target:g}x{verdict})"

    kit = "llm-wiki-kit"
    rows = [
        ("Lint, no cache", "lint, no cache", ("kit lint", kit, 0.6), ("kit lint", kit, 0.35)),
        (
            "Lint after one edit",
            "lint, one edit",
            ("kit lint", kit, 0.15),
            ("lychee", "lychee", 0.5),
        ),
        (
            "Search after one edit",
            "search, one edit",
            ("kit search", kit, 0.7),
            ("floor", "the floor", 2),
        ),
        (
            "Building the search index, no cache",
            "index, no cache",
            ("kit index", kit, 0.5),
            ("tenth", "a tenth of it", 12),
        ),
        *((f"`{name}`", name, *[("search, adopted", "search", 2)] * 2) for name in WRITES),
    ]
    lines = ["| | `maths-en` | Large |", "|---|---|---|"]
    lines += [f"| {t} | {cell(small, n, *a)} | {cell(large, n, *b)} |" for t, n, a, b in rows]
    lines.append(
        f"| Peak memory, all processes | {small['memory']:.0f} MB (target 150) "
        f"| {large['memory']:.0f} MB (target 400) |"
    )
    for name in ("kit lint", "kit search", "kit index", "lychee", "floor"):
        cells = (f"{found[name]:.2f} s" if name in found else "" for found in (small, large))
        lines.append(f"| {name.replace('kit', f'{kit},').capitalize()} | {' | '.join(cells)} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peers", type=Path)
    parser.add_argument("--pages", type=int, default=30_000)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    peers = options.peers.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        os.environ.update(WIKI_STATE_DIR=str(work / "state"), WIKI_CONFIG_DIR=str(work / "config"))
        with tarfile.open(options.data / "vaults" / "maths-en.tar.gz") as archive:
            archive.extractall(work, filter="data")
        shutil.copytree(work / "maths-en", work / "small" / "wiki")
        small = figures(Bench(work / "small", peers), small=True)
        print(small, file=sys.stderr)
        by_size = {}
        for pages in (options.pages // 100, options.pages // 10, options.pages):
            generate(work / str(pages), pages, work / "maths-en")
            bench = Bench(work / str(pages), peers)
            by_size[pages] = figures(bench, small=False, with_peers=pages == options.pages)
            print(by_size[pages], file=sys.stderr)
    tenth = by_size[options.pages // 10]["index, no cache"]
    print(table(small, by_size[options.pages] | {"tenth": tenth}))
    if options.plot:
        names = ("index, no cache", "lint, no cache", "lint, one edit", "search, one edit")
        curves = {name: {n: found[name] for n, found in by_size.items()} for name in names}
        options.plot.write_text(log_log(curves, "pages", "seconds"))


if __name__ == "__main__":
    main()
