"""Paths of over 260 characters, which Obsidian makes and Windows by default refuses."""

import os

from wikiagent.vault import disk
from wikiagent.windows import extended

FOLDER = "concepts/" + "/".join(f"{letter * 70}" for letter in "abcd")


def test_a_deep_page_is_written_read_moved_and_taken_back(wiki):
    path = wiki.json("save", "Zebra crossings.", "--to", f"{FOLDER}/Deep")["path"]
    assert path == f"wiki/{FOLDER}/Deep.md"
    wiki.json("save", "More.", "--to", "Deep")
    assert "Deep" in wiki("search", "zebra").out
    moved = wiki.json("mv", "Deep", "Deeper")["path"]
    assert b"More." in disk.file(wiki.root, moved).read_bytes()
    for _ in range(3):
        wiki.json("undo")
    assert os.listdir(disk.file(wiki.root, f"wiki/{FOLDER}")) == []


def test_only_a_long_path_on_windows_is_extended():
    short, long, shared = "C:\\v/a.md", "C:\\v/" + "😀" * 125, "\\\\nas\\v/" + "a" * 250
    expected = [short, "\\\\?\\C:\\v\\" + "😀" * 125, "\\\\?\\UNC\\nas\\v\\" + "a" * 250]
    given = [short, long, shared]
    assert [extended(extended(path)) for path in given] == (expected if os.name == "nt" else given)


def test_a_name_that_is_too_long_is_an_error_that_says_so(wiki, at):
    result = at(wiki.root.parent)("init", wiki.root.parent / ("a" * 300))
    assert result.code == 2 and "too long" in result.err
