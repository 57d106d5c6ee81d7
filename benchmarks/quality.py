"""Search quality: nDCG@10 and recall@10 of `wiki search`, beside SQLite FTS5.

    python benchmarks/quality.py DATA [--half report|tune|all] [--semantic] [--json]

DATA holds one folder for each set, with `corpus.jsonl` (`id`, `title`, `text`) and
`queries.jsonl` (`text`, `relevant`). Rows with a `group` are searched within it. A folder whose
name ends in a language code, such as `xquad-ru`, gets a vault in that language.
"""

import argparse
import json
import math
import os
import re
import sqlite3
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from wikiagent import Wiki
from wikiagent.markdown import frontmatter

DEPTH = 10
# The ranking's constants were chosen on the first, third, fifth... query of each set.
HALVES = {"tune": slice(0, None, 2), "report": slice(1, None, 2), "all": slice(None)}

Row = dict[str, Any]
Searcher = Callable[[list[Row], list[str], str], list[list[str]]]


def ndcg(found: Sequence[str], relevant: set[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(DEPTH)]
    earned = sum(gain for gain, id in zip(gains, found, strict=False) if id in relevant)
    return earned / sum(gains[: len(relevant)])


def recall(found: Sequence[str], relevant: set[str]) -> float:
    return len(relevant.intersection(found[:DEPTH])) / len(relevant)


def fts5(documents: list[Row], queries: list[str], language: str) -> list[list[str]]:
    """BM25 over whole documents, with the Porter stemmer, matching any word."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE d USING fts5(id UNINDEXED, title, text, tokenize=porter)")
        db.executemany("INSERT INTO d VALUES (:id, :title, :text)", documents)
        select = f"SELECT id FROM d WHERE d MATCH ? ORDER BY rank LIMIT {DEPTH}"
        matches = [" OR ".join(f'"{word}"' for word in re.findall(r"\w+", q)) for q in queries]
        return [[id for (id,) in db.execute(select, (match or '""',))] for match in matches]


def wiki(
    documents: list[Row],
    queries: list[str],
    language: str,
    *,
    set_language: bool = True,
    semantic: bool = False,
) -> list[list[str]]:
    """Each document becomes a page, under a name that says nothing about it."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WIKI_CACHE_DIR"] = str(Path(scratch, "cache"))
        root = Path(scratch, "vault")
        (root / "wiki").mkdir(parents=True)
        languages = f'languages = ["{language}"]\n' if set_language else ""
        (root / "wiki.toml").write_text(f"format = 1\n{languages}", encoding="utf-8")
        ids = {f"wiki/d{n:06}.md": document["id"] for n, document in enumerate(documents)}
        for path, document in zip(ids, documents, strict=True):
            head = frontmatter.render({"title": document["title"]}) if document["title"] else ""
            (root / path).write_text(head + document["text"] + "\n", encoding="utf-8")
        vault = Wiki.open(root, actor="benchmark")
        if semantic:
            vault.embed()
        batch = vault.search_batch(queries, limit=DEPTH, semantic=semantic)
        return [[ids[hit.page] for hit in found.results] for found in batch]


def measure(folder: Path, half: str, searchers: dict[str, Searcher]) -> Row:
    documents, queries = (_rows(folder / f"{name}.jsonl") for name in ("corpus", "queries"))
    queries = [query for query in queries[HALVES[half]] if query["relevant"]]
    language = match[1] if (match := re.search(r"-([a-z]{2})$", folder.name)) else "en"
    groups: dict[str, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((documents, queries)):
        for row in rows:
            groups[row.get("group", "")][side].append({"title": "", **row})
    scores = {}
    for name, search in searchers.items():
        print(f"{folder.name}: {name}", file=sys.stderr, flush=True)
        pairs = [
            (found, set(query["relevant"]))
            for corpus, asked in groups.values()
            for query, found in zip(
                asked, search(corpus, [q["text"] for q in asked], language), strict=True
            )
        ]
        scores[name] = {
            "ndcg": fmean(ndcg(*pair) for pair in pairs),
            "recall": fmean(recall(*pair) for pair in pairs),
        }
    return {
        "set": folder.name,
        "documents": len(documents),
        "queries": len(queries),
        "scores": scores,
    }


def table(results: list[Row]) -> str:
    rows = [["nDCG@10 / recall@10", *(result["set"] for result in results)]]
    rows.append(["---"] * len(rows[0]))
    for name in results[0]["scores"]:
        rows.append(
            [name, *("{ndcg:.3f} / {recall:.3f}".format(**r["scores"][name]) for r in results)]
        )
    rows.append(["Documents, queries", *(f"{r['documents']:,}, {r['queries']:,}" for r in results)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _rows(file: Path) -> list[Row]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of sets, or one set")
    parser.add_argument("--half", choices=HALVES, default="report", help="which queries to ask")
    parser.add_argument("--no-language", action="store_true", help="also try with no language set")
    parser.add_argument("--semantic", action="store_true", help="also try embeddings (slow)")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    options = parser.parse_args()
    folders = sorted(file.parent for file in options.data.rglob("corpus.jsonl"))
    if not folders:
        parser.error(f"there is no corpus.jsonl under {options.data}")
    searchers: dict[str, Searcher] = {"SQLite FTS5": fts5, "wiki": wiki}
    if options.no_language:
        searchers["wiki, no language set"] = partial(wiki, set_language=False)
    if options.semantic:
        searchers["wiki --semantic"] = partial(wiki, semantic=True)
    results = [measure(folder, options.half, searchers) for folder in folders]
    print(json.dumps({"half": options.half, "sets": results}) if options.json else table(results))


if __name__ == "__main__":
    main()
