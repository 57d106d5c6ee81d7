"""Ingests 100 and 1,000 notes, then zipped ChatGPT exports of 200 and 2,000 conversations.

    python benchmarks/ingest.py [--notes N] [--conversations N]

The texts are generated, and share people and systems, so that pages fill as they would in use.
It exits 1 if a larger run costs over 12 times the smaller, or takes over 500 MB.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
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


def texts(count: int) -> Iterator[list[str]]:
    """Yield the five paragraphs of each text."""
    rng = random.Random(1)

    def word() -> str:
        return "".join(rng.choices(SYLLABLES, k=3))

    def some(items: list[str], k: int) -> list[str]:
        return rng.choices(items, [1 / rank for rank in range(1, len(items) + 1)], k=k)

    people = [f"{word().title()} {word().title()}" for _ in range(count // 5)]
    systems = [f"{word().title()}DB" for _ in range(count // 10)]
    words = [word() for _ in range(2000)]
    for _ in range(count):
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
        yield [" ".join(sentences[at : at + 4]) for at in range(0, 20, 4)]


def write_notes(folder: Path, count: int) -> Path:
    folder.mkdir()
    for number, paragraphs in enumerate(texts(count)):
        body = "\n\n".join(paragraphs)
        (folder / f"{number}.md").write_text(f"# Meeting {number}\n\n{body}\n", encoding="utf-8")
    return folder


def write_export(stem: Path, count: int) -> Path:
    """Write conversations of ten messages, each with one more reply that was discarded."""
    conversations = []
    for number, paragraphs in enumerate(texts(count)):
        start, nodes = 1_700_000_000 + number * 20_000, {}
        turns = [turn for text in paragraphs for turn in (f"Is it so that {text[:50]}?", text)]
        for at, words in enumerate([*turns, paragraphs[0]]):
            role = "assistant" if at % 2 or at == len(turns) else "user"
            message = {
                "author": {"role": role},
                "create_time": start + at * 60,
                "content": {"content_type": "text", "parts": [words]},
                "metadata": {"request_id": f"{number}-{at}", "padding": "." * 400},
            }
            nodes[str(at)] = {"parent": str(at - 1 if at < len(turns) else 0), "message": message}
        about = {"id": str(number), "title": f"Chat {number}", "create_time": start}
        conversations.append(about | {"mapping": nodes, "current_node": str(len(turns) - 1)})
    with zipfile.ZipFile(path := stem.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", json.dumps(conversations))
    return path


def timed(job: Job) -> tuple[float, float, float]:
    """Return wall seconds, processor seconds and peak megabytes."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    peak = peak_megabytes(job)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak


def measure(
    scratch: Path, kind: str, write: Callable[[Path, int], Path], count: int
) -> tuple[float, float]:
    given, vault = write(scratch / f"{kind}-{count}", count), scratch / f"vault-{kind}-{count}"
    subprocess.run([*WIKI, "init", vault], check=True, capture_output=True)
    wall, cpu, peak = timed(
        Job([*WIKI, "ingest", given, "--vault", vault], scratch, exit_codes=(0,))
    )
    made = len(list((vault / "wiki" / "entities").glob("*.md")))
    one = scratch / "one.md"
    one.write_text("\n\n".join(next(texts(count))) + "\n\nMore.\n", encoding="utf-8")
    _, more, _ = timed(Job([*WIKI, "ingest", one, "--vault", vault], scratch))
    cells = f"{made} | {wall:.1f} s | {cpu:.1f} s | {peak:.0f} MB | {more:.1f} s"
    print(f"| {count:,} {kind} | {cells} |", flush=True)
    return cpu, peak


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=1000, help="in the larger run; 0 for none")
    parser.add_argument("--conversations", type=int, default=2000, help="likewise")
    counts, ratios, failed = vars(parser.parse_args()), [], False
    print("| Input | Pages made | Wall | CPU | Peak memory | One more note, CPU |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("cache", "state", "config"):
            os.environ[f"WIKI_{name.upper()}_DIR"] = os.path.join(folder, name)
        for kind, write in (("notes", write_notes), ("conversations", write_export)):
            if not counts[kind]:
                continue
            small, _ = measure(Path(folder), kind, write, counts[kind] // 10)
            large, megabytes = measure(Path(folder), kind, write, counts[kind])
            ratios.append(f"Ten times the {kind} cost {large / small:.1f} times the CPU.")
            failed |= large > 12 * small or megabytes > 500
    print("", *ratios, sep="\n")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
