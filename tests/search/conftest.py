import pytest

NOTES = {
    "Kickoff": "We use SQLite as the database for the app.\n\nLunch is on Fridays.",
    "Review": "Replace SQLite with PostgreSQL. We need concurrent writers.",
    "Runbook": "The nightly backup runs at 02:00.",
    "Incident": "The nightly backup runs at 04:00.",
}


@pytest.fixture
def decided(wiki, tmp_path):
    """A vault with one replaced decision and one dispute."""
    for name, text in NOTES.items():
        (tmp_path / f"{name}.md").write_text(f"# {name}\n\n{text}\n")
    wiki.json("ingest", *(tmp_path / f"{name}.md" for name in NOTES))

    def claim(key, value, source, *more):
        quote = NOTES[source].partition(".")[0]
        return wiki.json("claim", key, value, "--source", source, "--quote", quote, *more)["id"]

    old = claim("app/database", "SQLite", "Kickoff", "--from", "2020-01-01")
    why = ("--reason", "concurrent writers", "--from", "2021-05-06")
    claim("app/database", "PostgreSQL", "Review", "--supersedes", old, *why)
    claim("backup/time", "02:00", "Runbook")
    claim("backup/time", "04:00", "Incident")
    return wiki
