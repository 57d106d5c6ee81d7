"""Printed commands run as they stand. tests/client tries them in PowerShell too."""

import json
import os
import sys

import pytest
from processes import output_in

from wikiagent.command_line import command_line

WORDS = ["a b", "it's", "$5 `x`", 'say "hi"', "a,b", "@x", "50%PATH%", "C:\\a b\\", "żó’ł", "a&b"]
ECHO = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]


@pytest.mark.parametrize("shell", ["cmd", "powershell"] if os.name == "nt" else ["posix"])
def test_the_systems_shell_passes_every_word_on_unchanged(shell):
    words = WORDS.copy()
    if shell == "cmd" and "WINEPREFIX" in os.environ:
        # Wine's cmd takes no caret for an escape once a word has had quotes.
        words.remove("50%PATH%")
    assert json.loads(output_in(shell, command_line([*ECHO, *words], shell))) == words


@pytest.mark.parametrize("shell", ["cmd", "powershell"])
def test_an_ordinary_path_is_written_alike_for_windows_shells(shell):
    line = command_line(["wiki", "init", "C:\\Users\\O'Neil\\my wiki"], shell)
    assert line == 'wiki init "C:\\Users\\O\'Neil\\my wiki"'


def test_a_hint_follows_the_shell(wiki, monkeypatch):
    (wiki.root / "AGENTS.md").unlink()
    monkeypatch.delenv("MSYSTEM", raising=False)
    monkeypatch.setenv("PSModulePath", "modules")
    assert f'wiki init "{wiki.root}"' in wiki("doctor").out
