"""Obsidian renames pages and folders, and its Sync leaves dot folders behind."""

import shutil

import pytest

LOG = "wiki/log.md"
MEMO = "# Memo\n\nLedgerDB is a database with 22 replicas. See [[Backups]] for more.\n"


def rename(wiki, path, new, heading=False):
    """Rename a page as Obsidian does, updating the links in every note."""
    file = wiki.root / path
    moved = file.rename(file.with_stem(new))
    if heading:
        moved.write_text(
            moved.read_text("utf-8").replace(f"# {file.stem}", f"# {new}"), "utf-8", newline="\n"
        )
    for note in wiki.root.rglob("*.md"):
        note.write_bytes(
            note.read_bytes().replace(f"[[{file.stem}]]".encode(), f"[[{new}]]".encode())
        )


@pytest.fixture(params=["this version", "the release"])
def filled(request, folder, tmp_path):
    if request.param == "the release":
        run = request.getfixturevalue("old")
    else:
        run = folder.json
        run("init")
    (tmp_path / "memo.md").write_bytes(MEMO.encode())
    run("save", "Text.", "--to", "Backups")
    run("save", "A database.", "--to", "LedgerDB", "--type", "entity")
    run("ingest", tmp_path / "memo.md")
    return folder


def test_renames_are_no_error_and_edits_still_are(filled, findings, home):
    wiki, rules = filled, ("log-rewritten", "raw-changed")
    log = wiki.read(LOG)
    edits = [
        ("save | Backups", "save | Other"),
        ("[[Backups]]", "[[LedgerDB]]"),
        ("[[Backups]]", "[[Nowhere]]"),
        ("[[Backups]]", "[[Backups]], approved"),
        (", [[LedgerDB]]", ""),
        ("ola", "kim"),
    ]
    for old, new in edits:
        wiki.write(LOG, log.replace(old, new))
        assert ("log-rewritten", LOG) in findings(wiki, *rules), (old, new)
    wiki.write(LOG, log)

    rename(wiki, "wiki/topics/Backups.md", "Backup plan")
    rename(wiki, "wiki/entities/LedgerDB.md", "Ledger", heading=True)
    rename(wiki, "wiki/sources/Memo.md", "The memo", heading=True)
    assert wiki.read(LOG) != log
    assert findings(wiki, *rules) == []
    shutil.rmtree(home / "state")
    wiki.json("save", "More.", "--to", "Ledger")
    rename(wiki, "wiki/topics/Backup plan.md", "Copies")
    assert findings(wiki, *rules) == []

    wiki.write(LOG, wiki.read(LOG).replace("[[Copies]]", "[[Copies]], approved", 1))
    [raw] = (wiki.root / "raw").glob("*.md")
    raw.write_text(raw.read_text().replace("22", "55"))
    assert findings(wiki, *rules) == [("raw-changed", f"raw/{raw.name}"), ("log-rewritten", LOG)]


@pytest.fixture
def memo(wiki, tmp_path):
    wiki.json("save", "Text.", "--to", "Backups")
    (tmp_path / "memo.md").write_bytes(MEMO.encode())
    source = wiki.json("ingest", tmp_path / "memo.md")["sources"][0]
    (tmp_path / "memo.md").unlink()
    return source


def test_a_raw_link_pointed_at_another_page_is_an_edit(wiki, memo, findings):
    wiki.write(memo["raw"], MEMO.replace("[[Backups]]", "[[Memo]]"))
    assert findings(wiki, "raw-changed") == [("raw-changed", memo["raw"])]


@pytest.mark.parametrize(
    "command",
    [
        ["lint", "--fix"],
        ["ingest", "--redo"],
        ["ingest", "Memo"],
        ["claim", "replicas", "22", "--source", "Memo", "--quote", "with 22 replicas"],
    ],
)
def test_a_missing_text_is_read_again(wiki, memo, command):
    shutil.rmtree(wiki.root / "raw/.text")
    assert "wiki lint --fix" in wiki("lint").out
    wiki.json(*command)
    assert wiki.read(memo["text"]) == MEMO


def test_the_text_comes_back_as_ingested_after_a_rename_but_not_after_an_edit(wiki, memo):
    shutil.rmtree(wiki.root / "raw/.text")
    wiki.write(memo["raw"], MEMO.replace("22", "55"))
    wiki.json("lint", "--fix", code=1)
    assert not (wiki.root / memo["text"]).exists()
    wiki.write(memo["raw"], MEMO)
    rename(wiki, "wiki/topics/Backups.md", "Backup plan")
    wiki.json("lint", "--fix")
    assert wiki.read(memo["text"]) == MEMO


@pytest.mark.parametrize("place", ["Notes", "Archive/wiki"])
def test_a_moved_pages_folder_stops_reads_and_writes(wiki, place):
    wiki.json("claim", "db", "PostgreSQL")
    (wiki.root / place).parent.mkdir(exist_ok=True)
    (wiki.root / "wiki").rename(wiki.root / place)
    wiki.write("wiki/Untitled.md", "")
    before = wiki.files()
    for command in (["current", "db"], ["claim", "db", "SQLite"], ["init"]):
        assert f"to {place}/" in wiki.json(*command, code=2)["error"]["message"]
    assert wiki.files() == before
    wiki.write("wiki.toml", wiki.read("wiki.toml").replace('"wiki"', f'"{place}"'))
    assert wiki.json("current", "db")["value"] == "PostgreSQL"
