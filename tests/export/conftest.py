import os
from urllib.parse import unquote

import lxml.html
import pytest

SOURCES = {
    "Architecture review": "Replace SQLite with PostgreSQL. Three shops now write orders at once, "
    "and the till waits on a lock every morning.",
    "Runbook": "Backups run at 02:00 every night. Restores are rehearsed each quarter.",
    "Incident review": "The backup started at 04:00 and overlapped the first orders. "
    "Nobody could say when Backups were last restored.",
}
PAGES = {
    "PostgreSQL": ("entity", "Holds orders and stock for all three shops.\n\nIt is copied by "
                   "[[Backups#Restoring|the nightly job]], and feeds the [[Order queue]]."),
    "SQLite": ("entity", "The first database, still used by the [[Till]] while it is offline."),
    "Till": ("entity", "The counter app in each shop. It sends to the [[Order queue]]."),
    "Order queue": ("concept", "Carries orders from the tills to the ovens, once and in order."),
    "Idempotency": ("concept", "Why the [[Order queue]] may be sent an order twice by a [[Till]]."),
    "Crème brûlée": ("topic", "The one recipe that the [[Order queue]] cannot schedule."),
    "Backups": ("concept", """How [[PostgreSQL]] is copied, and how to bring it back.

> [!warning] The start time is disputed
> The [[Runbook]] and the [[Incident review]] disagree.

## What is kept

| Copy | Kept for | Where |
|---|---|---|
| Nightly | 30 days | Off site |
| Monthly | 7 years[^1] | Cold storage |

## Restoring

A restore takes ==about 40 minutes==. Stop the [[Order queue]] first.

```sh
pg_restore --clean --dbname orders latest.dump
```

- [x] Rehearse in January
- [ ] Rehearse in April

[^1]: The tax office asks for it.
"""),
}  # fmt: skip


@pytest.fixture
def bakery(wiki, tmp_path):
    """A small wiki with a replaced decision and an open conflict."""
    for title, text in SOURCES.items():
        (tmp_path / f"{title}.md").write_text(f"# {title}\n\n{text}\n")
    wiki.json("ingest", *(tmp_path / f"{title}.md" for title in SOURCES))
    for title, (type, text) in PAGES.items():
        wiki.json("save", text, "--to", title, "--type", type)

    def claim(key, value, *more):
        return wiki.json("claim", key, value, *more)["id"]

    old = claim(
        "app/database", "SQLite", "--decision", "--from", "2025-02-10", "--reason", "One shop."
    )
    claim(
        "app/database", "PostgreSQL", "--decision", "--supersedes", old, "--from", "2025-09-04",
        "--source", "Architecture review", "--quote", "Replace SQLite with PostgreSQL.",
    )  # fmt: skip
    claim("backup/time", "02:00", "--source", "Runbook", "--quote", "Backups run at 02:00")
    claim("backup/time", "04:00", "--source", "Incident review", "--quote", "started at 04:00")
    return wiki


class Site:
    """An exported site, read as a browser would read it."""

    def __init__(self, wiki, folder, *options):
        self.exported = wiki.json("export", "html", "--out", folder, *options)
        self.folder = folder

    def page(self, name):
        """The page at this path, or else the one with this name."""
        file = self.folder / name
        (file,) = [file] if file.is_file() else self.folder.glob(f"pages/**/{name}.html")
        root = lxml.html.fromstring(file.read_text("utf-8"))
        # Not `base_url`, where libxml2 makes a URL of a Windows path.
        root.set("file", str(file))
        return root

    def find(self, name, selector):
        return self.page(name).cssselect(selector)

    def texts(self, name, selector):
        return [" ".join(found.text_content().split()) for found in self.find(name, selector)]

    def follow(self, link):
        """The element that a link lands on."""
        path, _, id = map(unquote, link.get("href").partition("#"))
        page = self.page(
            os.path.normpath(os.path.join(os.path.dirname(link.xpath("/*/@file")[0]), path))
        )
        (found,) = page.xpath("//*[@id = $id]", id=id) if id else [page]
        return found

    def everything(self):
        files = (file for file in self.folder.rglob("*") if file.is_file())
        return " ".join(f"{file.name} {file.read_bytes().decode('latin-1')}" for file in files)


@pytest.fixture
def site(tmp_path):
    """`site(wiki, *options)` exports, always to the same folder."""
    return lambda wiki, *options: Site(wiki, tmp_path / "site", *options)
