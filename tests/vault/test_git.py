"""Git gives its hooks variables that name its own repository. They do not reach our git."""

import subprocess
import time

import pytest

from wikiagent.operations.memory import repository
from wikiagent.operations.memory.project import Project

HOOK_VARIABLES = {
    "GIT_DIR": ".git",
    "GIT_COMMON_DIR": ".git",
    "GIT_WORK_TREE": ".",
    "GIT_INDEX_FILE": ".git/index",
    "GIT_OBJECT_DIRECTORY": ".git/objects",
}


def git(folder, *arguments):
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True).strip()


@pytest.fixture
def app(tmp_path):
    git(tmp_path, "init", "-q", "app")
    git(tmp_path / "app", "commit", "-q", "--allow-empty", "-m", "Begin the app")
    return tmp_path / "app"


@pytest.mark.parametrize("names", [*([name] for name in HOOK_VARIABLES), HOOK_VARIABLES])
def test_a_write_from_a_git_hook_commits_to_the_vault(wiki, app, monkeypatch, names):
    wiki.write("wiki.toml", wiki.read("wiki.toml") + "\n[git]\ncommit = true\n")
    wiki.json("init", "--git")
    before = {file: file.read_bytes() for file in app.rglob("*") if file.is_file()}
    with monkeypatch.context() as hook:
        for name in names:
            hook.setenv(name, str(app / HOOK_VARIABLES[name]))
        saved = wiki.json("save", "Nightly.", "--to", "Backups")
        assert repository.commits(str(wiki.root))[-1].endswith(" save: Backups")
    assert git(wiki.root, "show", "--name-only", "--format=").split("\n") == saved["changed"]
    assert git(wiki.root, "status", "--porcelain") == ""
    assert {file: file.read_bytes() for file in app.rglob("*") if file.is_file()} == before


def test_a_projects_remote_is_remembered_until_it_changes(app, tmp_path, monkeypatch):
    def name():
        return Project(str(app), "", str(tmp_path / "state")).name

    git(app, "remote", "add", "origin", "https://ann:word@example.com/acme/app.git")
    # Settings that were changed a moment ago are not remembered.
    time.sleep(0.05)
    assert name() == "example.com/acme/app"
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", "")
        assert name() == "example.com/acme/app"
    assert "ann:word" not in next((tmp_path / "state/remotes").iterdir()).read_text()
    git(app, "remote", "set-url", "origin", "git@example.com:acme/shop.git")
    assert name() == "example.com/acme/shop"
