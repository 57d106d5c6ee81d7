"""`%% comments %%` are never quoted or summarised."""

import pytest

from wikiagent.markdown.comments import without_comments

NOTE = """---
description: An offer of work. %%walrus margin%%
---
%%
# Walrus draft
%%
# Offer %%walrus%%

We offer ten days of work. %%Our walrus floor price is lower.%% Postgres is included in it.

%%
The walrus client never pays for Postgres on time.

| walrus | b |
|---|---|
| c | d |
%%

The price for the whole work is 900 euros.
"""


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("One %%two%% three %%four%%.", "One three."),
        ("a\r\n%%\r\nb\r\n%%\r\nc", "a\r\n\r\n\r\n\r\nc"),
        ("a %%never\nclosed", "a\n"),
        ("`%%a%%`\n\n```\n%%time\n```\n\\%% b", "`%%a%%`\n\n```\n%%time\n```\n\\%% b"),
        ("---\nsummary: a %%b%%\nrate: 5%%\n---\nc", "---\nsummary: a\nrate: 5%%\n---\nc"),
        ("---\nnote: |\n  a %%b\n\n  c%% d\n---\n", "---\nnote: |\n  a\n\n d\n---\n"),
        ("---\nlow: 5%%\nhigh: 6%%\n---\n", "---\nlow: 5%%\nhigh: 6%%\n---\n"),
    ],
)
def test_comments_go_and_lines_stay(text, shown):
    assert without_comments(text) == shown


def test_nothing_quotes_a_comment(wiki, tmp_path):
    (tmp_path / "offer.md").write_text(NOTE)
    wiki.json("save", "%%A walrus runs it.%% A database.", "--to", "Postgres", "--type", "entity")
    wiki.write("wiki/topics/Plan.md", "# Plan %%walrus%%\n\nThe price is low. %%Says walrus.%%\n")
    said = [wiki("ingest", tmp_path / "offer.md", "--brief"), wiki("ingest", "Offer", "--redo")]
    for quote, code in (
        ("floor price is lower", 2),
        ("work is 900 euros", 0),
        ("of work. Post", 0),
    ):
        key = f"offer/{len(said)}"
        said.append(wiki("claim", key, "v", "--source", "Offer", "--quote", quote))
        assert said[-1].code == code
    said += [wiki("query", q, "--save") for q in ("price", "Postgres", "offer/4")]
    said += [wiki("search", "price client database", "--json"), wiki("gather", "Postgres")]
    assert [each.out for each in said if "walrus" in (each.out + each.err).lower()] == []
    holding = {p: d.lower().count(b"walrus") for p, d in wiki.files().items() if p[:4] != "raw/"}
    assert {p: n for p, n in holding.items() if n} == {
        "wiki/entities/Postgres.md": 1,
        "wiki/topics/Plan.md": 2,
    }
    assert "900 euros. (line 19)" in wiki.read("wiki/sources/Offer.md")
    assert wiki.json("lint")["errors"] == 0


def test_only_a_note_has_comments_and_an_open_one_is_told(wiki, tmp_path):
    text = "Write 50%% in a format string to get the sign.\n\nThe okapi reads it well enough.\n"
    (tmp_path / "a.txt").write_text(text)
    (tmp_path / "b.md").write_text(text + "\n")
    plain, note = wiki.json("ingest", tmp_path / "a.txt", tmp_path / "b.md")["sources"]
    assert "line 1 is never closed" in note["warnings"][0]
    assert {hit["page"] for hit in wiki.json("search", "okapi")["results"]} == {plain["page"]}


def test_a_comment_in_a_property_is_neither_searched_nor_quoted(wiki):
    header = "aliases: [Boat %%okapi%%]\nnote: |\n  Fares %%are\n  walrus%% rise.\n"
    wiki.write("wiki/Ferry.md", f"---\n{header}---\nThe ferry crosses daily.\n")
    assert wiki.json("search", "okapi walrus")["results"] == []
    assert "Fares" in (answer := wiki("query", "fares", "--json").out) and "walrus" not in answer
