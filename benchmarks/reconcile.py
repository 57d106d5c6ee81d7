"""Reports how often `wiki reconcile` offers the other side of a real contradiction.

    python benchmarks/reconcile.py DATA [--untitled]

DATA has `contradictions/pairs.jsonl` and `unanswerable/paragraphs.jsonl`. Each side of a pair, and
each paragraph, is a source of its own, titled by its topic or, with `--untitled`, by a number.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from wikiagent import Wiki

Row = dict[str, Any]


def build(data: Path, root: Path, *, titled: bool = True) -> tuple[Wiki, list[tuple[str, str]]]:
    """Make the vault, and return it with the source pages of each pair's two sides."""
    pairs = [row for row in _rows(data / "contradictions/pairs.jsonl") if not row["same_text"]]
    texts = {row["text"]: row["topic"] for row in _rows(data / "unanswerable/paragraphs.jsonl")}
    texts |= {row[side]: row["topic"] for side in "ab" for row in pairs}
    Wiki.init(root)
    wiki = Wiki.open(root)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number:03}.md") for number in range(len(texts))]
        for file, (text, topic) in zip(files, texts.items(), strict=True):
            title = f"{topic.replace('_', ' ') if titled else 'Note'} n{file.stem}"
            file.write_text(f"# {title}\n\n{text}\n", encoding="utf-8")
        pages = dict(zip(texts, (s.page or "" for s in wiki.ingest(*files).sources), strict=True))
    return wiki, [(pages[row["a"]], pages[row["b"]]) for row in pairs]


def _rows(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def main(data: Path, titled: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WIKI_CACHE_DIR"] = f"{scratch}/cache"
        wiki, pairs = build(data, Path(scratch, "vault"), titled=titled)
        asked = [*pairs, *(pair[::-1] for pair in pairs)]
        offered = first = 0
        for source, other in asked:
            has = [other in [o.page for o in item.others] for item in wiki.reconcile(source).items]
            offered, first = offered + any(has), first + any(has[:1])
            if not any(has):
                print(f"missed: {source} against {other}")
        print(f"Of {len(asked)} sides, {offered} get the other; in the first item, {first}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--untitled" not in sys.argv)
