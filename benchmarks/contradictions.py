"""Plants pairs of sentences in a vault, and reports which of them `possible-contradiction` finds.

    python benchmarks/contradictions.py [FOLDER]

With a folder of Markdown, the pairs go into random pages of a copy of it.
"""

import csv
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from wikiagent import Wiki

PAIRS = Path(__file__).parent / "data" / "contradictions.tsv"


def main(folder: str | None) -> None:
    with PAIRS.open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WIKI_CACHE_DIR"] = f"{scratch}/cache"
        root = Path(scratch, "vault")
        shutil.copytree(folder, root) if folder else root.mkdir()
        pages = sorted((root / "wiki" if (root / "wiki").is_dir() else root).rglob("*.md"))
        pages = [page for page in pages if page.stem not in ("index", "log")]
        pages = pages or [root / f"{name}.md" for name in ("alder", "birch", "cedar", "elm")]
        rng = random.Random(1)
        for pair in pairs:
            for page, side in zip(rng.sample(pages, 2), ("first", "second"), strict=True):
                with page.open("a", encoding="utf-8") as file:
                    file.write(f"\n\n{pair[side]}\n")
        messages = [
            f.message for f in Wiki.open(root).lint(rules=["possible-contradiction"]).findings
        ]

    planted, found = Counter(pair["kind"] for pair in pairs), Counter[str]()
    for pair in pairs:
        sentences = [pair[side].rstrip("。") for side in ("first", "second")]
        reported = [m for m in messages if all(sentence in m for sentence in sentences)]
        messages = [message for message in messages if message not in reported]
        found[pair["kind"]] += bool(reported)
        if bool(reported) == (pair["kind"] == "none"):
            print("wrongly reported:" if reported else "missed:", *sentences)
    for message in messages:
        print("not planted:", message.split("\n")[0])
    for kind, count in planted.items():
        print(f"{kind:10}{found[kind]} of {count} reported")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else None)
