import io
import json
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from wikiagent.agents.hooks import run_hook
from wikiagent.vault.git import Git


@pytest.fixture
def hook():
    """`hook("start", session_id=...)` is what the hook prints when the client sends that."""

    def call(*arguments, raw=None, **given):
        given = {"session_id": "s1", "cwd": str(Path.cwd())} | given
        out, real = io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(raw or json.dumps(given).encode()))
        try:
            with redirect_stdout(out), redirect_stderr(io.StringIO()):
                run_hook(list(arguments))
        finally:
            sys.stdin = real
        return out.getvalue()

    return call


def origin_without_git(git):
    config = git.root / ".git/config"
    return config.read_text(), str(config)


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """`repository(name, remote)` makes one and goes into it."""

    def make(name, remote=None):
        folder = tmp_path / name
        folder.mkdir(parents=True)
        monkeypatch.chdir(folder)
        if not shutil.which("git"):
            # Hooks ask git only for the remote, and their tests should run where it is absent.
            (folder / ".git").mkdir()
            (folder / ".git/config").write_text(remote or "")
            monkeypatch.setattr(Git, "origin", origin_without_git)
            return folder
        subprocess.run(["git", "init", "-q"], check=True)
        if remote:
            subprocess.run(["git", "remote", "add", "origin", remote], check=True)
        return folder

    return make


@pytest.fixture
def installed(wiki, repository):
    """An installed vault, with the project acme/app as the working folder."""
    wiki.json("install")
    repository("app", "git@github.com:acme/app.git")
    return wiki
