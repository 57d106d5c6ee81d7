"""Generates a vault of any size from the paragraphs of a real one.

At 30,000 pages it has 115 MB, one page of 2 MB and 25,000 broken links, as the largest known
agent-kept wiki does. Smaller ones keep those proportions.
"""

import random
import re
from pathlib import Path

FULL_PAGES = 30_000
FULL_BYTES = 115_000_000
FULL_BROKEN = 25_000
FULL_LARGEST = 2_000_000
LINKS_PER_PAGE = 8
FOLDERS = {"entity": "entities", "concept": "concepts", "topic": "topics", "project": "projects"}


def generate(root: Path, pages: int, sample: Path) -> None:
    rng = random.Random(pages)
    paragraphs = _paragraphs(sample)
    words = sorted({w.lower() for p in paragraphs for w in re.findall(r"\b[A-Za-z]{5,12}\b", p)})
    names = sorted({"-".join(rng.sample(words, 3)) for _ in range(pages * 2)})
    rng.shuffle(names)
    names, absent = names[:pages], names[pages:]
    share = pages / FULL_PAGES
    broken = set(rng.sample(range(pages), round(FULL_BROKEN * share)))
    usual = (FULL_BYTES - FULL_LARGEST) / FULL_PAGES - 850
    for folder in FOLDERS.values():
        (root / "wiki" / folder).mkdir(parents=True)
    for number, name in enumerate(names):
        # Squaring makes a few pages hubs and leaves many with hardly a link.
        targets = [names[int(rng.random() ** 2 * pages)] for _ in range(LINKS_PER_PAGE)]
        if number in broken:
            # Most broken links in real wikis use a page's title instead of its file name.
            near = rng.choice(names).replace("-", " ")
            targets.append(near if rng.random() < 0.8 else rng.choice(absent))
        size = FULL_LARGEST * share if number == 0 else rng.uniform(0.2, 1.8) * usual
        body: list[str] = []
        while size > 0:
            if len(body) % 5 == 4:
                body.append(f"## {rng.choice(words).capitalize()}")
            body.append(rng.choice(paragraphs))
            size -= len(body[-1].encode()) + 2
        type = rng.choice(list(FOLDERS))
        title = name.replace("-", " ").capitalize()
        (root / "wiki" / FOLDERS[type] / f"{name}.md").write_text(
            f"---\ntype: {type}\nsummary: {' '.join(rng.sample(words, 10))}\n"
            f"created: 2026-01-05\nupdated: 2026-11-{1 + number % 28:02}\n"
            f"tags: [{rng.choice(words[:200])}]\n---\n# {title}\n\n"
            + "\n\n".join(body)
            + "\n\n## Related\n\n"
            + "".join(f"- [[{target}]]\n" for target in targets),
            encoding="utf-8",
        )


def _paragraphs(sample: Path) -> list[str]:
    found = []
    for file in sorted(sample.rglob("*.md")):
        for paragraph in file.read_text(encoding="utf-8").split("\n\n"):
            text = re.sub(r"\[\[(?:[^\]|]*\|)?([^\]]*)\]\]", r"\1", paragraph.strip())
            whole = text.count("$") % 2 == 0 and not re.search(r"```|\$\$|\[\[|\]\(|^---|<", text)
            if 120 < len(text) < 1500 and whole:
                found.append(text)
    return found
