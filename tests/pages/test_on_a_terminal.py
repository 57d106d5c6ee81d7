import io
import re
from contextlib import redirect_stdout

import pytest

from wikiagent import cli
from wikiagent.cli.terminal import Terminal


class Screen(io.StringIO):
    def isatty(self):
        return True

    @property
    def text(self):
        return re.sub(r"\x1b\[[\d;]*m|\x1b\].*?\x1b\\", "", self.getvalue())


@pytest.fixture
def screen(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("TERM", "xterm")
    # With no console, rich takes Windows for an old one, and gives up a column.
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)
    return Screen()


def test_lists_and_quotations_wrap_under_themselves(screen):
    Terminal(screen).line("- " + "word " * 8 + "\n> " + "word " * 8)
    row = " ".join(["word"] * 7)
    assert screen.text == f"- {row}\n  word\n> {row}\n> word\n"


def test_a_table_breaks_no_name_to_make_room(screen):
    name = "acme/record-architecture-decisions"
    Terminal(screen).table([(name, "We will record them.")])
    Terminal(screen).table([("日本", "word " * 8), ("a", "b")])
    assert screen.text == (
        f"{name}\n  We will record them.\n日本  {'word ' * 6}word\n      word\na     b\n"
    )


def test_show_leaves_out_hashes_and_markers_unless_it_is_piped(wiki, screen):
    wiki.write("raw/a.md", "# Runbook\n\nBackups run at night.\n")
    wiki.json("ingest")
    with redirect_stdout(screen):
        assert cli.main(["show", "Runbook", "--vault", str(wiki.root)]) == 0
    assert "Backups run at night." in screen.text
    assert "<!--" not in screen.text and "sha256" not in screen.text
    assert wiki.read("wiki/sources/Runbook.md") in wiki("show", "Runbook").out
