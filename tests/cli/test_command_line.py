"""Printed commands run as they stand. tests/client tries them in PowerShell too."""

import json
import os
import subprocess
import sys

import pytest

from wikiagent.command_line import command_line

WORDS = ["a b", "it's", "$5 `x`", 'say "hi"', "a,b", "@x", "50%PATH%", "C:\\a b\\", "żó’ł", "a&b"]
if "WINEPREFIX" in os.environ:
    # Wine's cmd takes no caret for an escape once a word has had quotes.
    WORDS.remove("50%PATH%")
ECHO = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]


def test_the_systems_shell_passes_every_word_on_unchanged():
    line = command_line([*ECHO, *WORDS], "cmd" if sys.platform == "win32" else "posix")
    assert json.loads(subprocess.check_output(line, shell=True)) == WORDS


@pytest.mark.parametrize("shell", ["cmd", "powershell"])
def test_an_ordinary_path_is_written_alike_for_windows_shells(shell):
    line = command_line(["wiki", "init", "C:\\Users\\O'Neil\\my wiki"], shell)
    assert line == 'wiki init "C:\\Users\\O\'Neil\\my wiki"'


def test_a_hint_follows_the_shell(wiki, monkeypatch):
    (wiki.root / "AGENTS.md").unlink()
    monkeypatch.delenv("MSYSTEM", raising=False)
    monkeypatch.setenv("PSModulePath", "modules")
    assert f'wiki init "{wiki.root}"' in wiki("doctor").out
