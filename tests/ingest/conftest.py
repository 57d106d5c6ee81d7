import json
from pathlib import Path

import pytest

REVIEW = """# Architecture review

The team compared two databases for the billing service.
We will replace SQLite with PostgreSQL, because of concurrent writers.
Backups run every night at 02:00 and are kept for thirty days.
"""


@pytest.fixture
def file():
    """`file(name, content)` writes a file in the working folder, outside the vault."""

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def review(wiki, file):
    """The fields that start a plan for a source that has been filed."""
    return wiki.json("ingest", file("review.md", REVIEW), "--brief")["brief"]["plan"]


@pytest.fixture
def apply(wiki):
    return lambda plan, code=0: wiki.json("apply", "-", stdin=json.dumps(plan), code=code)


@pytest.fixture
def errors(wiki):
    def found():
        findings = json.loads(wiki("lint", "--json").out)["findings"]
        return [finding for finding in findings if finding["severity"] == "error"]

    return found
