"""Times `reconcile SOURCE` against a search, and measures what a brief adds to its source.

    python benchmarks/reconcile_speed.py DATA [--pages N]

The vault is generated from DATA's `maths-en`, and the source is a two-page note of its paragraphs.
"""

import argparse
import json
import os
import tarfile
import tempfile
from pathlib import Path

from large_vault import PAGES, generate
from measure import medians
from speed import QUERY, Bench

from wikiagent.text.tokens import tokens

NOTE_WORDS, CLAIMS = 900, 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=PAGES)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        os.environ.update(WIKI_STATE_DIR=str(work / "state"), WIKI_CONFIG_DIR=str(work / "config"))
        os.environ.pop("WIKI_VAULT", None)
        with tarfile.open(options.data / "vaults" / "maths-en.tar.gz") as archive:
            archive.extractall(work, filter="data")
        generate(work / "vault", options.pages, work / "maths-en")
        bench = Bench(work / "vault")
        pages = sorted((bench.root / "wiki").rglob("*.md"))
        bench.run("init")
        rows = ({"key": f"{page.stem}/limit", "value": "12"} for page in pages[:CLAIMS])
        bench.note.write_text("\n".join(map(json.dumps, rows)))
        bench.run("claim", "--batch", str(bench.note))
        note = "# Two pages\n"
        while len(note.split()) < NOTE_WORDS:
            note += "\n" + pages.pop().read_text().split("\n\n")[1] + "\n"
        bench.note.write_text(note)
        brief = bench.run("ingest", str(bench.note), "--brief", "--date", "2025-03-04").decode()
        jobs = {"search": bench.job("search", QUERY), "list": bench.job("reconcile", "Two pages")}
        medians(jobs, 1)
        seconds = medians(jobs, 5)
    ratio = seconds["list"] / seconds["search"]
    print(f"reconcile SOURCE: {seconds['list']:.2f} s, {ratio:.1f}x a search")
    print(
        f"The brief: {tokens(note):,} tokens of source, and {tokens(brief) - tokens(note):,} more"
    )


if __name__ == "__main__":
    main()
