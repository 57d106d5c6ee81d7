"""Two clients, each with a page about the same person."""

import pytest

FIRST, SECOND = "wiki/topics/Martin.md", "wiki/topics/Martin (sever).md"


@pytest.fixture
def clients(wiki):
    assert wiki.json("save", "Rano.", "--to", "Martin", "--scope", "wisla")["path"] == FIRST
    assert wiki.json("save", "Утром.", "--to", "Martin", "--scope", "sever")["path"] == SECOND
    return wiki


def test_the_scope_picks_the_page(clients):
    said = clients("save", "В отпуске.", "--to", "martin", "--scope", "Sever/").out
    assert f"Added to {SECOND}, in scope sever" in said
    assert "отпуске" not in clients.read(FIRST)


def test_a_saved_file_s_own_scope_picks_it_too(clients):
    note = "---\nscope: sever\n---\nВ отпуске.\n"
    assert clients.json("save", "-", "--to", "Martin", stdin=note)["path"] == SECOND
    assert clients.read(SECOND).endswith("Утром.\n\nВ отпуске.\n")


def test_without_a_scope_it_does_not_guess(clients):
    before = clients.files()
    error = clients.json("save", "Чей?", "--to", "Martin", code=2)["error"]
    assert f"{FIRST} (scope wisla) or {SECOND} (scope sever)" in error["message"]
    refused = clients.json("save", "Чей?", "--to", FIRST, "--scope", "sever", code=2)
    assert refused["error"]["code"] == "other-scope"
    assert clients.files() == before
    assert clients.json("save", "Tak.", "--to", FIRST)["path"] == FIRST


def test_a_link_to_the_other_client_is_pointed_out(clients):
    saved = clients.json("save", "См. [[Martin]].", "--to", "Склад", "--scope", "sever")
    assert saved["foreign"] == [FIRST]
    assert clients.json("save", "All: [[Martin]].", "--to", "Overview")["foreign"] == []


@pytest.mark.parametrize("line", [["show"], ["remove"], ["graph"], ["mv", "Other"]])
def test_no_command_guesses_whose_page_is_meant(clients, line):
    assert clients.json(line[0], "Martin", *line[1:], code=2)["error"]["code"] == "ambiguous"


def test_a_source_is_found_by_the_name_that_its_file_had(wiki, tmp_path):
    for scope, text in {"wisla": "# Rabat\n\n17%.\n", "sever": "# Скидка\n\n31%.\n"}.items():
        (tmp_path / scope).mkdir()
        (tmp_path / scope / "notes.md").write_bytes(text.encode())
        wiki.json("ingest", tmp_path / scope, "--scope", scope)
    assert wiki.json("show", "notes.md", code=2)["error"]["code"] == "ambiguous"
    assert wiki.json("remove", "sever/notes.md")["path"] == "wiki/sources/Скидка.md"
    assert wiki.json("show", "notes.md")["title"] == "Rabat"


def test_merge_names_the_scopes(clients):
    assert "(scope sever) and" in clients("merge", SECOND, FIRST).err
