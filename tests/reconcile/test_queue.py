import json

import pytest
from terminal import on_a_terminal

from wikiagent.command_line import shell_word
from wikiagent.text.tokens import tokens


def adr(folder, number, title, status, decision):
    text = f"# {number}. {title}\n\nDate: 2024-0{number}-01\n\n## Status\n\n{status}\n\n"
    (folder / f"000{number}-{title.lower()}.md").write_text(f"{text}## Decision\n\n{decision}\n")


@pytest.fixture
def queue(wiki, tmp_path):
    (folder := tmp_path / "adr").mkdir()
    adr(folder, 1, "Caching", "Accepted", "We will use Redis for caching.")
    adr(folder, 2, "Hosting", "Pending", "We will use Fly for hosting.")
    wiki.json("ingest", folder)
    wiki.json("claim", "zone/name", "eu", "--from", "2024-05")
    wiki.json("claim", "zone/name", "us", "--from", "2025-05", "--proposed")
    return wiki


def test_a_change_comes_first_and_a_pending_document_is_named(queue):
    change, pending, _ = queue.json("proposals")["proposals"]
    assert [*change["dates"].values()] == ["2025-05", "2024-05"]
    assert [*pending["statuses"].values()] == ["Pending"]
    assert "its status is Pending" in queue("proposals").out
    warning = queue("accept", "--all").out.partition("Warning: ")[2]
    assert "Fly" in warning and "Pending" in warning and "Redis" not in warning


def test_a_person_decides_by_key_press(queue):
    on_a_terminal(queue, "proposals", ("quit", "a"), ("quit", "r"), ("quit", "s"))
    assert queue.json("current", "zone/name")["value"] == "us"
    [left] = queue.json("proposals")["proposals"]
    assert "Redis" in left["claim"]["value"]


def test_accepting_all_warns_a_person_first(queue):
    assert "Pending" in on_a_terminal(queue, "accept --all", ("quit", "q"))
    assert len(queue.json("proposals")["proposals"]) == 3
    on_a_terminal(queue, "accept --all", ("quit", "a"))
    assert not queue.json("proposals")["proposals"]


def test_a_persons_verdict_needs_no_acceptance(moved, wiki):
    wiki.json("claim", "app/database", "SQLite", "--source", "January", "--quote", "Use SQLite as")
    on_a_terminal(wiki, "reconcile", ("quit", "1"), ("Key", " \n"), ("Value", "PostgreSQL\n"))
    assert moved.history() == [("SQLite", "superseded"), ("PostgreSQL", "current")]


def test_a_pattern_gives_a_cited_table(notes, wiki):
    notes.add("Survey", "2024", "LoRA saves 3x. QLoRA saves 9x | or more. QLoRA saves 8x.")
    for key, value in [("lora", "3x"), ("qlora", "9x | or more"), ("qlora", "8x")]:
        wiki.json("claim", f"{key}/memory-saving", value, "--source", "Survey", "--quote", value)
    wiki.json("claim", "lora/year", "2021")
    assert len(wiki.json("current", "lora/*")["answers"]) == 2
    assert wiki("current", "*/memory-saving", "--table").out.splitlines()[2:] == [
        "| lora | 3x ([[Survey]], line 3) |",
        r"| qlora | **Disputed:** 9x \| or more ([[Survey]], line 3) against 8x ([[Survey]], line 3) |",  # noqa: E501
    ]
    assert wiki("current", "*/absent").code == 1


def test_a_brief_is_small_and_has_the_claim_that_its_source_changes(moved, wiki):
    rows = [
        {"key": f"application/part-{chr(97 + n // 26)}{chr(97 + n % 26)}", "value": "on"}
        for n in range(90)
    ]
    rows += [{"key": "office/plants", "value": "Ferns"}]
    wiki.json("claim", "--batch", "-", stdin="\n".join(map(json.dumps, rows)))
    wiki.json("claim", "zed/store", "SQLite", "--source", "January", "--quote", "Use SQLite as")
    text = "Each part of the application stays. Replace SQLite with MySQL as the database."
    brief = moved.add("June", "2024-06-01", text, "--brief")["brief"]
    assert tokens(brief["text"]) <= tokens(f"# June\n\n{text}") + 2500
    first = brief["text"].partition("## Claims that hold or wait\n\n")[2].partition("\n")[0]
    assert first.startswith("- zed/store = SQLite") and first.endswith("as of 2024-01-10")
    assert "(Cut: " in brief["text"] and "Ferns" not in brief["text"]
    assert "Use SQLite as" in brief["text"] and brief["items"][0]["others"][0]["claims"]


def test_an_answer_says_how_to_record_it_until_that_is_done(moved, wiki):
    hint = f"To record it: wiki reconcile --question {shell_word('Which database do we use?')}"
    assert wiki("query", "Which database do we use?").out.endswith(hint + "\n")
    moved.replaces("March", "Use SQLite", value="PostgreSQL", other_value="SQLite")
    assert wiki.json("query", "Which database do we use?")["hint"] == ""
