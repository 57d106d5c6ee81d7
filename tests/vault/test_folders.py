import os
import subprocess
import sys

import pytest

ASK = """
from wikiagent.vault import folders
print(folders.config_folder(), folders.state_folder("vault"), folders.cache_folder("vault"))
"""


@pytest.mark.parametrize("xdg", [None, "", "relative", "{home}/{kind}"])
def test_the_folders_are_where_the_release_has_them(monkeypatch, home, release_code, xdg):
    for kind in ("CACHE", "CONFIG", "STATE"):
        monkeypatch.delenv(f"WIKI_{kind}_DIR")
        if xdg is not None:
            monkeypatch.setenv(f"XDG_{kind}_HOME", xdg.format(home=home, kind=kind))
    line = [sys.executable, "-P", "-c", ASK]
    old = subprocess.check_output(line, env=os.environ | {"PYTHONPATH": str(release_code)})
    assert subprocess.check_output(line) == old
