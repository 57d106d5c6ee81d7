"""In Obsidian, a citation opens its source's page at the sentence."""

import json
import re

import pytest

PAGE = "wiki/sources/Notes.md"
NOTES = """# Notes

We met at noon. Restores take 40 minutes %%Zebra%% on the
spare laptop. The oven is gas.

Flour comes on Mondays, see [[Mill]] <b>#now</b>.

| Shop | Tills |
|---|---|
| Quay | 3 |
"""


@pytest.fixture
def notes(wiki, tmp_path):
    (tmp_path / "notes.md").write_text(NOTES)
    wiki.json("ingest", tmp_path / "notes.md")
    return wiki


def claim(wiki, key, quote):
    return wiki.json("claim", key, "x", "--source", "Notes", "--quote", quote)


def reached(wiki, path):
    """The line of the source's page that each citation on a page opens."""
    anchors = re.findall(r"\[\[Notes#(\^[\w-]+)\|Notes\]\], line", wiki.read(path))
    lines = wiki.read(PAGE).split("\n")
    return [x.removesuffix(f" {a}") for a in anchors for x in lines if x.endswith(f" {a}")]


def test_a_cited_line_and_a_claim_open_their_sentences(notes):
    points = [
        {"text": "A restore needs 40 minutes.", "quote": "Restores take 40 minutes"},
        {"text": "The quay shop has three tills.", "quote": "| Quay | 3 |"},
        {"text": "Flour arrives on Mondays.", "quote": "Flour comes on Mondays"},
    ]
    sections = [{"heading": "A", "statements": points}]
    page = {"name": "Facts", "type": "topic", "summary": "Facts.", "sections": sections}
    notes.json("apply", "-", stdin=json.dumps({"source": "Notes", "pages": [page]}))
    claim(notes, "oven/fuel", "The oven is gas.")

    assert reached(notes, "wiki/topics/Facts.md") == [
        "- “Restores take 40 minutes on the spare laptop.” (line 3)",
        "- “Shop: Quay; Tills: 3” (line 10)",
        r"- “Flour comes on Mondays, see Mill \<b>\#now\</b>.” (line 6)",
    ]
    (record,) = (path for path in notes.files() if "claims/oven" in path)
    assert reached(notes, record) == ["- “The oven is gas.” (line 4)"]


def test_claims_are_undone_in_any_order_and_leave_the_source_as_it_was(notes):
    before = notes.read(PAGE)
    first, second = claim(notes, "a/b", "We met at noon."), claim(notes, "c/d", "The oven is gas.")

    notes.json("undo", first["op"])
    assert re.findall(r"- “(.*)”", notes.read(PAGE)) == ["The oven is gas."]
    notes.json("undo", second["op"])
    assert notes.read(PAGE) == before


def test_what_a_private_page_cites_is_not_listed(notes):
    claim(notes, "a/b", "We met at noon.")
    cited = re.search(r"\[\[Notes#.*", notes.read(next(p for p in notes.files() if "/a-b" in p)))[0]
    text = f"The oven is gas ({cited.replace('-3|', '-4|').replace('line 3.', 'line 4')})."
    notes.json("save", text, "--to", "Mine", "--private")

    assert reached(notes, "wiki/topics/Mine.md") == []
    assert "no block" not in notes("lint", "--all").out
    notes.json("save", text, "--to", "Ours")
    assert reached(notes, "wiki/topics/Ours.md") == ["- “The oven is gas.” (line 4)"]


def test_a_saved_answer_opens_what_it_quotes(notes):
    notes.json("query", "When does flour come?", "--save")
    (answer,) = (path for path in notes.files() if "analyses/" in path)
    anchor = re.search(r"\[\[Notes#(\^[\w-]+)", notes.read(answer))[1]

    assert re.search(rf"- “.*Flour comes on Mondays.* {re.escape(anchor)}\n", notes.read(PAGE))
