"""The process pool gives what `map` would, whether its workers are forked or spawned."""

import os
import subprocess
import sys

import pytest

from wikiagent.vault.transaction import locked

pytestmark = pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="one core needs no pool")

WORK = """
import os, signal

def measure(text):
    return len(text), os.getpid()

def double(parent, n):
    if n == 500 and os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGTERM)
    return 2 * n

def divide(n):
    return 1 // (n - 500)
"""
# Like most users' scripts, it has no `__main__` guard.
OPENING = """
import functools, os, pathlib, sys, threading, work
from wikiagent.catalog import parallel
from wikiagent.catalog.parallel import spread
print("begun", flush=True)
if sys.argv[1] == "spawn":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
"""


@pytest.fixture(params=["fork", "spawn"])
def script(request, tmp_path):
    """Run code as a script, and return its lines. A second thread rules out forking."""

    def run(code):
        (tmp_path / "work.py").write_text(WORK)
        (tmp_path / "script.py").write_text(OPENING + code)
        line = [sys.executable, tmp_path / "script.py", request.param]
        # The pipes close only when the workers have ended too.
        done = subprocess.run(line, capture_output=True, text=True, timeout=120)
        first, *rest = done.stdout.splitlines()
        assert first == "begun"
        return rest or done.stderr.splitlines()[-1:]

    return run


def test_results_keep_their_order_and_no_other_code_runs(script):
    with open("multiprocessing.py", "w") as in_working_folder:
        in_working_folder.write("print('imported from the working folder')")
    code = """
sizes = [3_000_000 if n % 400 == 7 else n for n in range(2000)]
results = list(spread(work.measure, ("x" * n for n in sizes), 2000))
print([size for size, _ in results] == sizes, [pid for _, pid in results].count(os.getpid()))
print(sys.modules["__main__"].sizes is sizes, "PYTHONSAFEPATH" in os.environ)
"""
    assert script(code) == ["True 1", "True False"]


def test_a_killed_worker_only_costs_time(script):
    code = """
double = functools.partial(work.double, os.getpid())
print(list(spread(double, range(2000), 2000)) == list(range(0, 4000, 2)))
"""
    assert script(code) == ["True"]


def test_a_workers_error_is_raised_in_the_caller(script):
    assert script("list(spread(work.divide, range(2000), 2000))")[0].startswith("ZeroDivisionError")


def test_a_killed_writer_leaves_no_worker_and_no_lock(script, tmp_path):
    code = """
from wikiagent.vault.transaction import locked
with locked(pathlib.Path(__file__).parent):
    for number, (_, pid) in enumerate(spread(work.measure, ["x"] * 2000, 2000)):
        if pid != os.getpid():
            print("shared", flush=True)
            os.kill(os.getpid(), 9)
"""
    assert script(code) == ["shared"]
    with locked(tmp_path, 0):
        pass


def test_the_work_of_every_operation_reaches_the_workers(script, wiki, tmp_path):
    for name in ("Okapi", "Zebra", "Tapir"):
        wiki.write(f"wiki/topics/{name}.md", f"---\ntype: topic\n---\nThe {name} eats leaves.\n")
    code = f"""
from wikiagent import Wiki
parallel._FEWEST_ITEMS.update(fork=3, spawn=3)
collect, failures = parallel._collect, []
def watched(function, batch, future):
    failures.append(future.exception())
    return collect(function, batch, future)
parallel._collect = watched
wiki = Wiki.open({str(wiki.root)!r})
site = lambda: wiki.export("html", out={str(tmp_path / "site")!r})
for operation in (wiki.status, lambda: wiki.search("okapi"), wiki.lint, site):
    operation()
    print(set(failures))
    failures.clear()
"""
    assert script(code) == ["{None}"] * 4
