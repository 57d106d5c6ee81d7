"""Long work shows a bar to a person at a terminal, and to nobody else."""

import io
import sys

import pytest

from wikiagent import cli
from wikiagent.cli import terminal


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "flags", "patience", "shown"),
    [
        (Screen, [], 0, True),
        (Screen, [], 3600, False),
        (Screen, ["--json"], 0, False),
        (io.StringIO, [], 0, False),
    ],
)
def test_a_slow_first_run_shows_progress(wiki, monkeypatch, capsys, stream, flags, patience, shown):
    wiki.write("wiki/topics/Kiln.md", "# Kiln\n")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(terminal, "_PATIENCE_SECONDS", patience)
    monkeypatch.setattr(sys, "stderr", errors := stream())
    cli.main(["lint", "--vault", str(wiki.root), *flags])
    assert "Reading pages" in errors.getvalue() if shown else errors.getvalue() == ""
    assert "Reading pages" not in capsys.readouterr().out
