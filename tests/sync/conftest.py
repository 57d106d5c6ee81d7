import shutil
import subprocess

import pytest


def run_git(folder, *arguments, check=True):
    done = subprocess.run(["git", *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture
def git():
    """`git(folder, ...)` gives git's output."""
    return run_git


@pytest.fixture(scope="session")
def pushed_vault(build_once, at):
    """A folder with a new vault, `clone 0`, and the bare repository that it was pushed to."""

    def build(target):
        run_git(target, "init", "--bare", "origin.git")
        first = at(target / "clone 0")
        first.root.mkdir()
        first.json("init", "--git")
        run_git(first.root, "remote", "add", "origin", target / "origin.git")
        first.json("sync")

    return build_once(build)


@pytest.fixture
def clones(tmp_path, at, pushed_vault):
    """`clones(2)` is `wiki` on each of two clones of a new bare repository, `origin.git`."""

    def make(count):
        origin = tmp_path / "origin.git"
        shutil.copytree(pushed_vault, tmp_path, dirs_exist_ok=True)
        run_git(tmp_path / "clone 0", "remote", "set-url", "origin", origin)
        for number in range(1, count):
            run_git(tmp_path, "clone", origin, f"clone {number}")
        return [at(tmp_path / f"clone {number}") for number in range(count)]

    return make
