"""Ingests 100 and 1,000 notes with the built-in planner: `python benchmarks/ingest.py`.

The notes are generated, and share people and systems, so that pages fill as they would in use.
It exits 1 if the larger run costs over 12 times the smaller, or takes over 500 MB.
"""

import argparse
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import Job, peak_megabytes

WIKI = [sys.executable, "-m", "wikiagent"]
SYLLABLES = ("ka", "lo", "mi", "ren", "sto", "va", "dur", "pel", "no", "thi", "gar", "bu")
SENTENCES = (
    "{person} reported that {system} handled {n} requests during the {a} {b} trial.",
    "The team asked {person} to move the {a} {b} service to {system} within {n} days.",
    "Most of the {a} problems came from the {b} queue, which {system} drains every {n} minutes.",
    "We agreed that the {a} budget for the {b} work stays at {n} hours for this quarter.",
)


def write_notes(folder: Path, count: int) -> None:
    rng = random.Random(1)

    def word() -> str:
        return "".join(rng.choices(SYLLABLES, k=3))

    def some(items: list[str], k: int) -> list[str]:
        return rng.choices(items, [1 / rank for rank in range(1, len(items) + 1)], k=k)

    people = [f"{word().title()} {word().title()}" for _ in range(count // 5)]
    systems = [f"{word().title()}DB" for _ in range(count // 10)]
    words = [word() for _ in range(2000)]
    folder.mkdir()
    for number in range(count):
        who, what, about = some(people, 3), some(systems, 2), some(words, 12)
        sentences = [
            rng.choice(SENTENCES).format(
                person=rng.choice(who),
                system=rng.choice(what),
                a=rng.choice(about),
                b=rng.choice(about),
                n=rng.randrange(2, 900),
            )
            for _ in range(20)
        ]
        body = "\n\n".join(" ".join(sentences[at : at + 4]) for at in range(0, 20, 4))
        (folder / f"{number}.md").write_text(f"# Meeting {number}\n\n{body}\n", encoding="utf-8")


def timed(job: Job) -> tuple[float, float]:
    """Wall and processor seconds."""
    job.prepare()
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(job.command, cwd=job.cwd, check=True, capture_output=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(scratch: Path, count: int) -> tuple[float, float]:
    notes, vault = scratch / f"notes-{count}", scratch / f"vault-{count}"
    write_notes(notes, count)

    def empty() -> None:
        for folder in (vault, scratch / "cache", scratch / "state"):
            shutil.rmtree(folder, ignore_errors=True)
        subprocess.run([*WIKI, "init", vault], check=True, capture_output=True)

    job = Job([*WIKI, "ingest", notes, "--vault", vault], scratch, empty, (0,))
    peak = peak_megabytes(job)
    wall, cpu = timed(job)
    made = len(list((vault / "wiki" / "entities").glob("*.md")))
    one = scratch / "one.md"
    one.write_text((notes / "0.md").read_text(encoding="utf-8") + "\nMore.\n", encoding="utf-8")
    _, more = timed(Job([*WIKI, "ingest", one, "--vault", vault], scratch))
    print(f"| {count:,} | {made} | {wall:.1f} s | {cpu:.1f} s | {peak:.0f} MB | {more:.1f} s |")
    return cpu, peak


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=1000, help="the size of the larger run")
    count = parser.parse_args().notes
    print("| Notes | Pages made | Wall | CPU | Peak memory | One more note, CPU |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("cache", "state", "config"):
            os.environ[f"WIKI_{name.upper()}_DIR"] = os.path.join(folder, name)
        small, _ = measure(Path(folder), count // 10)
        large, megabytes = measure(Path(folder), count)
    print(f"\nTen times the notes cost {large / small:.1f} times the CPU.")
    return int(large > 12 * small or megabytes > 500)


if __name__ == "__main__":
    sys.exit(main())
