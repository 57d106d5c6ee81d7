"""The writers' lock excludes a process of the first release, and is excluded by one."""

import os
import subprocess
import sys

import pytest

from wikiagent.errors import Refused
from wikiagent.vault.transaction import locked

HOLDER = """
import pathlib, sys
from wikiagent.errors import Refused
from wikiagent.vault.transaction import locked
root = pathlib.Path(sys.argv[1])
try:
    with locked(root, 0):
        print("entered", flush=True)
except Refused:
    print("refused", flush=True)
with locked(root, 60):
    print("holding", flush=True)
    sys.stdin.read()
"""


def test_the_release_and_this_version_take_turns(tmp_path, release_code):
    line = [sys.executable, "-P", "-c", HOLDER, tmp_path]
    environment = os.environ | {"PYTHONPATH": str(release_code)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with locked(tmp_path, 0):
        old = subprocess.Popen(line, env=environment, text=True, **pipes)
        first = old.stdout.readline()
        # The release waits on the file that it opened, so that file must outlast our turn.
        file = (tmp_path / ".wiki/lock").stat()
    with old:
        assert (first, old.stdout.readline()) == ("refused\n", "holding\n")
        assert os.path.samestat(file, (tmp_path / ".wiki/lock").stat())
        with pytest.raises(Refused, match="Another wiki command"), locked(tmp_path, 0):
            pass
        old.kill()
    with locked(tmp_path, 5):
        pass
