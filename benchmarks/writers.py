"""Writes a second by one writer, and by 16 that share a vault.

    python benchmarks/writers.py [--writes 96]

Each write is a whole `wiki save` process. It exits 1 if the 16 together are the slower.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WIKI = Path(sys.executable).with_name("wiki")
WRITERS = 16


def throughput(root: Path, writers: int, writes: int) -> float:
    def save(number: int) -> None:
        page = ("--to", f"Page {number % WRITERS}", "--actor", f"writer-{number % writers}")
        command = (WIKI, "save", f"Line {number}.", *page, "--vault", root)
        subprocess.run(command, check=True, capture_output=True)

    subprocess.run((WIKI, "init", root), check=True, capture_output=True)
    start = time.perf_counter()
    with ThreadPoolExecutor(writers) as pool:
        list(pool.map(save, range(writes)))
    seconds = time.perf_counter() - start
    text = "".join(page.read_text() for page in (root / "wiki" / "topics").glob("*.md"))
    if lost := [number for number in range(writes) if f"\nLine {number}." not in text]:
        raise SystemExit(f"These writes were lost: {lost}")
    return writes / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--writes", type=int, default=96)
    writes = parser.parse_args().writes
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        os.environ.update({f"WIKI_{k}_DIR": str(work / k) for k in ("CACHE", "STATE", "CONFIG")})
        one, many = (throughput(work / str(n), n, writes) for n in (1, WRITERS))
    print("| Writers | Writes a second |\n|---|---|")
    print(f"| 1 | {one:.1f} |\n| {WRITERS} | {many:.1f} ({many / one:.2f}x) |")
    sys.exit(many < one)


if __name__ == "__main__":
    main()
