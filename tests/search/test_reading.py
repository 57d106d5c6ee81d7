"""An answer as a person reads it, on a terminal or saved in the wiki."""

import io
import re
from contextlib import redirect_stdout

import pytest

from wikiagent import cli

REVIEW = """# The late flood alert

Written by Ola in April, after the flood.

## What happened

The flood alert went out late, twelve minutes before the quay went under.

## Why

The nightly job, which copies all the readings, starts at 04:00 and
holds up the forecast.

One gauge also read low.
"""


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def on_screen(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("TERM", "xterm")

    def run(wiki, *arguments):
        with redirect_stdout(Screen()) as screen:
            cli.main([*arguments, "--vault", str(wiki.root)])
        return re.sub(r"\x1b\[[\d;]*m|\x1b\].*?\x1b\\", "", screen.getvalue())

    return run


def test_a_person_reads_prose_and_an_agent_gets_the_exact_text(folder, on_screen):
    text = "The **ferry** to [[Oslo harbour|Oslo]] leaves at nine from the northern quay."
    folder.write("Trip.md", text)
    quoted = "> The ferry to Oslo leaves at nine from\n> the northern quay.\n"
    assert on_screen(folder, "query", "ferry").endswith(quoted)
    assert "The ferry to Oslo leaves" in on_screen(folder, "search", "ferry")
    assert folder.json("query", "ferry")["citations"][0]["text"] == text
    assert text in folder("query", "ferry").out


def test_a_question_that_names_a_page_gets_its_summary(folder):
    folder.write("Storm surge.md", "---\ntype: concept\nsummary: Extra water.\n---\nA surge came.")
    first = folder.json("query", "What is a storm surge?")["citations"][0]
    assert (first["text"], first["line"]) == ("Extra water.", 3)
    assert folder.json("query", "Which surge came?")["citations"][0]["text"] == "A surge came."


def test_the_section_that_was_asked_for_leads_and_its_dispute_is_saved_too(wiki, tmp_path):
    (tmp_path / "Review.md").write_text(REVIEW)
    wiki.json("ingest", tmp_path / "Review.md")
    source = ("--source", "The late flood alert", "--quote", "starts at 04:00")
    wiki.json("claim", "job/start", "04:00", *source)
    (tmp_path / "Plan.md").write_text("# Plan\n\nThe job starts at 02:00.\n")
    wiki.json("ingest", tmp_path / "Plan.md")
    wiki.json("claim", "job/start", "02:00", "--source", "Plan", "--quote", "starts at 02:00")

    answer = wiki.json("query", "Why was the flood alert late?", "--save")
    assert [cited["heading"] for cited in answer["citations"]] == ["Why", "What happened"]
    assert "## Also\n\njob/start is disputed" in (wiki.root / answer["saved"]).read_text("utf-8")
    # A claim's evidence runs to the end of its sentence.
    assert "and\n> holds up the forecast." in wiki.json("query", "job start")["answer"]
