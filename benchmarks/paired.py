"""Times this version beside another install, such as the last release, turn by turn.

    python benchmarks/paired.py DATA OTHER [--pages N] [--runs 9] [--only GROUP ...]

DATA holds vaults/maths-en.tar.gz. OTHER is the other install's `wiki` program. Each side has a
vault, a home and a cache of its own. With `--pages`, the vault is a generated one.
"""

import argparse
import os
import shutil
import statistics
import sys
import tarfile
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import hooks
import speed
from large_vault import generate
from measure import Job, medians

Timers = dict[str, Callable[[], float]]


def timers(jobs: dict[str, Job]) -> Timers:
    return {name: partial(lambda job: medians({"": job}, 1)[""], job) for name, job in jobs.items()}


def cold(root: Path) -> Timers:
    return timers(speed.Bench(root).cold())


def warm(root: Path) -> Timers:
    bench = speed.Bench(root)
    question = bench.job("query", f"What is {speed.QUERY}?", prepare=bench.edit)
    return timers(bench.warm() | {"`query`": question})


def everyday(root: Path) -> Timers:
    jobs = speed.Bench(root).everyday()
    # The first release has no such command.
    return timers({name: job for name, job in jobs.items() if name != "`timeline`"})


def whole_vault(root: Path) -> Timers:
    bench, site = speed.Bench(root), root.with_name("site")
    bench.run("init")
    clear = partial(shutil.rmtree, site, ignore_errors=True)
    export = bench.job("export", "html", "--out", site, prepare=clear)
    return timers({speed.MOVE: bench.move(), "`export html`": export})


def hook_events(root: Path, matrix: bool = False) -> Timers:
    vault = hooks.prepare(root, root.parent, 200, matrix)
    jobs = hooks.jobs(vault, root.parent, matrix)
    return {name: partial(lambda job: job()[0], job) for name, job in jobs.items()}


GROUPS = {
    "cold": cold,
    "warm": warm,
    "everyday": everyday,
    "whole-vault": whole_vault,
    "hooks": hook_events,
    "hooks-matrix": partial(hook_events, matrix=True),
}


class Side:
    """One install, with the environment and working folder that its jobs were set up in."""

    def __init__(self, program: Path, pages: Path, home: Path, group: str) -> None:
        self.program, self.environment, self.cwd = program, {"HOME": str(home)}, home
        shutil.copytree(pages, home / "notes" / "wiki")
        self.enter()
        self.timers = GROUPS[group](home / "notes")
        self.environment, self.cwd = dict(os.environ), Path.cwd()

    def enter(self) -> None:
        speed.WIKI = hooks.WIKI = self.program
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(self.environment, PATH=path)
        os.chdir(self.cwd)

    def time(self, name: str) -> float:
        self.enter()
        return self.timers[name]()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("other", type=Path)
    parser.add_argument("--pages", type=int)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    options = parser.parse_args()
    programs = [options.other.absolute(), Path(sys.executable).with_name("wiki")]
    print("| | Other, ms | This, ms | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        with tarfile.open(options.data / "vaults" / "maths-en.tar.gz") as archive:
            archive.extractall(work, filter="data")
        pages = work / "maths-en"
        if options.pages:
            generate(work / "large", options.pages, pages)
            pages = work / "large" / "wiki"
        for group in options.only:
            sides = [Side(p, pages, work / f"{group}-{n}", group) for n, p in enumerate(programs)]
            times = {name: ([], []) for name in sides[0].timers}
            for _ in range(options.runs + 1):
                for name, pair in times.items():
                    for side, seconds in zip(sides, pair, strict=True):
                        seconds.append(side.time(name))
            for name, pair in times.items():
                # The first round warms the caches.
                other, this = (statistics.median(seconds[1:]) * 1000 for seconds in pair)
                row = f"| {group}: {name} | {other:.0f} | {this:.0f} | {this / other:.2f} |"
                print(row, flush=True)
        os.chdir(work.parent)


if __name__ == "__main__":
    main()
