import json

import pytest


class Minutes:
    """Dated notes in a vault, and verdicts on them."""

    def __init__(self, wiki, folder):
        self.wiki, self.folder = wiki, folder

    def add(self, title, date, text, *options):
        file = self.folder / f"{title}.md"
        file.write_text(f"# {title}\n\n{text}\n")
        return self.wiki.json("ingest", file, *(["--date", date] if date else []), *options)

    def pair(self, title, other):
        """The ids of a source's item and of the other that has these words."""
        return next(
            {"item": item["id"], "other": each["id"]}
            for item in self.wiki.json("reconcile", title)["items"]
            for each in item["others"]
            if other in each["text"]
        )

    def apply(self, *verdicts, code=0, options=()):
        given = json.dumps({"verdicts": verdicts})
        return self.wiki.json("reconcile", "--apply", "-", *options, stdin=given, code=code)

    def replaces(self, title, other, **fields):
        pair = self.pair(title, other)
        fields = {"verdict": "replaces", "holds": "item", "key": "app/database"} | fields
        return self.apply(pair | fields | {"holds": pair[fields["holds"]]})["pairs"][0]["outcome"]

    def history(self, key="app/database"):
        return [(c["value"], c["state"]) for c in self.wiki.json("history", key)["claims"]]

    def accept_dated(self):
        self.wiki.write("wiki.toml", self.wiki.read("wiki.toml") + '\n[claims]\naccept = "dated"\n')


@pytest.fixture
def notes(wiki, tmp_path):
    return Minutes(wiki, tmp_path)


@pytest.fixture
def moved(notes):
    notes.add("January", "2024-01-10", "Use SQLite as the application database.")
    notes.add("March", "2024-03-04", "Replace SQLite with PostgreSQL as the application database.")
    return notes
