"""Paths as a shell on Windows passes them: with backslashes, and with wildcards left as typed."""

import os
from pathlib import Path

import pytest


@pytest.fixture
def notes():
    for name in ("adr/one.md", "adr/two [draft].md", "adr/old/three.md", "adr/~$one.md", "a.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"The words of {name}.\n")


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("adr/*.md", ["one.md", "two [draft].md"]),
        ("adr/**/t*.md", ["three.md", "two [draft].md"]),
        ("adr/* [draft].md", ["two [draft].md"]),
        ("ad?/o?d", ["three.md"]),
    ],
)
def test_ingest_matches_wildcards_itself(wiki, notes, pattern, names):
    wiki.json("ingest", pattern.replace("/", os.sep))
    origins = (wiki.api.show(page.stem).text for page in wiki.root.glob("wiki/sources/*.md"))
    found = [name for text in origins for name in names if f"/{name}" in text]
    assert sorted(found) == names and len(list(wiki.root.glob("raw/*.md"))) == len(names)


def test_a_pattern_that_matches_nothing_is_named(wiki, notes):
    result = wiki("ingest", "adr/*.pdf")
    assert result.code and "adr/*.pdf" in result.out + result.err


def test_a_wildcard_does_not_name_a_hidden_file(wiki):
    wiki.write("wiki/hr/Layoffs.md", "Zebra.\n")
    rules = '[access.ola]\nwrite = ["**"]\nread = ["**", "!wiki/hr/**"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + rules)
    result = wiki("ingest", wiki.root / "wiki/hr/*.md")
    assert result.code and "Layoffs" not in result.out + result.err


def test_a_page_is_named_with_backslashes(wiki):
    assert wiki.json("save", "One.", "--to", r"wiki\concepts\Alpha.md")["path"] == (
        "wiki/concepts/Alpha.md"
    )
    assert wiki.json("save", "Two.", "--to", r"concepts\Alpha")["outcome"] == "updated"
    assert (
        wiki.json("save", "New.", "--to", r"entities\a\Beta")["path"] == "wiki/entities/a/Beta.md"
    )
    assert wiki.json("show", r"wiki\concepts\Alpha.md")["path"] == "wiki/concepts/Alpha.md"
    moved = wiki.json("mv", r"wiki\concepts\Alpha.md", "wiki\\topics\\")
    assert moved["path"] == "wiki/topics/Alpha.md"
    assert wiki.json("save", "No.", "--to", r"raw\Note", code=2)["error"]["code"] == "outside-vault"


def test_a_backslash_in_a_title_is_no_folder(wiki):
    saved = wiki.json("save", "One.", "--to", r"The \section macro")
    assert saved["path"] == "wiki/topics/The section macro.md"
    assert wiki.json("show", r"The \section macro")["path"] == saved["path"]


def test_piped_output_is_utf8_with_plain_line_ends(wiki):
    wiki.write("wiki/topics/Łódź.md", "# Łódź\n\nЖёлтый 黄色.\n")
    out = wiki.process("show", "Łódź").out
    assert "Жёлтый 黄色.\n" in out and "\r" not in out
