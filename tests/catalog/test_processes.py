"""Work that is handed to other processes gives what it would give here."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def run(code, *arguments):
    """In a process of its own, since the test runner's threads rule out forking."""
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    return done.stdout.strip() or done.stderr.strip().split("\n")[-1]


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_listing_is_dropped_if_a_write_followed_it_or_it_is_of_another_folder(wiki, elsewhere):
    code = """
import os, subprocess, sys
from wikiagent import Wiki, listing
listing.begin(lambda: sys.argv[2])
os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)
if sys.argv[1] == sys.argv[2]:
    save = ["save", "Late.", "--to", "Late", "--vault", sys.argv[1]]
    subprocess.run([sys.executable, "-m", "wikiagent", *save], capture_output=True)
print(Wiki.open(sys.argv[1]).lint().pages)
"""
    wiki.write("wiki/topics/Early.md", "Early.\n")
    listed = wiki.root / "wiki" if elsewhere else wiki.root
    assert run(code, str(wiki.root), str(listed)) == ("1" if elsewhere else "2")
