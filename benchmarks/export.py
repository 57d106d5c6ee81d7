"""Time and peak memory of each export, at 1,000 and 10,000 generated pages.

    python benchmarks/export.py DATA

DATA holds vaults/maths-en.tar.gz, whose paragraphs fill the pages. One page in 100 is private.
"html, again" is a second export to the same folder, after a line is added to one page.
"""

import argparse
import os
import resource
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from large_vault import generate
from measure import Job, peak_megabytes

from wikiagent.operations.export import FORMATS

WIKI = Path(sys.executable).with_name("wiki")
SIZES = (1_000, 10_000)
AGAIN = "html, again"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--site", action="store_true", help="Leave out the other formats.")
    arguments = parser.parse_args()
    data, formats = arguments.data, ["html"] if arguments.site else FORMATS
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["WIKI_CACHE_DIR"] = str(scratch / "cache")
        with tarfile.open(data / "vaults/maths-en.tar.gz") as archive:
            archive.extractall(scratch / "sample", filter="data")
        print("| Format | Pages | Wall, s | CPU, s | Peak, MB |\n|---|--:|--:|--:|--:|")
        for size in SIZES:
            root = scratch / f"vault-{size}"
            generate(root, size, scratch / "sample")
            for page in sorted(root.rglob("*.md"))[::100]:
                page.write_bytes(page.read_bytes().replace(b"---\n", b"---\nprivate: true\n", 1))
            # Fills the cache, as any earlier command would have.
            peak_megabytes(Job([WIKI, "status", "--vault", root], root, exit_codes=(0,)))
            for name in (*formats, AGAIN):
                if name == AGAIN:
                    with sorted(root.rglob("*.md"))[1].open("a") as page:
                        page.write("\nOne more line.\n")
                format = name.partition(",")[0]
                command = [WIKI, "export", format, "--out", scratch / f"{format}-{size}"]
                wall, cpu = time.perf_counter(), cpu_seconds()
                peak = peak_megabytes(Job([*command, "--vault", root], root, exit_codes=(0,)))
                wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
                print(f"| {name} | {size:,} | {wall:.1f} | {cpu:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
