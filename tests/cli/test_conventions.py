"""What holds for every command."""

import json
import os
import re
import subprocess
import sys

import pytest
from terminal import COLUMNS, on_a_terminal, plain

from wikiagent import cli
from wikiagent.cli.commands import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_and_the_common_options(name, capsys):
    assert cli.main([name, "--help"]) == 0
    text = capsys.readouterr().out
    assert f"wiki {name}" in text.partition("Example")[2]
    assert all(option in text for option in ("--vault", "--actor", "--json"))
    assert max(map(len, text.splitlines())) <= 80


def test_help_opens_with_five_commands_and_lists_each_of_the_rest_once(capsys):
    assert cli.main(["--help"]) == 0
    groups = re.findall(r"(?m)^(\w.*):\n((?:  .*\n)+)", capsys.readouterr().out)
    listed = {title: re.findall(r"(?m)^  (\w\S*)", rows) for title, rows in groups}
    first = ["init", "ingest", "query", "lint", "install"]
    assert next(iter(listed.items())) == ("Start here", first)
    assert sorted(name for names in listed.values() for name in names) == sorted(COMMANDS)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["serach", "x"], "Did you mean 'search'"),
        (["save", "x"], "Missing option '--to'"),
        (["log", "--limit", "-3"], "-3"),
        (["status"], "wiki init"),
        (["status", "--vault", "absent"], "absent is not a folder"),
    ],
)
def test_a_failure_is_one_message_or_one_json_document(arguments, words, capsys):
    assert cli.main(arguments) == 2
    plain = capsys.readouterr()
    assert plain.out == "" and words in plain.err and plain.err.count("\n") == 1
    assert cli.main([*arguments, "--json"]) == 2
    assert words in json.loads(capsys.readouterr().out)["error"]["message"]


def test_text_may_start_with_a_dash(wiki):
    wiki.json("save", "- a list item", "--to", "-5 degrees")
    assert wiki.json("show", "-5 degrees")["text"].endswith("\n- a list item\n")


def test_no_arguments_says_what_to_do_next(wiki, monkeypatch, capsys):
    assert cli.main([]) == 0
    assert "wiki init" in capsys.readouterr().out
    wiki.write("raw/note.md", "A note.")
    monkeypatch.chdir(wiki.root / "wiki")
    assert cli.main([]) == 0
    assert "read 1 waiting source" in capsys.readouterr().out


def test_the_shell_can_complete_commands_options_keys_and_pages(wiki, monkeypatch):
    def complete(*words):
        shell = {"COMP_WORDS": " ".join(words), "COMP_CWORD": str(len(words) - 1)}
        environment = os.environ | shell | {"_WIKI_COMPLETE": "complete_bash"}
        line = [sys.executable, "-m", "wikiagent"]
        return subprocess.run(line, env=environment, capture_output=True, text=True).stdout.split()

    assert complete("wiki", "ing") == ["ingest"]
    assert complete("wiki", "lint", "--stri") == ["--strict"]
    assert complete("wiki", "history", "app") == []
    wiki.json("claim", "app/database", "SQLite")
    wiki.json("save", "Nightly.", "--to", "Backups")
    monkeypatch.chdir(wiki.root)
    assert complete("wiki", "history", "app") == ["app/database"]
    assert complete("wiki", "show", "Ba") == ["Backups"]


def test_a_dot_is_the_scope_of_this_project(wiki, monkeypatch):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "remote", "add", "origin", "https://git.example/acme/shop"], check=True)
    wiki.json("claim", "app/database", "SQLite", "--scope", ".")
    assert wiki.json("history", "app/database")["claims"][0]["scope"] == "acme/shop"
    monkeypatch.chdir(wiki.root)
    assert "this folder is none" in wiki("search", "x", "--scope", ".").err


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_wrapped_text_and_colour_unless_it_is_unwanted(wiki, monkeypatch, no_color):
    wiki.json("save", "[red]Long[/red] " + "words " * 40, "--to", "Page")
    for name, value in {"COLUMNS": str(COLUMNS), "TERM": "xterm", "NO_COLOR": no_color}.items():
        monkeypatch.setenv(name, value)
    shown = on_a_terminal(wiki, "show Page")
    text = plain(shown)
    assert "[red]Long[/red]" in text and max(map(len, text.splitlines())) <= COLUMNS
    assert text.split().count("words") >= 40
    assert ("\x1b[36m" in shown) == (not no_color)
