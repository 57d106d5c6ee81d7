"""One file under several spellings: another letter case, or accents that are decomposed."""

import os
import unicodedata
from functools import partial

import pytest

from wikiagent import Wiki

decomposed = partial(unicodedata.normalize, "NFD")


def recase(wiki, path, name):
    """Rename by case alone, in two steps as some disks want."""
    spare = (wiki.root / path).rename(wiki.root / "spare")
    spare.rename((wiki.root / path).with_name(name))


def test_undo_follows_a_folder_that_changed_case(wiki):
    wiki.json("save", "Kept.", "--to", "concepts/birds/Wren")
    wiki.json("save", "Unwanted.", "--to", "concepts/birds/Alpha")
    recase(wiki, "wiki/concepts/birds", "Birds")
    assert "wiki/concepts/Birds/Alpha.md" in wiki.json("undo")["changed"]
    assert os.listdir(wiki.root / "wiki/concepts/Birds") == ["Wren.md"]


@pytest.mark.parametrize("by_hand", [True, False])
def test_undo_does_not_claim_to_take_back_a_page_that_has_moved(wiki, by_hand):
    saved = wiki.json("save", "Unwanted.", "--to", "Alpha")
    if by_hand:
        (wiki.root / saved["path"]).rename(wiki.root / "wiki/Beta.md")
    else:
        wiki.json("mv", "Alpha", "Beta")
    before = wiki.files()
    error = wiki.json("undo", saved["op"], code=3)["error"]
    assert "Alpha.md has been moved" in error["message"] and wiki.files() == before


def test_a_page_is_reported_where_the_disk_lists_it(ignoring_case, wiki):
    wiki.json("save", "Kept.", "--to", "concepts/birds/Wren")
    recase(wiki, "wiki/concepts/birds", "Birds")
    recase(wiki, "wiki/concepts", "Concepts")
    saved = wiki.json("save", "Unwanted.", "--to", "concepts/birds/Alpha")
    assert saved["path"] == "wiki/Concepts/Birds/Alpha.md"
    wiki.json("undo")
    assert os.listdir(wiki.root / "wiki/Concepts/Birds") == ["Wren.md"]


@pytest.mark.parametrize("path", ["wiki", "raw", "wiki/claims", "wiki/log.md", "wiki/index.md"])
def test_the_layout_holds_in_another_case(ignoring_case, wiki, path):
    wiki.json("claim", "db/engine", "Postgres")
    recase(wiki, path, path.rpartition("/")[2].capitalize())
    wiki.json("claim", "db/engine", "SQLite", "--was", "Postgres")
    assert "SQLite" in wiki("current").out
    wiki.json("undo")
    assert "Postgres" in wiki("current").out and "SQLite" not in wiki("current").out
    wiki.json("lint", "--fix")
    assert [f.rule for f in wiki.api.lint().findings if f.severity == "error"] == []


def test_a_vault_typed_in_another_case_is_the_same_vault(ignoring_case, wiki, home):
    shouted = wiki.root.with_name(wiki.root.name.upper())
    assert Wiki.open(shouted).root == wiki.root
    Wiki.open(shouted).save("One.", to="Alpha")
    wiki.json("save", "Two.", "--to", "Beta")
    assert len(os.listdir(home / "state")) == len(os.listdir(home / "cache")) == 1
    assert wiki.json("show", shouted / "WIKI/topics/alpha.md")["path"] == "wiki/topics/Alpha.md"


def test_a_file_typed_in_another_case_is_the_same_source(ignoring_case, wiki, tmp_path):
    (tmp_path / "Notes.md").write_text("First words.\n")
    wiki.json("ingest", tmp_path / "Notes.md")
    (tmp_path / "Notes.md").write_text("Second words.\n")
    wiki.json("ingest", tmp_path / "notes.MD")
    assert len(os.listdir(wiki.root / "wiki/sources")) == 1


def test_another_case_does_not_get_past_the_access_rules(ignoring_case, wiki):
    wiki.write("wiki/hr/Pay.md", "Zebra.\n")
    rules = '[access.ola]\nwrite = ["**"]\nread = ["**", "!wiki/hr/**"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + rules)
    file = wiki.root.with_name(wiki.root.name.upper()) / "wiki/HR/pay.md"
    assert wiki("ingest", file).code
    assert wiki("save", "--file", file, "--to", "Copy").code
    assert wiki("claim", "pay", "Zebra", "--source", file, "--quote", "Zebra.").code
    assert [path for path, data in wiki.files().items() if b"Zebra" in data] == ["wiki/hr/Pay.md"]


def test_an_export_follows_a_rename_by_case(wiki, tmp_path):
    wiki.json("save", "Words.", "--to", "concepts/birds/alpha")
    wiki.json("export", "markdown", "--out", tmp_path / "out")
    wiki.json("mv", "alpha", "Alpha")
    recase(wiki, "wiki/concepts/birds", "Birds")
    wiki.json("export", "markdown", "--out", tmp_path / "out")
    [page] = (tmp_path / "out").rglob("[aA]lpha.md")
    assert (page.parent.name, page.name) == ("Birds", "Alpha.md")


def test_decomposed_names_are_found_by_composed_ones(wiki):
    path = decomposed("wiki/concepts/Küche/Café.md")
    wiki.write(path, "Espresso is served here.\n")
    wiki.json("save", "We meet at the [[Café]].", "--to", "Plan")
    assert "broken-link" not in {finding.rule for finding in wiki.api.lint().findings}
    for name in ("Café", "Küche/Café", "wiki/concepts/Küche/Café.md", path):
        assert wiki.json("show", name)["path"] == path
    assert wiki.json("save", "And tea.", "--to", "concepts/Küche/Café")["path"] == path
    added = wiki.json("save", "Hot.", "--to", "concepts/Küche/Herd")["path"]
    assert added == decomposed("wiki/concepts/Küche/Herd.md")
    assert path in str(wiki.json("search", "café"))
    wiki.json("mv", "Café", "Bistro")
    assert "[[Bistro" in wiki.read("wiki/topics/Plan.md")
    wiki.json("undo")
    assert sorted(os.listdir((wiki.root / path).parent)) == [decomposed("Café.md"), "Herd.md"]


def test_undo_follows_a_name_that_the_disk_decomposed(wiki):
    path = wiki.json("save", "Unwanted.", "--to", "Café")["path"]
    recase(wiki, path, decomposed("Café.md"))
    wiki.json("undo")
    assert os.listdir(wiki.root / "wiki/topics") == []
