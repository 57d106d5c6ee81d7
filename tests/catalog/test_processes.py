"""Work that is handed to other processes gives what it would give here."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def run(code, *arguments):
    """In a process of its own, since the test runner's threads rule out forking."""
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    return done.stdout.strip() or done.stderr.strip().split("\n")[-1]


SPREAD = "import os\nfrom wikiagent.catalog.parallel import spread\nparent = os.getpid()\n"


def test_results_keep_their_order_whatever_their_size():
    code = """
sizes = [3_000_000 if n % 400 == 7 else n for n in range(1000)]
results = list(spread(lambda text: (len(text), os.getpid()), ("x" * n for n in sizes), 1000))
print([size for size, _ in results] == sizes, len({pid for _, pid in results}) > 1)
"""
    assert run(SPREAD + code) == f"True {len(os.sched_getaffinity(0)) > 1}"


def test_a_killed_worker_only_costs_time():
    code = """
def double(n):
    if n == 500 and os.getpid() != parent:
        os.kill(os.getpid(), 9)
    return 2 * n
print(list(spread(double, range(1000), 1000)) == list(range(0, 2000, 2)))
"""
    assert run(SPREAD + code) == "True"


def test_a_workers_error_is_raised_in_the_caller():
    code = "list(spread(lambda n: 1 // (n - 500), range(1000), 1000))"
    assert run(SPREAD + code).startswith("ZeroDivisionError")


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
