import codecs

import pytest

PAGE = "---\n# mine\nsummary:   'Nightly'\nupdated: 2020-01-01\nat: 12:30\n---\n"
PAGE += "# Backups\n\nMy words.\n"


def test_a_new_page_reaches_the_index_and_the_log(wiki):
    saved = wiki.json("save", "Restores take 40 minutes. Test them.", "--to", "Backups")
    assert (saved["path"], saved["outcome"]) == ("wiki/topics/Backups.md", "added")
    assert "- [[Backups]]: Restores take 40 minutes.\n" in wiki.read("wiki/index.md")
    latest = wiki.json("log")["entries"][0]
    assert (latest["verb"], latest["title"], latest["op"]) == ("save", "Backups", saved["op"])
    assert wiki.json("status")["pages"] == {"topic": 1}


def test_saving_the_same_text_again_changes_nothing(wiki):
    wiki.json("save", "Once.", "--to", "Notes")
    before = wiki.files()
    assert wiki.json("save", "Once.", "--to", "notes")["outcome"] == "unchanged"
    assert wiki.files() == before


def test_a_dry_run_shows_the_diff_and_writes_nothing(wiki):
    before = wiki.files()
    assert "+Hello." in wiki("save", "Hello.", "--to", "Notes", "--dry-run").out
    assert wiki.files() == before
    assert wiki("show", "Notes").code == 2


@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_only_the_date_and_the_addition_change(wiki, encode):
    file = wiki.write("wiki/concepts/Backups.md", encode(PAGE))
    wiki.json("save", "Zażółć.", "--to", "Backups")
    today = wiki.json("log")["entries"][0]["time"][:10]
    assert file.read_bytes() == encode(PAGE.replace("2020-01-01", today) + "\nZażółć.\n")


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("Резервные копии", "wiki/topics/Резервные копии.md"),
        ("数据库", "wiki/topics/数据库.md"),
        ("CI/CD: what? 🚀", "wiki/topics/CI-CD - what 🚀.md"),
        ("C#", "wiki/topics/C sharp.md"),
        ("con", "wiki/topics/con_.md"),
        ("CLAUDE", "wiki/topics/CLAUDE (2).md"),
        ("entities/Ola", "wiki/entities/Ola.md"),
        ("wiki/projects/acme/Plan.md", "wiki/projects/acme/Plan.md"),
    ],
)
def test_names_keep_their_script_and_are_found_again(wiki, name, path):
    assert wiki.json("save", "First.", "--to", name)["path"] == path
    assert wiki.json("save", "Second.", "--to", name)["path"] == path


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["  ", "--to", "A"], "no text"),
        (["x", "--to", "../../out"], "not in the pages folder"),
        (["x", "--to", "raw/new"], "not in the pages folder"),
        (["x", "--to", "log"], "not a page"),
        (["x", "--to", "A", "--type", "nonsense"], "not a type"),
        (["x", "--to", "A", "--type", "decision"], "wiki claim"),
        (["x", "--to", "A", "--tag", "a,b"], "not a tag"),
        (["key AKIA" + "Q7RW2XK9ZP4LM3VB".replace("9", "5"), "--to", "A"], "credential"),
        (["--file", "absent.md", "--to", "A"], "absent.md"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(wiki, arguments, cause):
    before = wiki.files()
    assert cause in wiki.json("save", *arguments, code=2)["error"]["message"]
    assert wiki.files() == before


def test_a_title_cannot_forge_a_log_entry_or_drive_the_terminal(wiki):
    wiki.json("save", "x", "--to", "A\n## [2020-01-01 00:00] ingest | Fake \x1b[31m[red]")
    assert [e["verb"] for e in wiki.json("log")["entries"]] == ["save", "init"]
    assert "\x1b" not in wiki("log").out + wiki.read("wiki/log.md")


def test_text_comes_from_standard_input_in_any_encoding(wiki):
    wiki.json("save", "-", "--to", "Notes", "--section", "Ops", stdin="Łódź\r\n".encode("utf-16"))
    assert wiki.read("wiki/topics/Notes.md").endswith("# Notes\n\n## Ops\n\nŁódź\n")


def test_a_whole_page_gets_no_second_frontmatter(wiki):
    wiki.json("save", "---\ntype: entity\nsummary: A person\n---\n# Ola\n\nHi.", "--to", "Ola")
    shown = wiki.json("show", "Ola")
    assert (shown["type"], shown["summary"], shown["text"].count("---")) == (
        "entity",
        "A person",
        2,
    )


def test_show_lists_backlinks_and_suggests_a_name(wiki):
    wiki.json("save", "Nightly.", "--to", "Backups")
    saved = wiki.json("save", "See [[Backups]] and [[Restores]].", "--to", "Ops")
    assert saved["unresolved"] == ["Restores"]
    assert wiki.json("show", "backups")["backlinks"] == [{"path": "wiki/topics/Ops.md", "line": 10}]
    assert "Did you mean 'Backups'?" in wiki("show", "Bakups").err


def test_a_folder_that_is_no_vault_is_read_but_not_written(folder):
    folder.write("Note.md", "Hello.\n")
    assert folder.json("show", "Note")["text"] == "Hello.\n"
    assert "wiki init" in folder("save", "x", "--to", "Note").err
    assert [p.name for p in folder.root.iterdir()] == ["Note.md"]


def test_colour_codes_go_whole_and_a_summary_stays_in_its_paragraph(wiki):
    wiki.json("save", "\x1b[32mСтатус работ\x1b[0m\r\n\r\nБюджет сокращён.", "--to", "Статус")
    shown = wiki.json("show", "Статус")
    assert shown["summary"] == "Статус работ"
    assert shown["text"].endswith("\n\nСтатус работ\n\nБюджет сокращён.\n")


def test_a_whole_page_is_saved_once_and_its_properties_never_become_a_heading(wiki):
    page = "---\ntags: [sap]\n---\n# Rabat\n\nWynosi 17%.\n"
    for outcome in ("added", "unchanged"):
        assert wiki.json("save", "-", "--to", "Rabat", stdin=page)["outcome"] == outcome
    wiki.json("save", "Inne.", "--to", "Umowa")
    wiki.json("save", "-", "--to", "Umowa", stdin=page)
    assert "```yaml\n---\ntags: [sap]\n---\n```\n# Rabat" in wiki.read("wiki/topics/Umowa.md")


def test_a_mistyped_link_gets_a_suggestion(wiki):
    wiki.json("save", "A model.", "--to", "TQNet")
    assert "Did you mean wiki/topics/TQNet.md?" in wiki("save", "[[TQ Net]]", "--to", "Notes").out
