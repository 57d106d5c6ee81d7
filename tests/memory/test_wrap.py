import subprocess
from pathlib import Path

import pytest

from wikiagent.operations.memory.project import Project


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, capture_output=True, text=True).stdout


def commit(subject):
    git("commit", "--allow-empty", "-qm", subject)
    return git("rev-parse", "--short", "HEAD").strip()


@pytest.fixture
def repository():
    git("init", "-q")
    git("remote", "add", "origin", "git@github.com:acme/app.git")
    commit("Begin")
    return Path.cwd()


def test_a_wrap_adds_what_git_knows_and_older_ones_are_listed(wiki, repository, tmp_path):
    git("switch", "-qc", "limits")
    head = commit("Add a [[limit]]")
    (repository / "zażółć me.py").write_text("")
    note = tmp_path / "note.md"
    note.write_bytes("## Goal\r\nShip it. 🚀\r\n".encode("utf-16"))
    wiki.json("wrap", "--file", note)
    assert wiki.json("wrap", "--file", note)["changed"] == []
    assert wiki.json("handoff")["text"] == (
        "## Goal\nShip it. 🚀\n\n## Repository\n\n- Branch: `limits`\n"
        f"- Commit: {head} Add a \\[\\[limit\\]\\]\n- Uncommitted changes: `zażółć me.py`"
    )
    wiki.json("wrap", "--file", "-", stdin="Shipped.")
    assert [h["summary"] for h in wiki.json("handoff")["handoffs"]] == ["Shipped.", "Ship it. 🚀"]
    assert "Ship it." in wiki.json("handoff", "2")["text"]
    assert wiki("handoff", "3").code == 2
    assert wiki.json("handoff", "--actor", "jan")["text"] is None
    assert wiki.json("lint")["findings"] == []


@pytest.mark.parametrize(
    ("note", "options", "code"),
    [
        (" \n", [], "empty"),
        ("x" * 100_001, [], "too-large"),
        ("Use ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8", [], "secret"),
        ("Done.", ["--feature", "../../up"], "usage"),
    ],
    ids=["empty", "long", "credential", "path"],
)
def test_a_bad_note_writes_nothing(wiki, repository, note, options, code):
    before = wiki.files()
    assert wiki.json("wrap", "--file", "-", *options, stdin=note, code=2)["error"]["code"] == code
    assert wiki.files() == before


def test_a_feature_is_described_in_the_repository_and_logged(wiki, repository):
    git("switch", "-qc", "limits")
    first = commit("Count requests")
    note = "## What\nA limit for each key.\n## Why\nOne client starved the rest.\n## State\nTired."
    arguments = ("wrap", "--file", "-", "--feature", "rate-limits")
    file = repository / "docs/features/rate-limits.md"
    assert "+A limit for each key." in wiki.json(*arguments, "--dry-run", stdin=note)["diff"]
    assert not file.exists()

    wiki.json(*arguments, stdin=note)
    assert file.read_text().split("\n", 4)[4] == (
        "### What\nA limit for each key.\n\n### Why\nOne client starved the rest.\n\n"
        f"### Commits\n\n- {first} Count requests\n"
    )
    assert "feature | rate-limits in acme/app" in wiki.read("wiki/log.md")

    file.write_text(mine := file.read_text() + "\nA remark of mine.\n")
    second = commit("Send 429")
    wiki.json(*arguments, stdin=note)
    assert file.read_text().startswith(mine)
    assert file.read_text().removeprefix(mine).endswith(f"\n### Commits\n\n- {second} Send 429\n")


def test_handoffs_and_memory_stay_out_of_git_and_of_shared_files(wiki):
    wiki.json("wrap", "--file", "-", stdin="Feed the okapi.")
    wiki.json("remember", "okapi", "Likes the okapi.")
    git("-C", wiki.root, "init", "-q")
    git("-C", wiki.root, "add", "-A")
    staged = git("-C", wiki.root, "diff", "--cached")
    assert "wiki/log.md" in staged
    assert "okapi" not in staged
    assert "Preferences (ola)" not in staged
    assert wiki.json("search", "okapi", "--actor", "jan")["results"] == []


@pytest.mark.parametrize(
    "url",
    [
        "git@github.com:acme/app.git",
        "https://github.com/Acme/app",
        "https://ola:p@ss@github.com/acme/app.git/",
        "ssh://git@github.com:22/acme/app.git",
    ],
)
def test_a_project_is_its_remote_however_spelled(repository, url):
    git("remote", "set-url", "origin", url)
    (repository / "src").mkdir()
    project = Project(str(repository / "src"), "")
    assert (project.name, project.scope) == ("github.com/acme/app", "acme/app")


def test_a_worktree_is_the_same_project_and_a_namesake_folder_is_not(repository, tmp_path):
    git("worktree", "add", "-q", tmp_path / "tree")
    assert Project(str(tmp_path / "tree"), "").name == "github.com/acme/app"
    assert Project(str(tmp_path / "a/app"), "").scope != Project(str(tmp_path / "b/app"), "").scope
