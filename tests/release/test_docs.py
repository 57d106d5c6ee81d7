"""The manual's commands work, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from wikiagent.cli.usage import misuses

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CLAUDE.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*<< ?'?(\w+)'?.*\n(?:.*\n)*?\2$)|(?:.*\\\n)*.*)", re.MULTILINE)


def commands(page):
    text = page.read_text(encoding="utf-8")
    return [match[1] for block in BLOCK.findall(text) for match in COMMAND.finditer(block)]


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="the examples use bash")
@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda page: page.name)
def test_the_commands_on_a_page_run_in_order(page, monkeypatch):
    # Exit code 1 from `wiki` means that something needs attention, which some examples show.
    script = 'set -e\nwiki() { "$PYTHON" -m wikiagent "$@" || [ $? = 1 ]; }\n'
    monkeypatch.setenv("PYTHON", sys.executable)
    monkeypatch.delenv("WIKI_DEBUG")
    if page.name == "README.md":
        for folder in ("demo", "vault-example"):
            shutil.copytree(ROOT / folder, folder)
    done = subprocess.run(
        ["bash", "-c", script + "\n".join(commands(page))],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    if page.name == "README.md":
        answer = BLOCK.search(page.read_text(encoding="utf-8"))[1].partition("\n")[2]
        assert done.stdout.startswith(answer.removesuffix("...\n"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_resolve(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_is_current():
    line = [sys.executable, ROOT / "docs" / "reference.py"]
    written = subprocess.run(line, capture_output=True, encoding="utf-8", check=True).stdout
    assert written == (ROOT / "docs" / "commands.md").read_text(encoding="utf-8"), "make generated"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_that_is_named_exists(page):
    assert misuses(page.read_text(encoding="utf-8")) == []


def test_the_python_example_runs():
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    code = re.search(r"(?s)```python\n(.*?)```", text)[1]
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "superseded" in done.stdout
