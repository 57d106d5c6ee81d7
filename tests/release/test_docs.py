"""The manual's examples print what it shows, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from release.transcripts import CUT, Shell, corrected, examples, shows

from wikiagent.cli.usage import misuses

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CLAUDE.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.fixture
def shell(home, monkeypatch):
    """A shell in `~/work`, with the folders that a user's own settings would give."""
    for name in ("WIKI_DEBUG", "WIKI_CACHE_DIR", "WIKI_STATE_DIR", "WIKI_CONFIG_DIR"):
        monkeypatch.delenv(name)
    # Hints are quoted for the user's shell. The manual shows bash, which on Windows sets this.
    monkeypatch.setenv("MSYSTEM", "MINGW64")
    (home / "work").mkdir()
    monkeypatch.chdir(home / "work")
    return Shell(home)


@pytest.mark.parametrize("page", [p for p in PAGES if examples(read(p))], ids=lambda p: p.name)
def test_each_example_prints_what_the_page_shows(page, shell):
    """With WIKI_TEST_REWRITE_DOCS set, as by `make examples`, it corrects the page instead."""
    text = read(page)
    if "$ git " in text and not shutil.which("git"):
        pytest.skip("the examples use git")
    if "../vault-example" in text:
        shutil.copytree(ROOT / "vault-example", "vault-example")
    runs = [(example, shell.run(example)) for example in examples(text)]
    wrong = [(example, printed) for example, printed in runs if not shows(example.shown, printed)]
    for example, printed in reversed(wrong):
        start, end = example.span
        text = text[:start] + corrected(example.shown, printed) + text[end:]
    if wrong and os.environ.get("WIKI_TEST_REWRITE_DOCS"):
        page.write_bytes(text.encode())
    assert read(page) == text, "make examples"


@pytest.mark.parametrize(
    ("shown", "is_right"),
    [
        ("a\nb\nc\n", True),
        ("a\n...\n", True),
        ("...\nb\n...\n", True),
        ("a\nB\nc\n", False),
        ("a\nb\n", False),
        ("b\n...\n", False),
        ("a\nb\nc\n...\n", False),
        ("", False),
    ],
)
def test_an_example_may_leave_out_lines_only_where_it_says_so(shown, is_right):
    assert shows(shown, "a\nb\nc\n") == is_right


def test_a_corrected_example_stays_cut():
    assert corrected("old\n...\nd\nold\n", "a\nb\nc\nd\ne\n") == "a\n...\nd\ne\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_only_the_steps_that_prepare_an_example_hide_all_their_output(page):
    hidden = [example.command for example in examples(read(page)) if example.shown == CUT]
    assert [command for command in hidden if not command.startswith(("wiki init", "git "))] == []


def test_an_example_that_fails_must_show_its_error(shell):
    hidden, shown = examples("```console\n$ wiki show X\n$ wiki show X\nError: \n```")
    with pytest.raises(AssertionError, match="wiki show X"):
        shell.run(hidden)
    assert shell.run(shown).startswith("Error: ")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_resolve(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", read(page))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_is_current():
    line = [sys.executable, ROOT / "docs" / "reference.py"]
    written = subprocess.run(line, capture_output=True, encoding="utf-8", check=True).stdout
    assert written == (ROOT / "docs" / "commands.md").read_text(encoding="utf-8"), "make generated"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_that_is_named_exists(page):
    assert misuses(read(page)) == []


def test_the_python_example_runs():
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    code = re.search(r"(?s)```python\n(.*?)```", text)[1]
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "superseded" in done.stdout
