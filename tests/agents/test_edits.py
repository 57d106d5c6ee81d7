"""The hooks around a direct edit must agree with `wiki lint` and with a write's access check."""

import json
import os
import re
import subprocess
import sys

import pytest

from wikiagent.agents.hooks import file_names

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
BOT = ("--actor", "bot")
MATRIX = """
[access.ola]
write = ["**"]
[access.bot]
read = ["**", "!scope:hr"]
propose = ["scope:legal"]
write = ["scope:acme"]
"""
SHARED = """---
scope: acme
summary: About Salaries
---
Alpha sees [[Open]].

> Bravo is quoted.

[[Payroll]] said so.

- Charlie stands alone.
- [[Salaries]] has Delta
  and Echo.

Foxtrot.

Golf.

Hotel, with [[Salaries]].
"""


@pytest.fixture
def edited(installed, hook):
    def call(text, *options):
        page = installed.write("wiki/topics/Plan.md", text)
        said = hook("edited", *options, tool_input={"file_path": str(page)})
        return json.loads(said)["hookSpecificOutput"]["additionalContext"] if said else ""

    return call


@pytest.fixture
def restricted(installed):
    wiki = installed
    wiki.write("wiki/topics/Shared.md", SHARED)
    wiki.write("wiki/topics/Open.md", "Text.\n")
    wiki.write("wiki/topics/Salaries.md", "---\nscope: hr\n---\n# Okapi bonus\n")
    wiki.write("wiki/sources/Payroll.md", "---\nscope: hr\n---\nText.\n")
    wiki.write("wiki/topics/Drawn.md", '---\nscope: acme\nsources: ["[[Payroll]]"]\n---\nText.\n')
    wiki.write("wiki.toml", wiki.read("wiki.toml") + MATRIX)
    return wiki


@pytest.fixture
def denied(restricted, hook):
    def call(name, **asked):
        file = restricted.root / f"wiki/topics/{name}.md"
        return hook("guard", *BOT, tool_input={"file_path": str(file), **asked})

    return call


@pytest.mark.parametrize("searched", [0, 100])
def test_the_errors_are_those_that_lint_finds(installed, edited, monkeypatch, searched):
    monkeypatch.setattr(file_names, "_SEARCHED_KEYS", searched)
    for path in ("İzmir.md", "Cafe\u0301.md", "a.md.md", "odd.md/Inner.md", "pic.png", ".x/Dot.md"):
        installed.write(f"wiki/topics/{path}", "# Top\n\nText. ^b1\n")
    targets = [
        *("İzmir", "Café#Top", "CAFÉ#Gone", "a.md", "a", "Inner#^b1", "Inner#^b2", "odd", "pic"),
        *("pic.png", "Dot", "topics/Café", "other/Café", "../index", "#Own", "#Absent", "log"),
    ]
    links = "".join(f"[[{target}]]\n\n" for target in targets)
    said = edited(f"---\na: [\n---\n# Own\n\n{links}`[[Code]]` {KEY}\n\n<<<<<<< HEAD\n")
    found = json.loads(installed("lint", "--json").out)["findings"]
    errors = [(str(f["line"]), f["rule"], f["message"]) for f in found if f["severity"] == "error"]
    reported = re.findall(r"line (\d+), ([\w-]+): (.*)", said)

    def comparable(rows):
        # Only lint knows titles and aliases, so its advice on a broken link may differ.
        return {(n, r, m.split("'. ")[0] if r == "broken-link" else m) for n, r, m in rows}

    assert comparable(reported) == comparable(errors)
    assert len({rule for _, rule, _ in errors}) == 5
    assert KEY not in said


def test_files_that_come_and_go_by_another_hand_count_at_once(installed, edited):
    old = installed.write("wiki/concepts/Backup plan.md", "Text.\n")
    os.utime(old.parent, ns=(10**18 + 1, 10**18 + 1))
    assert "Did you mean wiki/concepts/Backup plan.md?" in edited("[[backup-plan]]")
    installed.write("wiki/concepts/deep/er/Restore.md", "Text.\n")
    old.unlink()
    said = edited("[[Restore]] [[Backup plan]]")
    assert ("Restore" in said, "'Backup plan'" in said) == (False, True)


def test_what_lint_is_told_to_skip_is_skipped(installed, edited):
    settings = installed.read("wiki.toml")
    for line in ('disable = ["broken-link"]', 'ignore = ["wiki/topics"]'):
        installed.write("wiki.toml", f"{settings}[lint]\n{line}\n")
        assert edited("[[Absent]]") == ""


def test_an_error_tells_nothing_of_a_hidden_page(restricted, edited):
    text = "[[Salarie]] [[Salaries#Absent]]"
    assert edited(text).count("wiki/topics/Salaries.md") == 2
    assert "Salaries" not in edited(text, *BOT)


def test_without_a_matrix_neither_hook_loads_the_catalog(installed):
    page = installed.write("wiki/topics/Plan.md", "[[Absent]] [[index#Absent]]")
    given = json.dumps({"tool_input": {"file_path": str(page)}})
    code = (
        "import sys; from wikiagent.__main__ import _run; _run(sys.argv[1:]); print(*sys.modules)"
    )
    for event in ("edited", "guard"):
        line = [sys.executable, "-c", code, "hook", event]
        done = subprocess.run(line, input=given, capture_output=True, text=True, check=True)
        assert done.stderr == ""
        assert ("broken-anchor" in done.stdout) == (event == "edited")
        assert not {"wikiagent.catalog", "sqlite3", "dataclasses"} & set(done.stdout.split())


def test_the_guard_judges_a_page_as_it_is_and_as_it_would_be(denied):
    assert denied("Drawn", old_string="Text", new_string="More")
    assert not denied("Shared", old_string="Alpha", new_string="India \ud83d")
    assert "may not write" in denied("Shared", old_string="acme", new_string="hr")
    assert "only propose" in denied("New", content="---\nscope: legal\n---\n")
    assert not denied("New", content="---\nscope: legal\nproposed: true\n---\n")


def test_a_page_that_was_just_restricted_by_hand_counts(restricted, denied):
    assert not denied("Shared", old_string="Alpha", new_string="India")
    restricted.write("wiki/topics/Open.md", "---\ntype: source\nscope: hr\n---\nText.\n")
    assert denied("Shared", old_string="Alpha", new_string="India")


def test_the_guard_keeps_withheld_lines_and_writes_nothing(restricted, denied):
    words = ("Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Hotel")
    kept = [word for word in words if denied("Shared", old_string=word, new_string="India")]
    assert kept == ["Bravo", "Delta", "Echo", "Hotel"]
    assert restricted.read("wiki/topics/Shared.md") == SHARED


def test_a_page_hidden_through_a_source_that_was_restricted_by_hand_counts(restricted, denied):
    restricted.write("wiki/sources/Payroll.md", "---\nscope: acme\n---\nText.\n")
    assert not denied("Drawn", old_string="Text", new_string="More")
    restricted.write("wiki/sources/Payroll.md", "---\nscope: hr\n---\nText.\n")
    assert denied("Drawn", old_string="Text", new_string="More")
