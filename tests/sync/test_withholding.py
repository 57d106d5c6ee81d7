"""`sync` pushes no credential and, in a new vault, nothing private."""

import pytest

TOKEN = "ghp_" + "q7Rt2mZp9Lk4Vb8Nc3" + "Xs6Hd1Jf5Gw0YaUe2T"
SETTING = "[sync]\npush_private = false\n"


@pytest.fixture
def remote(git, tmp_path):
    """Every name, line and message in the remote's history."""
    return lambda: git(tmp_path / "origin.git", "log", "--all", "-p", "--text", "--stat=500")


def private_source(wiki, text="The walrus earns 91000 now."):
    file = wiki.root.parent / "walrus-pay.md"
    file.write_text(f"# Walrus pay\n\n{text}\n")
    return wiki.json("ingest", file, "--private")["sources"][0]["page"]


def private_claim(wiki, *options, key="pay/top"):
    quoted = ("--source", private_source(wiki), "--quote", "earns 91000")
    return wiki.json("claim", key, "91000", *quoted, *options)["id"]


def test_private_files_and_what_rests_on_them_stay_here(clones, remote, git):
    ola, ben = clones(2)
    private_claim(ola, key="pay/walrus")
    ola.write("wiki/img/walrus.png", b"walrus")
    ola.json("save", "The walrus. ![[walrus.png]]", "--to", "Diary", "--private")
    ola.write("wiki/topics/Draft.md", "---\npublish: false\n---\nThe okapi draft.\n")
    ola.json("save", "See [[Diary]].", "--to", "Other")
    git(ola.root, "add", "--all")
    assert ola.json("sync", "--dry-run")["withheld"] == 6
    assert "Left out 6 private files" in ola("sync").out
    assert "walrus" not in remote().lower()
    assert "okapi draft" in remote()
    ben.json("sync")
    assert ben.json("lint")["errors"] == 0
    ben.json("export", "llms", "--out", "out")
    ben.json("save", "More.", "--to", "Other")
    ben.json("sync")
    ola.json("sync")
    assert ola.json("current", "pay/walrus")["value"] == "91000"

    (ola.root / "wiki/sources/Walrus pay.md").unlink()
    (ola.root / "wiki/topics/Diary.md").unlink()
    ola.json("sync")
    assert "walrus" not in remote().lower()


def test_a_vault_without_the_setting_pushes_them_and_is_told(clones, remote):
    (ola,) = clones(1)
    ola.write("wiki.toml", ola.read("wiki.toml").replace(SETTING, ""))
    ola.json("save", "The walrus.", "--to", "Diary", "--private")
    assert "push_private = false" in ola("sync").out
    assert "The walrus." in remote()


@pytest.mark.parametrize("each_operation", [False, True])
def test_a_page_leaves_git_when_made_private_and_returns(clones, remote, each_operation):
    ola, ben = clones(2)
    ola.write("wiki.toml", ola.read("wiki.toml") + "[git]\ncommit = true\n" * each_operation)
    page = ola.json("save", "Open.", "--to", "Diary")["path"]
    ola.json("sync"), ben.json("sync")
    ola.json("save", "The walrus.", "--to", "Diary", "--private")
    ola.json("sync"), ben.json("sync"), ola.json("sync")
    assert "walrus" not in remote()
    assert not (ben.root / page).exists()
    ola.write(page, ola.read(page).replace("private: true\n", ""))
    assert ola.json("sync")["withheld"] == 0
    assert "The walrus." in remote()


def test_a_teammates_files_do_not_overwrite_private_ones(clones, remote):
    ola, ben = clones(2)
    ola.json("save", "The narwhal.", "--to", "Diary", "--private")
    private_source(ola)
    ben.json("save", "Ben's own.", "--to", "Diary")
    theirs = ben.json("ingest", ola.root.parent / "walrus-pay.md")["sources"][0]
    ben.json("sync"), ola.json("sync"), ola.json("sync"), ben.json("sync")
    assert "The narwhal." in ola.read("wiki/topics/Diary (private).md")
    assert "Ben's own." in ola.read("wiki/topics/Diary.md")
    assert "narwhal" not in remote()
    assert all((ben.root / theirs[part]).exists() for part in ("page", "raw", "text"))


def test_a_shared_page_does_not_carry_a_private_passage(clones, remote):
    (ola,) = clones(1)
    ola.json("save", "Open.", "--to", "Old")
    ola.json("sync")
    private_source(ola)
    passage = "More.\n\nIt is 91000 ([[Walrus pay]])."
    ola.json("save", passage, "--to", "New")
    assert ola.json("sync")["withheld"] == 4
    ola.json("save", passage, "--to", "Old")
    assert "wiki/topics/Old.md" in ola.json("sync", code=3)["error"]["message"]
    assert "91000" not in remote()


@pytest.mark.parametrize("word", ["private", "secret"])
def test_what_was_committed_by_hand_is_not_pushed(clones, remote, git, word):
    (ola,) = clones(1)
    text = "---\nprivate: true\n---\nThe walrus.\n" if word == "private" else f"walrus {TOKEN}\n"
    ola.write("wiki/topics/Setup.md", text)
    git(ola.root, "add", "--all"), git(ola.root, "commit", "-m", "By hand")
    if word == "secret":
        ola.write("wiki/topics/Setup.md", "Clean.\n")
    error = ola.json("sync", code=3)["error"]
    assert error["code"] == word
    git(ola.root, *error["message"].split("`")[1].split()[1:])
    ola.json("sync")
    assert "walrus" not in remote()


@pytest.mark.parametrize("then", [("mv", "Diary.md", "Journal.md"), ("rm", "Diary.md")])
def test_a_private_page_in_a_commit_is_not_pushed_though_it_has_gone(clones, remote, git, then):
    (ola,) = clones(1)
    ola.write("wiki/Diary.md", "---\nprivate: true\n---\nThe walrus.\n")
    git(ola.root, "add", "--all"), git(ola.root, "commit", "-m", "By hand")
    git(ola.root / "wiki", *then), git(ola.root, "commit", "-m", "And again")
    error = ola.json("sync", code=3)["error"]
    git(ola.root, *error["message"].split("`")[1].split()[1:])
    ola.json("sync")
    assert "walrus" not in remote()


@pytest.mark.parametrize("path", ["wiki/topics/Setup.md", "raw/page.html", ".env"])
def test_a_credential_is_not_even_committed(clones, remote, git, path):
    (ola,) = clones(1)
    ola.write(path, f"First.\nToken: {TOKEN}\n".encode("utf-16" if "raw" in path else "utf-8"))
    for options in ((), ("--dry-run",)):
        message = ola.json("sync", *options, code=3)["error"]["message"]
        assert f"{path} (GitHub token, line 2)" in message
        assert TOKEN not in message
    assert path not in git(ola.root, "log", "--stat")
    assert ola.json("sync", "--allow-secret")["pushed"]
    if "raw" not in path:
        ola.write(path, ola.read(path) + "More.\n")
        assert ola.json("sync")["pushed"]


def test_a_credential_in_a_private_page_stops_nothing(clones):
    (ola,) = clones(1)
    ola.write("wiki/topics/Keys.md", f"---\nprivate: true\n---\n{TOKEN}\n")
    assert ola.json("sync")["withheld"] == 1


@pytest.mark.parametrize("how", ["directly", "by proposal", "twice"])
def test_a_teammate_reads_unknown_where_a_withheld_claim_replaced_one(clones, remote, how):
    ola, ben = clones(2)
    old = ola.json("claim", "pay/top", "50000")["id"]
    ola.json("sync")
    new = private_claim(ola, "--supersedes", old, *["--proposed"] * (how == "by proposal"))
    if how == "by proposal":
        ola.json("sync"), ben.json("sync")
        assert ben.json("current", "pay/top")["value"] == "50000"
        ola.json("accept", new)
    if how == "twice":
        quoted = ("--source", "Walrus pay", "--quote", "walrus earns")
        new = ola.json("claim", "pay/top", "91000 net", *quoted, "--supersedes", new)["id"]
    ola.json("sync"), ben.json("sync")
    assert "91000" not in remote()

    for _ in range(2):
        answer = ben("current", "pay/top", "--json").json
        assert (answer["state"], answer["value"]) == ("unknown", None)
        for use in (("current", "pay/top"), ("query", "pay/top")):
            assert "replaced by a withheld record" in ben(*use).out
        assert ben.json("lint", "--fix")["errors"] == 0
        ben.json("sync")
    assert not ola.json("sync")["pushed"]
    assert ola.json("current", "pay/top")["value"].startswith("91000")

    note = ola.json("ingest", "-", stdin="The top pay is 60000 now.")["sources"][0]["page"]
    last = ola.json("claim", "pay/top", "60000", "--supersedes", new, "--source", note)["path"]
    ola.write(last, ola.read(last).replace("private: true\n", ""))
    ola.json("sync"), ben.json("sync")
    assert ben.json("current", "pay/top")["value"] == "60000"


def test_a_withheld_rival_or_premise_asks_for_review(clones):
    ola, ben = clones(2)
    ola.json("claim", "pay/top", "50000")
    quoted = ("--source", private_source(ola), "--quote", "earns 91000")
    rival = ola("claim", "pay/top", "91000", *quoted, "--json").json["id"]
    ola("claim", "pay/rise", "none", "--depends-on", rival)
    ola.json("sync"), ben.json("sync")
    for key in ("pay/top", "pay/rise"):
        answer = ben("current", key, "--json").json
        assert answer["state"] == "review"
        assert "withheld record" in answer["claims"][0]["notes"][0]
