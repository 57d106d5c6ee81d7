"""Generates a vault of any size with the shape of the largest known agent-kept wiki.

    python benchmarks/large_vault.py SAMPLE FOLDER [PAGES]

The constants are that wiki's counts, and smaller vaults keep their proportions. The prose is the
paragraphs of SAMPLE, a real vault, with half of the longer words exchanged for coined ones, so
that sentences do not repeat and the vocabulary grows with the size, as it does in real text.
"""

import random
import re
import sys
from itertools import accumulate
from pathlib import Path

PAGES = 32_479
BYTES = 183_000_000
LARGEST_PAGE = 2_200_000
VOCABULARY = 600_000
WITH_SUMMARY = 479
LINKED = 2_479
INDEXED = 6_479
BROKEN_BY_TITLE, BROKEN_BY_SPELLING, BROKEN_OUTRIGHT = 15_654, 7_190, 3_177
CONTRADICTIONS = 660

LINKS_PER_PAGE = 3
FOLDERS = {"entity": "entities", "concept": "concepts", "topic": "topics", "project": "projects"}
LONG_WORD = re.compile(r"(?<![\\\w-])([a-z]{6,})\b")


class Prose:
    """Draws words by Zipf's law, and paragraphs that use them."""

    def __init__(self, rng: random.Random, sample: Path) -> None:
        self.rng = rng
        self.paragraphs = [LONG_WORD.split(text) for text in _paragraphs(sample)]
        real = sorted({word for parts in self.paragraphs for word in parts[1::2]})
        self.vocabulary = [rng.choice(real)[:4] + rng.choice(real)[2:] for _ in range(VOCABULARY)]
        self.weights = list(accumulate(1 / rank for rank in range(20, VOCABULARY + 20)))

    def words(self, count: int) -> list[str]:
        return self.rng.choices(self.vocabulary, cum_weights=self.weights, k=count)

    def name(self) -> str:
        return " ".join(self.rng.sample(self.vocabulary, 3)).capitalize()

    def paragraph(self) -> str:
        parts = list(self.rng.choice(self.paragraphs))
        places = self.rng.sample(range(1, len(parts), 2), len(parts) // 4)
        for place, word in zip(places, self.words(len(places)), strict=True):
            parts[place] = word
        return "".join(parts)

    def body(self, size: float) -> list[str]:
        """Return paragraphs and headings of about `size` bytes."""
        blocks: list[str] = []
        while size > 0:
            if len(blocks) % 5 == 4:
                blocks.append(f"## {' '.join(self.words(2)).capitalize()}")
            blocks.append(self.paragraph())
            size -= len(blocks[-1].encode()) + 2
        return blocks


def generate(root: Path, pages: int, sample: Path) -> None:
    def scaled(count: int) -> int:
        return max(1, round(count * pages / PAGES))

    rng = random.Random(pages)
    prose = Prose(rng, sample)
    titles = [prose.name() for _ in range(pages)]
    names = [title.lower().replace(" ", "-") for title in titles]
    hubs = names[: scaled(LINKED)]
    # Squaring gives a few of the linked pages most of the links.
    links = [
        [hubs[int(rng.random() ** 2 * len(hubs))] for _ in range(LINKS_PER_PAGE)] for _ in names
    ]
    broken = rng.sample(titles, scaled(BROKEN_BY_TITLE))
    broken += [title.replace(" ", "_") for title in rng.sample(titles, scaled(BROKEN_BY_SPELLING))]
    broken += [prose.name() for _ in range(scaled(BROKEN_OUTRIGHT))]
    for target in broken:
        rng.choice(links).append(target)
    planted: list[list[str]] = [[] for _ in names]
    for _ in range(scaled(CONTRADICTIONS)):
        subject = prose.name()
        for page, days in zip(rng.sample(planted, 2), rng.sample(range(2, 99), 2), strict=True):
            page.append(f"{subject} keeps its records for {days} days.")

    usual = (BYTES - LARGEST_PAGE) / PAGES - 690
    for folder in FOLDERS.values():
        (root / "wiki" / folder).mkdir(parents=True)
    for number, (name, title) in enumerate(zip(names, titles, strict=True)):
        size = scaled(LARGEST_PAGE) if number == 0 else rng.uniform(0.2, 1.8) * usual
        type = rng.choice(list(FOLDERS))
        summary = f"summary: {' '.join(prose.words(10))}\n" if number < scaled(WITH_SUMMARY) else ""
        (root / "wiki" / FOLDERS[type] / f"{name}.md").write_text(
            f"---\ntitle: {title}\ntype: {type}\n{summary}"
            f"created: 2026-01-05\nupdated: 2026-11-{1 + number % 28:02}\n"
            f"tags: [{rng.choice(prose.vocabulary[:200])}]\n---\n# {title}\n\n"
            + "\n\n".join(prose.body(size) + planted[number])
            + "\n\n## Related\n\n"
            + "".join(f"- [[{target}]]\n" for target in links[number]),
            encoding="utf-8",
        )
    rows = (f"- [[{name}]]: {' '.join(prose.words(10))}\n" for name in names[: scaled(INDEXED)])
    (root / "wiki" / "index.md").write_text("# Index\n\n" + "".join(rows), encoding="utf-8")


def _paragraphs(sample: Path) -> list[str]:
    found = []
    for file in sorted(sample.rglob("*.md")):
        for paragraph in file.read_text(encoding="utf-8").split("\n\n"):
            text = re.sub(r"\[\[(?:[^\]|]*\|)?([^\]]*)\]\]", r"\1", paragraph.strip())
            whole = text.count("$") % 2 == 0 and not re.search(r"```|\$\$|\[\[|\]\(|^---|<", text)
            if 120 < len(text) < 1500 and whole and len(LONG_WORD.findall(text)) > 3:
                found.append(text)
    return found


if __name__ == "__main__":
    generate(Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else PAGES, Path(sys.argv[1]))
