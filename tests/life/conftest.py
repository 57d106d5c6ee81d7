import subprocess
from functools import partial

import pytest


def run_git(wiki, *arguments):
    done = subprocess.run(["git", *arguments], cwd=wiki.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture
def git():
    """`git(wiki, ...)` gives git's output."""
    return run_git


@pytest.fixture
def old(folder, release):
    """`old("claim", ...)` runs the first release on a vault of its own making, at `folder`."""
    release("init", folder.root)
    return partial(release, WIKI_VAULT=str(folder.root))


@pytest.fixture
def findings():
    """`findings(wiki, *rules)` gives each finding's rule and path."""

    def run(wiki, *rules):
        found = wiki.api.lint(rules=rules).findings
        return [(finding.rule, finding.path) for finding in found]

    return run
