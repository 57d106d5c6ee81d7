"""`undo`."""

import json
import shutil

import pytest

LOG = "wiki/log.md"


def content(wiki):
    return {path: data for path, data in wiki.files().items() if path != LOG}


def test_each_undo_goes_one_step_further_back_to_the_exact_bytes(wiki):
    wiki.write("wiki/Kiln.md", "\ufeff---\r\ntags: [a]   # mine\r\n---\r\nSee [[Clay]].\r\n")
    wiki.write("wiki/Clay.md", "Clay and [[Kiln]].\n".encode("utf-16"))
    wiki.write("../notes.txt", "Kiln notes\n\nThe kiln fires at 1200 degrees on Fridays.\n")
    steps = [
        ("save", "More.", "--to", "Kiln"),
        ("ingest", wiki.root.parent / "notes.txt"),
        ("claim", "kiln/heat", "1200"),
        ("claim", "kiln/heat", "1300"),
        ("mv", "Kiln", "kiln"),
        ("merge", "Clay", "wiki/kiln.md"),
        ("remove", "wiki/kiln.md"),
    ]
    states = []
    for step in steps:
        states.append(content(wiki))
        wiki.json(*step)
    log = wiki.read(LOG)

    for state in reversed(states):
        wiki.json("undo")
        assert content(wiki) == state
    assert wiki.read(LOG).startswith(log)
    assert wiki.read(LOG).count("] undo | ") == len(steps)
    assert wiki.json("undo", code=2)["error"]["code"] == "nothing-to-undo"


def test_it_takes_this_actors_operation_and_keeps_the_others(wiki):
    wiki.json("save", "Mine.", "--to", "Kiln")
    theirs = wiki.json("save", "Theirs.", "--to", "Clay", "--actor", "jan")

    assert wiki.json("undo")["title"] == "Kiln"
    assert "Kiln" not in wiki.read("wiki/index.md")
    assert "[[Clay]]" in wiki.read("wiki/index.md")
    wiki.json("undo", theirs["op"])
    assert wiki.json("status")["pages"] == {}


def test_undoing_an_undo_brings_the_operation_back(wiki):
    op = wiki.json("save", "Text.", "--to", "Kiln")["op"]
    saved = content(wiki)
    undo = wiki.json("undo")["op"]
    assert "undone already" in wiki("undo", op).err

    wiki.json("undo", undo)
    assert content(wiki) == saved
    assert wiki.json("undo")["undone"] == op


@pytest.mark.parametrize(
    ("path", "text"), [("wiki/topics/Kiln.md", "By hand.\n"), ("wiki/Later.md", "[[Kiln]]\n")]
)
def test_it_refuses_where_a_later_edit_would_suffer(wiki, path, text):
    wiki.json("save", "Text.", "--to", "Kiln")
    wiki.write(path, text)
    before = wiki.files()

    assert path in wiki.json("undo", code=3)["error"]["message"]
    assert wiki.files() == before


def test_a_link_that_was_waiting_for_the_page_is_no_obstacle(wiki):
    wiki.write("wiki/Earlier.md", "[[Kiln]]\n")
    wiki.json("save", "Text.", "--to", "Kiln")
    wiki.json("undo")
    assert not (wiki.root / "wiki/topics/Kiln.md").exists()


def test_it_refuses_where_a_later_record_rests_on_it(wiki):
    first = wiki.json("claim", "app/db", "SQLite")
    later = wiki.json("claim", "app/backup", "copy the file", "--depends-on", first["id"])
    assert later["path"] in wiki.json("undo", first["op"], code=3)["error"]["message"]


def test_a_dry_run_shows_the_diff(wiki):
    wiki.json("save", "Text.", "--to", "Kiln")
    before = wiki.files()
    assert "-Text." in wiki("undo", "--dry-run").out
    assert wiki.files() == before


def test_without_a_record_it_says_so(wiki, home):
    wiki.json("save", "Text.", "--to", "Kiln")
    shutil.rmtree(home / "state")
    assert wiki.json("undo", code=2)["error"]["code"] == "no-history"
    assert wiki.json("undo", "nonsense", code=2)["error"]["code"] == "not-found"


def test_a_later_claim_that_only_cites_a_source_does_not_block_undoing_its_plan(wiki, tmp_path):
    (note := tmp_path / "Kiln.md").write_text("# Kiln\n\nIt fires at 1,200 degrees.\n")
    source = wiki.json("ingest", note, "--brief")["sources"][0]["page"]
    plan = json.dumps({"source": source, "summary": "A note on firing."})
    applied = wiki.json("apply", "-", stdin=plan)["op"]
    wiki.json("claim", "kiln/heat", "1200", "--source", source, "--quote", "It fires at 1,200")
    wiki.json("undo", applied)
    text = wiki.read(source)
    assert "A note on firing." not in text
    assert "<!-- wiki:cited -->" in text
