"""`merge`."""

import pytest

POSTGRES = """\
---
type: entity
summary: The short name.
created: 2024-01-01
tags: [db, old]
sources: ["[[Talk]]", "[[Book]]"]
port: 5432
supersedes: "[[PostgreSQL]]"
---
# Postgres

## Backups

Nightly.[^1] ^fact

See [[#Backups]] and `[^1]`.

[^1]: Ops said so.
"""
POSTGRESQL = """\
---
type: entity  # mine
summary: A database.
created: 2025-01-01
updated: 2025-01-01
tags: [db]
sources:
  - "[[wiki/Talk]]"
---
# PostgreSQL

## Backups

Weekly.[^1] ^fact

[^1]: The manual.
"""
MERGED = """\
---
type: entity  # mine
summary: A database.
created: 2024-01-01
updated: TODAY
tags: [db, old]
sources:
  - "[[wiki/Talk]]"
  - "[[Book]]"
port: 5432
aliases:
  - Postgres
---
# PostgreSQL

## Backups

Weekly.[^1] ^fact

[^1]: The manual.

## Postgres

### Backups

Nightly.[^1-2] ^fact-2

See [[#Postgres#Backups]] and `[^1]`.

[^1-2]: Ops said so.

Properties of Postgres before it was merged:

- summary: The short name.
"""


def test_both_texts_their_sources_and_the_old_name_are_kept(wiki):
    files = {"Postgres": POSTGRES, "PostgreSQL": POSTGRESQL, "Talk": "", "Book": ""}
    files["App"] = "[[Postgres]] [[Postgres#Backups|b]] ![[Postgres#^fact]] [[PostgreSQL#^fact]]\n"
    for name, text in files.items():
        wiki.write(f"wiki/{name}.md", text)

    merged = wiki.json("merge", "Postgres", "PostgreSQL")

    today = wiki.json("log")["entries"][0]["time"][:10]
    assert wiki.read("wiki/PostgreSQL.md") == MERGED.replace("TODAY", today)
    assert wiki.read("wiki/App.md") == (
        "[[PostgreSQL|Postgres]] [[PostgreSQL#Postgres#Backups|b]] ![[PostgreSQL#^fact-2]] "
        "[[PostgreSQL#^fact]]\n"
    )
    assert merged["differing"] == ["summary"]
    assert wiki.json("show", "Postgres")["path"] == "wiki/PostgreSQL.md"
    assert not [f for f in wiki("lint", "--json").json["findings"] if "broken" in f["rule"]]


def test_a_sync_conflict_copy_that_says_the_same_adds_no_text(wiki):
    wiki.write("wiki/Kiln.md", "Hot.\r\n")
    wiki.write("wiki/Kiln (conflicted copy).md", "Hot.\n")
    wiki.json("merge", "Kiln (conflicted copy)", "Kiln")
    assert (
        wiki.read("wiki/Kiln.md")
        == "---\r\naliases:\r\n  - Kiln (conflicted copy)\r\n---\r\nHot.\r\n"
    )


@pytest.mark.parametrize(
    ("old", "host", "code"),
    [
        ("---\na: b: c\n---\n", "Text.\n", "bad-frontmatter"),
        ("---\nprivate: true\n---\nMine.\n", "Text.\n", "other-scope"),
        ("---\nscope: acme\n---\nTheirs.\n", "Text.\n", "other-scope"),
        ("[[index]]\n", "<!-- never closed\n", "bad-page"),
    ],
)
def test_it_refuses_what_would_be_lost_or_exposed(wiki, old, host, code):
    wiki.write("wiki/Old.md", old)
    wiki.write("wiki/Host.md", host)
    before = wiki.files()

    assert wiki.json("merge", "Old", "Host", code=2)["error"]["code"] == code
    assert wiki.files() == before


def test_claims_sources_and_a_page_with_itself_are_not_merged(wiki):
    wiki.write("wiki/Host.md", "Text.\n")
    claim = wiki.json("claim", "app/db", "SQLite")["path"]
    source = wiki.json("current", "app/db")["claims"][0]["sources"][0]

    assert "wiki resolve" in wiki("merge", claim, "Host").err
    assert "stands for a source" in wiki("merge", source, "Host").err
    assert "Name two pages" in wiki("merge", "Host", "host").err


def test_a_summary_that_only_repeats_the_text_is_not_noted(wiki):
    wiki.json("save", "Woli poranki.", "--to", "M. Weber")
    wiki.json("save", "Negocjuje.", "--to", "Martin Weber")
    assert wiki.json("merge", "M. Weber", "Martin Weber")["differing"] == []
    assert wiki.read("wiki/topics/Martin Weber.md").count("Woli poranki.") == 1


def test_reference_links_underlined_headings_and_comments_survive(wiki):
    wiki.write(
        "wiki/A.md",
        "---\n# Ask Ben\ntags: []\n---\n[x][1], [1], `[1]`\n\nMore\n----\n\n[1]: https://a.example\n",
    )
    wiki.write("wiki/B.md", "[y][1]\n\n[1]: https://b.example\n")

    wiki.json("merge", "A", "B")

    assert "\n# Ask Ben\n" in wiki.read("wiki/B.md").split("---")[1]
    assert wiki.read("wiki/B.md").endswith(
        "[y][1]\n\n[1]: https://b.example\n\n## A\n\n[x][1-2], [1][1-2], `[1]`\n\n"
        "### More\n\n[1-2]: https://a.example\n"
    )


@pytest.mark.parametrize(
    ("path", "property"),
    [("A", "publish: false"), ("personal/A", "type: concept"), ("hr/A", "tags: []")],
)
def test_text_is_not_merged_into_a_page_with_more_readers(wiki, path, property):
    matrix = '[access.ola]\nwrite = ["**"]\n[access.bot]\nread = ["**", "!hr"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + matrix)
    wiki.write(f"wiki/{path}.md", f"---\n{property}\n---\nSalaries.\n")
    wiki.write("wiki/B.md", "Open.\n")

    assert wiki.json("merge", "A", "B", code=2)["error"]["code"] == "other-scope"
    wiki.json("merge", "B", "A")
