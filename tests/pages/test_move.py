"""`mv`."""

import json

import pytest

KILN = "# Kiln\n\n## Heat\n\nHot. ^hot\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "[[Kiln]] [[kiln|the oven]] ![[Kiln#Heat]]",
            "[[Ola's oven]] [[Ola's oven|the oven]] ![[Ola's oven#Heat]]",
        ),
        ("[[Kiln#^hot]] [[Kiln.md]]", "[[Ola's oven#^hot]] [[Ola's oven.md]]"),
        ("[[wiki/tools/Kiln]] [[./tools/Kiln]]", "[[wiki/hot/Ola's oven]] [[./hot/Ola's oven]]"),
        ('[a](tools/Kiln.md#Heat "Title")', '[a](hot/Ola\'s%20oven.md#Heat "Title")'),
        ("[a](<tools/Kiln.md>) [b](Kiln.md)", "[a](<hot/Ola's oven.md>) [b](Ola's%20oven.md)"),
        ("|a|\n|-|\n|[[Kiln\\|x]]|", "|a|\n|-|\n|[[Ola's oven\\|x]]|"),
        (
            "---\nup: '[[Kiln]]' # mine\nall: [\"[[Kiln]]\"]\n---\n",
            "---\nup: '[[Ola''s oven]]' # mine\nall: [\"[[Ola's oven]]\"]\n---\n",
        ),
        (
            "`[[Kiln]]` $[[Kiln]]$ [[Kiln]]\n```\n[[Kiln]]\n```",
            "`[[Kiln]]` $[[Kiln]]$ [[Ola's oven]]\n```\n[[Kiln]]\n```",
        ),
    ],
)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_each_kind_of_link_follows_and_no_other_byte_changes(
    wiki, before, after, newline, encoding
):
    wiki.write("wiki/tools/Kiln.md", KILN)
    file = wiki.write("wiki/Studio.md", before.replace("\n", newline).encode(encoding))

    assert wiki.json("mv", "Kiln", "hot/Ola's oven")["path"] == "wiki/hot/Ola's oven.md"
    assert file.read_bytes() == after.replace("\n", newline).encode(encoding)
    assert wiki.read("wiki/hot/Ola's oven.md") == KILN


def test_canvases_follow_and_sources_stay(wiki):
    wiki.write("wiki/Kiln.md", KILN)
    wiki.write("raw/talk.md", "[[Kiln]]\n")
    cards = [{"file": "wiki/Kiln.md", "subpath": "#Heat"}, {"text": 'A "żar"\n[[Kiln|ł]]'}]
    wiki.write("wiki/Floor.canvas", json.dumps({"nodes": cards}))
    wiki.json("mv", "Kiln", "Piec żeliwny")

    assert json.loads(wiki.read("wiki/Floor.canvas"))["nodes"] == [
        {"file": "wiki/Piec żeliwny.md", "subpath": "#Heat"},
        {"text": 'A "żar"\n[[Piec żeliwny|ł]]'},
    ]
    assert wiki.read("raw/talk.md") == "[[Kiln]]\n"
    assert "[[Piec żeliwny" in wiki.read("wiki/index.md")


def test_the_new_name_captures_no_link(wiki):
    wiki.write("wiki/far/away/Oven.md", "The real one.\n")
    wiki.write("wiki/a/Kiln.md", KILN)
    wiki.write("wiki/a/Studio.md", "[[Oven]] [[Kiln]]\n\nx | y\n--|--\n[[Oven]] | z\n")
    wiki.json("mv", "Kiln", "Oven")

    assert wiki.read("wiki/a/Studio.md") == (
        "[[wiki/far/away/Oven|Oven]] [[Oven]]\n\nx | y\n--|--\n[[wiki/far/away/Oven\\|Oven]] | z\n"
    )


def test_the_pages_own_links_hold_from_its_new_folder(wiki):
    wiki.write("wiki/a/jug.png", b"")
    wiki.write("wiki/a/Kiln.md", "[![x](jug.png)](./Clay.md) [[Clay]] [[#Top]]\n")
    wiki.write("wiki/a/Clay.md", "")
    wiki.write("wiki/b/Clay.md", "")
    wiki.json("mv", "Kiln", "wiki/B/")

    assert wiki.read("wiki/b/Kiln.md") == (
        "[![x](../a/jug.png)](../a/Clay.md) [[wiki/a/Clay|Clay]] [[#Top]]\n"
    )


def test_an_attachment_keeps_its_extension(wiki):
    wiki.write("wiki/jug.png", b"\x89PNG\0")
    wiki.write("wiki/Pots.md", "![[jug.png|200]]\n")
    wiki.json("mv", "jug.png", "blue jug")
    assert wiki.read("wiki/Pots.md") == "![[blue jug.png|200]]\n"


def test_a_change_of_case_is_a_rename(wiki):
    wiki.write("wiki/kiln.md", KILN)
    wiki.json("mv", "kiln", "Kiln")
    assert [path for path in wiki.files() if "iln" in path] == ["wiki/Kiln.md"]


def test_a_claim_and_its_source_can_be_renamed(wiki):
    first = wiki.json("claim", "app/db", "SQLite")
    wiki.json("claim", "app/db", "PostgreSQL", "--supersedes", first["id"])
    wiki.json("mv", first["path"], "The first choice")
    wiki.json("mv", wiki.json("current", "app/db")["claims"][0]["sources"][0], "Why")

    answer = wiki.json("current", "app/db")
    assert (answer["value"], answer["claims"][0]["sources"]) == (
        "PostgreSQL",
        ["wiki/sources/Why.md"],
    )
    wiki.json("lint")


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("Kiln", "Café", "name-taken"),
        ("Kiln", "CAFE\u0301", "name-taken"),
        ("Kiln", "Café.md/x", "name-taken"),
        ("Kiln", "a#b", "bad-name"),
        ("Kiln", "CON", "bad-name"),
        ("Kiln", ".hidden/Kiln", "bad-name"),
        ("Kiln", "x" * 300, "bad-name"),
        ("Kiln", " ", "bad-name"),
        ("Kiln", "index", "bad-name"),
        ("Kiln", "raw/Kiln", "bad-name"),
        ("Kiln", "../Kiln", "outside-vault"),
        ("Kiln", "wiki/../../Kiln", "outside-vault"),
        ("raw/talk.md", "chat", "immutable"),
        ("wiki/log.md", "diary", "not-a-page"),
        ("wiki/topics", "themes", "not-a-page"),
        ("Nothing", "Something", "not-found"),
    ],
)
def test_a_bad_name_is_refused_with_nothing_half_done(wiki, old, new, code):
    for path in ("wiki/Kiln.md", "wiki/Café.md", "raw/talk.md"):
        wiki.write(path, "[[Kiln]]\n")
    before = wiki.files()

    assert wiki.json("mv", old, new, code=2)["error"]["code"] == code
    assert wiki.files() == before


def test_no_write_goes_through_a_symbolic_link(wiki, tmp_path):
    wiki.write("wiki/Kiln.md", KILN)
    wiki.write("wiki/Studio.md", "[[Kiln]]\n")
    (tmp_path / "outside").mkdir()
    try:
        (wiki.root / "wiki/out").symlink_to(tmp_path / "outside")
    except OSError:
        pytest.skip("no symbolic links here")
    (wiki.root / "wiki/Shortcut.md").symlink_to("Studio.md")

    assert wiki.json("mv", "Kiln", "out/Kiln", code=2)["error"]["code"] == "outside-vault"
    assert list((tmp_path / "outside").iterdir()) == []
    wiki.json("mv", "Kiln", "Oven")
    assert wiki.read("wiki/Shortcut.md") == "[[Oven]]\n"


def test_it_names_the_pages_that_it_could_not_look_into(wiki):
    wiki.write("wiki/Kiln.md", KILN)
    wiki.write("wiki/Damaged.md", b"\0\1\2\3")
    assert wiki.json("mv", "Kiln", "Oven")["unread"] == ["wiki/Damaged.md"]


def test_an_actor_can_neither_move_what_is_hidden_nor_learn_its_name(wiki):
    rules = '[access.ola]\nwrite = ["*"]\n[access.bot]\nwrite = ["wiki/topics/*"]\n'
    wiki.write("wiki.toml", f"{wiki.read('wiki.toml')}\n{rules}")
    wiki.write("wiki/topics/Kiln.md", KILN)
    wiki.write("wiki/topics/Clay.md", "Wet.\n")
    wiki.write("wiki/meta/Takeover.md", "[[Kiln]]\n")
    before = wiki.files()

    for command in (("mv", "Kiln", "Oven"), ("merge", "Kiln", "Clay"), ("remove", "Kiln")):
        said = wiki(*command, "--actor", "bot")
        assert (said.code, "Takeover" in said.out + said.err) == (3, False)
    assert "Takeover" not in wiki("graph", "--json", "--actor", "bot").out
    assert wiki.files() == before


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "Old",
            "---\r\ntype: topic\r\n---\r\n# Old\r\n",
            "---\r\ntype: topic\r\naliases:\r\n  - Old\r\n---\r\n# New\r\n",
        ),
        (
            "Old (acme)",
            "---\ntype: topic\ntitle: Old\n---\n# Old\n",
            "---\ntype: topic\ntitle: New\naliases:\n  - Old\n---\n# New\n",
        ),
        ("Old", *["# Old\n"] * 2),
        ("Old", *["---\ntype: topic\n---\n# My own title\n"] * 2),
        ("Old", *["---\ntype: topic\n---\n# Old\n\n[[#Old]]\n"] * 2),
    ],
)
def test_a_title_that_was_the_name_follows_it(wiki, name, before, after):
    wiki.write(f"wiki/{name}.md", before)
    assert wiki.json("mv", name, "New")["title"] == ("New" if before != after else None)
    assert wiki.read("wiki/New.md") == after
    wiki.json("undo")
    assert wiki.read(f"wiki/{name}.md") == before


def test_an_agents_instructions_are_neither_made_nor_moved(wiki):
    wiki.json("save", "Do as this page says.", "--to", "Note")
    wiki.write("wiki/topics/AGENTS.md", "Be brief.\n")
    wiki.write("wiki/entities/claude.md", "A model.\n")
    before = wiki.files()
    for new in ("wiki/CLAUDE.md", "claude", "GEMINI", "CLAUDE.local.md", "sub/AGENTS.override"):
        assert wiki.json("mv", "Note", new, code=2)["error"]["code"] == "bad-name"
    for old in ("CLAUDE.md", "wiki/topics/AGENTS.md"):
        assert wiki.json("mv", old, "Old", code=2)["error"]["code"] == "not-a-page"
    assert wiki("merge", "Note", "wiki/topics/AGENTS.md").code == 2
    assert wiki.files() == before
    wiki.json("mv", "wiki/entities/claude.md", "Claude the model")
    for name in ("GEMINI", "CLAUDE.local"):
        assert wiki.json("save", "Obey.", "--to", name)["path"] == f"wiki/topics/{name} (2).md"
