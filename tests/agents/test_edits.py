"""The hooks around a direct edit look at a few files, and must agree with a look at all."""

import json
import os
import random
import re

import pytest

from wikiagent import listing
from wikiagent.agents.hooks import access, files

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
    monkeypatch.setattr(files, "_SEARCHED_KEYS", searched)
    for path in ("İzmir.md", "Cafe\u0301.md", "a.md.md", "odd.md/Inner.md", "pic.png", ".x/Dot.md"):
        installed.write(f"wiki/topics/{path}", "# Top\n\nText. ^b1\n")
    targets = [
        *("İzmir", "Café#Top", "CAFÉ#Gone", "a.md", "a", "Inner#^b1", "Inner#^b2", "odd", "pic"),
        *("pic.png", "Dot", "topics/Café", "other/Café", "../index", "#Own", "#Absent", "log"),
    ]
    links = "".join(f"[[{target}]]\n\n" for target in targets)
    said = edited(f"---\na: [\n---\n# Own\n\n{links}`[[Code]]` {KEY}\n\n<<<<<<< HEAD\n")
    found = json.loads(installed("lint", "--json").out)["findings"]
    errors = {(str(f["line"]), f["rule"]) for f in found if f["severity"] == "error"}
    assert set(re.findall(r"line (\d+), ([\w-]+):", said)) == errors
    assert len({rule for _, rule in errors}) == 5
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


def test_ordinary_edits_are_judged_without_listing_the_vault(denied, edited, monkeypatch):
    assert denied("Drawn", old_string="Text", new_string="More")
    monkeypatch.setattr(listing, "walk", None)
    assert not denied("Shared", old_string="Alpha", new_string="India")
    assert "may not write" in denied("Shared", old_string="acme", new_string="hr")
    assert "only propose" in denied("New", content="---\nscope: legal\n---\n")
    assert not denied("New", content="---\nscope: legal\nproposed: true\n---\n")
    assert "broken-link" in edited("[[Absent]]")


def test_a_page_that_was_just_restricted_by_hand_counts(restricted, denied):
    assert not denied("Shared", old_string="Alpha", new_string="India")
    restricted.write("wiki/topics/Open.md", "---\ntype: source\nscope: hr\n---\nText.\n")
    assert denied("Shared", old_string="Alpha", new_string="India")


def test_the_guard_agrees_with_a_draft_of_the_edit(denied, monkeypatch):
    rng, texts = random.Random(5), []
    for _ in range(80):
        at = rng.randrange(len(SHARED))
        put = rng.choice(["", "x", "\n", "\n\n", "\n```\n", "\n- "])
        texts.append(SHARED[:at] + put + SHARED[at + rng.choice([0, 1, 2, 12]) :])
    quick = [bool(denied("Shared", content=text)) for text in texts]
    monkeypatch.setattr(access, "_by_the_page", lambda *_: None)
    assert quick == [bool(denied("Shared", content=text)) for text in texts]
    assert 10 < sum(quick) < 70
