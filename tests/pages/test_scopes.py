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


def test_show_names_the_other_page_and_merge_names_the_scopes(clients):
    assert clients.json("show", FIRST)["namesakes"] == [SECOND]
    assert "(scope sever) and" in clients("merge", SECOND, FIRST).err
