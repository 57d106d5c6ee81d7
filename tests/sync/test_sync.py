import pytest

PAGE = "wiki/topics/Backups.md"


@pytest.fixture
def pair(clones):
    """Two clones that share one page."""
    ola, ben = clones(2)
    ola.json("save", "Backups are kept.\n\nThey run at night.", "--to", "Backups")
    ola.json("sync")
    ben.json("sync")
    return ola, ben


def exchange(ola, ben):
    ola.json("sync")
    synced = ben.json("sync")
    ola.json("sync")
    assert ola.files() == ben.files()
    assert errors(ola) == []
    return synced


def errors(wiki):
    findings = wiki("lint", "--json").json["findings"]
    return [f for f in findings if f["severity"] == "error" or f["rule"] == "index-drift"]


def document(folder, name, text):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(text.encode())
    return folder / name


def hook(file, script):
    file.write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)


@pytest.mark.parametrize("other_name", ["runbook.txt", "copy of runbook.txt"])
def test_two_people_ingesting_one_source_end_with_one(pair, tmp_path, other_name):
    text = "Backups are restored from tape in forty minutes.\n"
    for wiki, name in zip(pair, ("runbook.txt", other_name), strict=True):
        added = wiki.json("ingest", document(tmp_path / wiki.root.name[-1], name, text))
    page = added["sources"][0]["page"]
    pair[1].json("claim", "restore/time", "40 min", "--source", page, "--quote", "forty minutes")
    exchange(*pair)
    ola = pair[0]
    assert ola.json("status")["pages"]["source"] == 1
    assert len(list(ola.root.glob("raw/*.txt"))) == 1
    assert ola.read(PAGE).count("forty minutes") == 1
    assert ola.json("current", "restore/time")["state"] == "current"


def test_two_sources_of_one_name_both_stay(pair):
    for wiki, time in zip(pair, ("02:00", "04:00"), strict=True):
        wiki.write("raw/notes.md", f"# Notes\n\nThe job starts at {time}.\n")
        wiki.json("ingest")
        wiki.json("claim", "job/time", time, "--source", "raw/notes.md", "--quote", f"at {time}")
    assert exchange(*pair)["conflicts"] == 1
    for claim in pair[0].json("current", "job/time", code=1)["claims"]:
        raw = pair[0].api.show(claim["sources"][0]).properties["raw"]
        assert claim["value"] in pair[0].read(f"raw/{raw.strip('[]').removesuffix('.md')}.md")


def test_rival_decisions_become_an_open_conflict(pair):
    first = pair[0].json("claim", "app/database", "SQLite", "--decision")["id"]
    exchange(*pair)
    for wiki, value in zip(pair, ("PostgreSQL", "MySQL"), strict=True):
        wiki.json("claim", "app/database", value, "--decision", "--supersedes", first)
    assert exchange(*pair)["conflicts"] == 1
    answer = pair[0].json("current", "app/database", code=1)
    assert {claim["value"] for claim in answer["claims"]} == {"PostgreSQL", "MySQL"}
    assert "MySQL" in pair[0].read("wiki/current.md")


def test_a_clash_in_prose_stops_with_both_texts_until_it_is_settled(pair, git):
    ola, ben = pair
    before = ola.read(PAGE)
    ola.write(PAGE, before.replace("at night", "at 02:00"))
    ben.write(PAGE, before.replace("at night", "at 04:00"))
    ola.json("sync")
    stopped = ben("sync")
    assert stopped.code == 1 and PAGE in stopped.out and "run `wiki sync` again" in stopped.out
    assert "at 02:00" in ben.read(PAGE) and "at 04:00" in ben.read(PAGE)
    ben("lint", "--fix")
    git(ben.root, "add", ".")
    assert ben.json("sync", code=1)["clashes"] == [PAGE]
    assert not ola.json("sync")["pulled"]

    ben.write(PAGE, before.replace("at night", "at 04:00"))
    exchange(ola, ben)
    assert ola.read(PAGE) == before.replace("at night", "at 04:00")


def test_an_edit_outlives_a_removal(pair):
    ola, ben = pair
    ola.json("remove", "Backups")
    ben.json("save", "Still needed.", "--to", "Backups")
    assert exchange(ola, ben)["kept"] == [PAGE]
    assert "Still needed." in ola.read(PAGE)


def test_a_new_link_and_a_new_line_follow_a_rename(pair):
    ola, ben = pair
    ola.json("mv", "Backups", "Copies")
    ben.json("save", "See [[Backups]].", "--to", "Restores")
    ben.json("save", "Weekly too.", "--to", "Backups")
    exchange(ola, ben)
    assert "See [[Copies]]." in ola.read("wiki/topics/Restores.md")
    assert "Weekly too." in ola.read("wiki/topics/Copies.md")


def test_purged_words_do_not_come_back_in_the_log(pair):
    ola, ben = pair
    ola.json("save", "Oops.", "--to", "Diagnosis")
    exchange(ola, ben)
    ola.json("remove", "Diagnosis", "--purge")
    ben.json("save", "Weekly too.", "--to", "Backups")
    exchange(ola, ben)
    assert [path for path, data in ola.files().items() if b"Diagnosis" in data] == []


@pytest.mark.parametrize("how", ["driver", "open", "committed"])
def test_a_plain_git_merge_is_mended_by_lint(pair, git, tmp_path, how):
    ola, ben = pair
    first = ola.json("claim", "app/database", "SQLite")["id"]
    exchange(ola, ben)
    for wiki, word in zip(pair, ("tape", "disk"), strict=True):
        wiki.json(
            "ingest", document(tmp_path, f"{word}.txt", f"Backups are copied to {word} daily.")
        )
        wiki.json("gather", "Backups")
        wiki.json("save", "Backups are kept.", "--to", "Backups", "--tag", word)
        wiki.json("claim", "app/database", word, "--supersedes", first)
    ola.json("sync")
    if how != "driver":
        git(ben.root, "config", "--remove-section", "merge.wiki")
    git(ben.root, "add", ".")
    git(ben.root, "commit", "-m", "Work")
    git(ben.root, "pull", "--no-rebase", "--no-edit", check=how == "driver")
    assert ("<<<<<<<" in ben.read(PAGE)) == (how != "driver")
    if how == "open":
        refused = ben.json("sync", code=3)["error"]
        assert refused["code"] == "merge-in-progress" and "--abort" in refused["message"]
    if how == "committed":
        git(ben.root, "commit", "-am", "Merge")

    ben.json("lint", "--fix")
    assert errors(ben) == []
    assert "to tape" in ben.read(PAGE) and "to disk" in ben.read(PAGE)
    assert sorted(ben.api.show(PAGE).properties["tags"]) == ["disk", "tape"]
    assert ben.json("status")["conflicts"] == 1


def test_a_lost_race_is_retried(pair, git):
    ola, ben = pair
    ola.json("save", "From Ola.", "--to", "Backups")
    git(ola.root, "commit", "-am", "Work")
    # Ola's push lands after Ben has fetched.
    hook(ben.root / ".git/hooks/pre-push", f"unset GIT_DIR; git -C '{ola.root}' push -q; rm $0")
    ben.json("save", "From Ben.", "--to", "Backups")
    assert ben.json("sync")["pushed"]
    assert "From Ola." in ben.read(PAGE) and "From Ben." in ben.read(PAGE)


def test_a_rejected_push_says_why_and_keeps_the_work(pair, git, tmp_path):
    hook(tmp_path / "origin.git/hooks/pre-receive", "echo main is protected; exit 1")
    pair[0].json("save", "More.", "--to", "Backups")
    assert "main is protected" in pair[0].json("sync", code=3)["error"]["message"]
    assert "More." in git(pair[0].root, "show", f"HEAD:{PAGE}")


def test_a_newer_format_is_not_pulled(pair, git):
    ola, ben = pair
    ola.write("wiki.toml", "format = 2\n")
    git(ola.root, "commit", "-am", "Upgrade")
    git(ola.root, "push")
    before = ben.files()
    assert ben.json("sync", code=2)["error"]["code"] == "newer-format"
    assert ben.files() == before


def test_what_is_missing_is_named_with_the_next_step(wiki, git, tmp_path, monkeypatch):
    def message():
        return wiki.json("sync", code=2)["error"]["message"]

    assert "wiki init --git" in message()
    wiki.json("init", "--git")
    assert "git remote add origin" in message()
    git(wiki.root, "remote", "add", "origin", tmp_path / "nowhere.git")
    assert "origin cannot be reached" in message()
    git(wiki.root, "switch", "--detach")
    assert "git switch" in message()
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "git is not installed" in message()


def test_a_dry_run_changes_nothing(pair, git):
    ola, ben = pair
    ola.json("save", "More.", "--to", "Backups")
    ola.json("sync")
    ben.write("wiki/New.md", "New.\n")
    before = ben.files(), git(ben.root, "rev-parse", "HEAD")
    planned = ben.json("sync", "--dry-run")
    assert PAGE in planned["pulled"] and planned["committed"] == ["wiki/New.md"]
    assert (ben.files(), git(ben.root, "rev-parse", "HEAD")) == before


def test_memory_and_handoffs_stay_on_this_machine(pair):
    ola, ben = pair
    ola.json("remember", "editor", "Kakoune")
    ola.json("wrap", "--file", "-", stdin="Set up Kakoune.")
    ola.json("sync")
    ben.json("sync")
    assert [path for path, data in ben.files().items() if b"akoune" in data] == []
    assert errors(ben) == []


def test_each_operation_can_be_a_commit_of_its_own_files(wiki, git):
    wiki.write("wiki.toml", wiki.read("wiki.toml") + "\n[git]\ncommit = true\n")
    wiki.json("init", "--git")
    wiki.write("wiki/Draft.md", "Staged by hand.\n")
    git(wiki.root, "add", "wiki/Draft.md")
    saved = wiki.json("save", "Nightly.", "--to", "Backups")
    assert git(wiki.root, "log", "-1", "--format=%s") == "save: Backups"
    assert git(wiki.root, "show", "--name-only", "--format=").split("\n") == saved["changed"]
    wiki.json("mv", "Backups", "Copies")
    assert git(wiki.root, "status", "--porcelain") == "A  wiki/Draft.md"


def test_a_vault_inside_a_project_commits_only_itself(at, git, tmp_path):
    git(tmp_path, "init", "--bare", "origin.git")
    git(tmp_path, "clone", "origin.git", "a")
    (tmp_path / "a/docs").mkdir()
    (tmp_path / "a/code.py").write_text("unfinished")
    ola, ben = at(tmp_path / "a/docs"), at(tmp_path / "b/docs")
    ola.json("init", "--git")
    ola.json("sync")
    git(tmp_path, "clone", "origin.git", "b")
    ola.json("save", "One.", "--to", "Backups")
    ben.json("save", "Two.", "--to", "Backups")
    exchange(ola, ben)
    assert "One." in ben.read(PAGE) and "Two." in ben.read(PAGE)
    assert git(tmp_path / "a", "status", "--porcelain") == "?? code.py"


def test_a_repository_that_only_surrounds_the_vault_is_left_alone(wiki, git):
    git(wiki.root.parent, "init")
    git(wiki.root.parent, "remote", "add", "origin", "elsewhere.git")
    assert wiki.json("sync", code=2)["error"]["code"] == "no-repository"


def test_a_sync_that_was_stopped_in_its_merge_loses_nothing(pair, monkeypatch):
    ola, ben = pair
    for wiki, word in zip(pair, ("Tape.", "Disk."), strict=True):
        wiki.json("save", word, "--to", "Backups")
        wiki.write(".obsidian/graph.json", f'{{"search": "{word}"}}')
        wiki.write("wiki/plan.png", b"\0" + word.encode())
    ola.json("sync")

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("wikiagent.operations.sync.sync.settle", stop)
        assert ben("sync").code == 130
    exchange(ola, ben)
    assert "Tape." in ola.read(PAGE) and "Disk." in ola.read(PAGE)
    assert {file.read_bytes() for file in ola.root.glob("wiki/*.png")} == {b"\0Tape.", b"\0Disk."}


@pytest.mark.parametrize("how", ["sync", "lint"])
def test_a_source_under_two_titles_ends_as_one_sound_page(pair, git, tmp_path, how):
    ola, ben = pair
    for wiki, name in zip(pair, ("notes", "other"), strict=True):
        wiki.json("ingest", document(tmp_path, f"{name}.md", "Backups are copied to tape daily."))
    ben.json("save", "Worth reading.", "--to", "other")
    page = ola.read("wiki/sources/notes.md")
    ola.json("sync")
    if how == "sync":
        ben.json("sync")
    else:
        git(ben.root, "add", ".")
        git(ben.root, "commit", "-m", "Work")
        git(ben.root, "pull", "--no-rebase", "--no-edit")
        raw = {path for path in ben.files() if path.startswith("raw/")}
        ben.json("lint", "--fix")
        assert raw <= ben.files().keys()

    assert ben.json("status")["pages"]["source"] == 1
    joined = ben.read("wiki/sources/notes.md")
    assert joined.replace("Worth reading.", "").split() == page.split()
    assert "Worth reading." in joined and errors(ben) == []
