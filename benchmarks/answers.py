"""Answer quality: whether `wiki query` opens with what holds now, and admits what it lacks.

    python benchmarks/answers.py DATA [--semantic] [--only histories|unanswerable] [--every N]

DATA/histories holds a folder for each set, with `sources/` and `questions.jsonl` (`question`,
`kind`, and `right` and `stale` as lists of `{quote}`; the kind `none` has no answer).
DATA/unanswerable/paragraphs.jsonl has `topic`, `text` and `questions` (`q`, `answers`).
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from wikiagent import Wiki

OPENING, READ = 1200, 4000  # Characters of an answer.
LEFT_OUT = 5  # Every fifth paragraph.

Row = dict[str, Any]


def rows(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def bare(text: str) -> str:
    """Keep only letters and digits, outside the addresses of links."""
    return "".join(filter(str.isalnum, re.sub(r"\]\([^)\s]*", "", text))).casefold()


def first_place(quotes: list[Row], text: str) -> float:
    places = (bare(text).find(bare(each["quote"])) for each in quotes)
    return min((place for place in places if place >= 0), default=float("inf"))


def history(wiki: Wiki, folder: Path, semantic: bool) -> Counter[str]:
    wiki.ingest(folder / "sources")
    if semantic:
        wiki.embed()
    counts: Counter[str] = Counter()
    for row in rows(folder / "questions.jsonl"):
        reply = wiki.query(row["question"], semantic=semantic)
        doubts = reply.found != "answer"
        if row["kind"] == "none":
            counts.update(unanswerable=1, admitted=int(doubts))
            continue
        stale = first_place(row["stale"], reply.answer[:READ])
        first = first_place(row["right"], reply.answer[:OPENING]) < stale
        lead = "".join(cited.text for cited in reply.citations[:1])
        counts.update(
            questions=1,
            first=int(first),
            top=int(first and first_place(row["right"], lead) < float("inf")),
            stale=int(stale < first_place(row["right"], reply.answer[:READ])),
            doubted=int(first and doubts),
        )
    return counts


def unanswerable(wiki: Wiki, root: Path, file: Path, semantic: bool, every: int) -> str:
    """Ask the questions of all paragraphs, of a vault that lacks some of the paragraphs."""
    paragraphs = rows(file)
    for number, row in enumerate(paragraphs):
        if number % LEFT_OUT:
            title = f"{row['topic'].replace('_', ' ')} {number}"
            (root / "wiki" / f"{number}.md").write_text(f"# {title}\n\n{row['text']}\n", "utf-8")
    if semantic:
        wiki.embed()
    counts: Counter[str] = Counter()
    asked = [(n, q) for n, row in enumerate(paragraphs) for q in row["questions"] if q["answers"]]
    for number, question in asked[::every]:
        reply = wiki.query(question["q"], semantic=semantic)
        kind = "present" if number % LEFT_OUT else "missing"
        opens = any(answer in reply.answer[:OPENING] for answer in question["answers"])
        counts.update({kind: 1, f"{kind} doubted": reply.found != "answer", f"{kind} opens": opens})
    missing, present = counts["missing"], counts["present"]
    return (
        f"Of {missing} missing answers, {counts['missing doubted'] / missing:.1%} are admitted. "
        f"Of {present} present ones, {counts['present doubted'] / present:.1%} are doubted, "
        f"and {counts['present opens'] / present:.1%} are in the opening."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--only", choices=("histories", "unanswerable"))
    parser.add_argument("--every", type=int, default=1, help="ask every Nth unanswerable question")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as made:
        home = Path(made)
        for kind in ("cache", "state", "config"):
            os.environ[f"WIKI_{kind.upper()}_DIR"] = str(home / kind)

        def vault(name: str) -> Wiki:
            Wiki.init(home / name)
            return Wiki.open(home / name)

        if options.only != "unanswerable":
            columns = ("questions", "first", "top", "stale", "doubted", "unanswerable", "admitted")
            print("| Set |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
            total: Counter[str] = Counter()
            for folder in sorted((options.data / "histories").glob("*/")):
                counts = history(vault(folder.name), folder, options.semantic)
                total.update(counts)
                print(f"| {folder.name} |", " | ".join(str(counts[c]) for c in columns), "|")
            print("| All |", " | ".join(str(total[c]) for c in columns), "|\n")
        if options.only != "histories":
            file = options.data / "unanswerable/paragraphs.jsonl"
            print(unanswerable(vault("u"), home / "u", file, options.semantic, options.every))


if __name__ == "__main__":
    main()
