"""`remove`, and `remove --purge`."""

import json

import pytest
from terminal import on_a_terminal, plain

PASSWORD = "zq7hunter9kxv2"
# In two parts, so that this file holds no credential.
TOKEN = "ghp_" + "k3Jd9sLq2Zx8Vb4Nm7Rt1Yw6Ce5Hu0Ai3PoF"


def errors(wiki):
    return [f for f in wiki("lint", "--json").json["findings"] if f["severity"] == "error"]


def ingest(wiki, name, text, *flags):
    file = wiki.write(f"../in/{name}", text)
    return wiki.json("ingest", file, *flags)["sources"][0]["page"]


def apply(wiki, source, page, quote, **more):
    section = {"heading": "Facts", "statements": [{"text": quote, "quote": quote}]}
    pages = [{"name": page, "type": "entity", "summary": quote, "sections": [section]}]
    plan = json.dumps({"source": source, "pages": pages, **more})
    wiki.json("apply", "-", "--allow-secret", stdin=plan)


def test_a_page_goes_and_the_words_that_linked_it_stay(wiki):
    wiki.write("wiki/Kiln.md", "Hot.\n")
    wiki.write("wiki/far/away/Kiln.md", "A namesake.\n")
    wiki.write(
        "wiki/Studio.md",
        '---\nup: ["[[Kiln]]", "[[Studio]]"]\n---\nOur [[Kiln|oven]], [x](Kiln.md).\n',
    )
    wiki.write("wiki/index.md", "# Index\n\n- [[wiki/Kiln]]: hot\n- [[Studio]]: mine\n")
    card = {"id": "1", "type": "file", "file": "wiki/Kiln.md"}
    wiki.write("wiki/Floor.canvas", json.dumps({"nodes": [card]}, indent=1))
    before = wiki.files()

    shown = wiki("remove", "wiki/Kiln.md", "--dry-run").out
    assert "wiki/Studio.md:4" in shown
    assert wiki.files() == before

    assert wiki.json("remove", "wiki/Kiln.md")["removed"] == ["wiki/Kiln.md"]
    assert wiki.read("wiki/Studio.md") == '---\nup: ["[[Studio]]"]\n---\nOur oven, x.\n'
    assert wiki.read("wiki/index.md").startswith("# Index\n\n- [[Studio]]: mine\n")
    assert json.loads(wiki.read("wiki/Floor.canvas"))["nodes"] == [
        {"id": "1", "type": "text", "text": "Kiln"}
    ]
    assert errors(wiki) == []


def test_a_source_takes_only_what_rests_on_it_alone(wiki):
    good = ingest(wiki, "good.md", "# Manual\n\nThe kiln holds forty pots.\n")
    bad = ingest(
        wiki, "bad.md", "# Rumour\n\nThe kiln is haunted at night.\n\nThe wheel spins by itself.\n"
    )
    apply(wiki, good, "Kiln", "The kiln holds forty pots.")
    apply(wiki, bad, "Kiln", "The kiln is haunted at night.")
    claim = {"key": "wheel/drive", "value": "itself", "quote": "The wheel spins by itself."}
    apply(wiki, bad, "Wheel", "The wheel spins by itself.", claims=[claim])
    wiki.json("save", "I doubt [[Rumour]].", "--to", "Kiln")

    removed = wiki.json("remove", "Rumour")

    kiln = wiki.read("wiki/entities/Kiln.md")
    assert "forty pots" in kiln
    assert "I doubt Rumour." in kiln
    assert "wiki/entities/Wheel.md" in removed["removed"]
    assert not [p for p, data in wiki.files().items() if b"haunted" in data or b"spins" in data]
    assert wiki.json("current", "wheel/drive", code=1)["state"] == "unknown"
    assert wiki.json("status")["pending"] == []
    assert errors(wiki) == []


def test_the_claims_around_one_that_goes_stand_as_if_it_had_never_been(wiki):
    bad = ingest(wiki, "bad.md", "# Rumour\n\nWe use MySQL. Backups run at four.\n")
    first = wiki.json("claim", "app/db", "SQLite")["id"]
    wrong = wiki.json("claim", "app/db", "MySQL", "--source", bad, "--supersedes", first)["id"]
    wiki.json("claim", "app/driver", "any", "--depends-on", wrong)
    wiki.json("claim", "app/db", "PostgreSQL", "--supersedes", wrong)
    wiki.json("claim", "backup/time", "04:00", "--source", bad)
    wiki.json("claim", "backup/time", "02:00")

    wiki.json("remove", bad)

    history = [(c["value"], c["state"]) for c in wiki.json("history", "app/db")["claims"]]
    assert history == [("SQLite", "superseded"), ("PostgreSQL", "current")]
    assert wiki.json("current", "backup/time")["value"] == "02:00"
    assert wiki.json("current", "app/driver", code=1)["state"] == "review"
    assert errors(wiki) == []


def test_a_claim_is_retracted_and_not_removed(wiki):
    path = wiki.json("claim", "app/db", "SQLite")["path"]
    assert "wiki retract" in wiki("remove", path).err


def holders(secret, *folders):
    """Every file whose name or bytes hold the secret, in any letter case."""
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    wanted = secret.lower().encode()
    return [f for f in files if wanted in f.read_bytes().lower() or wanted in bytes(f).lower()]


@pytest.mark.parametrize(
    "secret", [PASSWORD, TOKEN, "swordfishparadox"], ids=["odd", "token", "word"]
)
def test_after_a_purge_the_secret_is_in_no_file_of_the_vault_the_cache_or_the_state(
    wiki, home, secret
):
    manual = ingest(wiki, "manual.md", "# Manual\n\nThe server is in the cellar.\n")
    apply(wiki, manual, "Server", "The server is in the cellar.")
    quote = f"The server login is {secret} for now."
    ingest(wiki, f"{secret}.md", f"# Login {secret}\n\nOld: {secret}\n", "--allow-secret")
    page = ingest(wiki, f"{secret}.md", f"# Login {secret}\n\n{quote}\n", "--allow-secret")
    claim = {"key": "server/login", "value": secret, "quote": quote}
    apply(wiki, page, "Server", quote, claims=[claim])
    apply(wiki, page, "Credentials", quote)
    wiki.json("query", f"Is the server login {secret}?", "--save")
    leaked = wiki.json("current", "server/login")["claims"][0]["id"]
    wiki.json("claim", "server/login", "in the safe", "--supersedes", leaked)
    wiki.json("save", f"See [[{page}]].", "--to", "Server", "--allow-secret")
    page = wiki.json("mv", page, "Renamed")["path"]
    wiki.json("search", secret)
    wiki("lint")
    folders = (wiki.root, home / "cache", home / "state")
    assert all(holders(secret, folder) for folder in folders)

    said = wiki("remove", page, "--purge")

    assert (said.code, holders(secret, *folders)) == (0, [])
    assert "Git history, backups" in said.out
    assert wiki.json("log")["entries"][0]["verb"] == "purge"
    assert "in the cellar" in wiki.read("wiki/entities/Server.md")
    assert wiki.json("current", "server/login")["value"] == "in the safe"
    assert errors(wiki) == []
    assert wiki.json("undo", code=2)["error"]["code"] == "no-history"
    assert holders(secret, *folders) == []


def test_a_purge_reaches_an_answer_that_quotes_the_source_at_second_hand(wiki, home):
    quote = "The server login is swordfishparadox for now."
    page = ingest(wiki, "a.md", f"# Memo\n\n{quote}\n")
    apply(wiki, page, "Server", quote)
    wiki.json("save", "It hums in the cellar.", "--to", "Server")
    answer = "<!-- wiki:answer -->\n[[Server]]\n\n> {}\n<!-- /wiki:answer -->\n"
    wiki.write("wiki/Asked.md", answer.format("…server login is swordfishparadox for…"))
    unrelated = wiki.write("wiki/Other.md", answer.format("It hums in the cellar."))
    wiki.json("remove", page, "--purge")

    assert holders("swordfishparadox", wiki.root, home) == []
    assert "It hums" in unrelated.read_text()


def test_a_page_is_current_again_once_its_successor_is_removed(wiki):
    wiki.json("save", "Nightly.", "--to", "Old plan")
    wiki.json("save", "Hourly.", "--to", "New plan")
    wiki.json("supersede", "Old plan", "New plan")
    wiki.json("remove", "New plan")
    assert wiki.json("show", "Old plan")["state"] == "current"


def test_purging_a_claim_takes_the_note_that_repeats_it(wiki, home):
    path = wiki.json("claim", "server/login", PASSWORD)["path"]
    wiki.json("remove", path, "--purge")
    assert holders(PASSWORD, wiki.root, home) == []


def test_a_purge_blanks_a_credential_in_other_pages_and_their_names(wiki, home):
    page = ingest(wiki, "keys.md", f"# Keys\n\nUse {TOKEN} to deploy.\n", "--allow-secret")
    wiki.json("save", f"Deploy with {TOKEN}.", "--to", f"About {TOKEN}", "--allow-secret")
    wiki.json("remove", page, "--purge")

    assert holders(TOKEN, wiki.root, home) == []
    assert "Deploy with (purged)." in wiki.read("wiki/topics/About (purged).md")


def test_a_purge_says_where_it_cannot_reach(wiki):
    page = ingest(wiki, "keys.md", f"# Keys\n\nThe login is {PASSWORD}.\n")
    wiki.write("raw/other.txt", f"Hello.\nAlso {PASSWORD}.\n")
    wiki.write(".trash/old.md", PASSWORD)

    remaining = wiki.json("remove", page, "--purge", code=1)["remaining"]
    assert [(each["path"], each["line"]) for each in remaining] == [
        (".trash/old.md", 1),
        ("raw/other.txt", 2),
    ]


@pytest.mark.parametrize(("answer", "gone"), [("n\n", False), ("y\n", True)])
def test_on_a_terminal_it_shows_what_is_affected_and_asks(wiki, answer, gone):
    file = wiki.write("wiki/Kiln.md", "Hot.\n")
    shown = plain(on_a_terminal(wiki, "remove Kiln", ("Remove?", answer)))

    assert shown.index("wiki/Kiln.md") < shown.index("Remove?")
    assert file.exists() != gone


def test_several_pages_go_in_one_operation_or_none_does(wiki):
    for name in "ABC":
        wiki.write(f"wiki/{name}.md", "See [[A]] and [[B]].\n")
    assert wiki("remove", "A", "Missing").code == wiki("remove", "A", "B", "--purge").code == 2
    assert wiki.json("remove", "A", "B")["removed"] == ["wiki/A.md", "wiki/B.md"]
    assert wiki.read("wiki/C.md") == "See A and B.\n"
    wiki.json("undo")
    assert wiki.read("wiki/A.md") == wiki.read("wiki/B.md") == wiki.read("wiki/C.md")


def test_it_says_when_a_replaced_value_would_hold_again(wiki, tmp_path):
    (tmp_path / "Review.md").write_text("The database is PostgreSQL.\n")
    wiki.json("ingest", tmp_path / "Review.md")
    old = wiki.json("claim", "db", "SQLite")["id"]
    wiki.json("claim", "db", "PostgreSQL", "--source", "Review", "--supersedes", old)

    assert "db: SQLite, current" in wiki("remove", "Review", "--dry-run").out
    assert wiki.json("remove", "Review")["answers"] == [
        {"key": "db", "scope": "", "state": "current", "value": "SQLite"}
    ]


def test_a_purge_clears_the_trash_and_does_not_print_the_credential(wiki):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5"
    for path in ("wiki/Keys.md", ".trash/Keys.md", "notes.txt"):
        wiki.write(path, f"Use {token}\n")

    purged = wiki("remove", "Keys", "--purge")

    assert wiki.read(".trash/Keys.md") == "Use (purged)\n"
    assert purged.code == 1 and "notes.txt:1" in purged.out and token not in purged.out
