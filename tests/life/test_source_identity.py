"""A source stays one source, and what it no longer says does not stay current."""

import re
import shutil

import pytest


def runbook(file, time):
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"# Runbook\n\nBackups run at {time}. Restores are tested every month.\n")
    return file


def ingest(wiki, file, *options):
    [source] = wiki.json("ingest", file, *options)["sources"]
    return source["outcome"], source["page"]


def claim(wiki, time, source, *options):
    quote = f"Backups run at {time}"
    return wiki.json("claim", "backup", time, "--source", source, "--quote", quote, *options)


def state(wiki):
    return wiki.api.current("backup").state


PAGE = "wiki/sources/Runbook.md"


@pytest.mark.parametrize("copy", ["sources/Runbook 1", "Archive/Runbook", "sources/Runbook2"])
def test_a_copied_page_does_not_hold_the_source_back(wiki, tmp_path, copy):
    file = runbook(tmp_path / "r.md", "02:00")
    claim(wiki, "02:00", file)
    wiki.write(f"wiki/{copy}.md", wiki.read(PAGE))
    page = ingest(wiki, runbook(file, "04:00"))[1]
    assert page == PAGE
    assert state(wiki) == "review"
    assert wiki.json("show", f"wiki/{copy}.md")["state"] == "superseded"


def test_a_file_changed_back_is_the_latest_again_but_an_old_copy_is_not(wiki, tmp_path):
    file = tmp_path / "r.md"
    wiki.json("save", "They matter.", "--to", "Backups")
    ingest(wiki, runbook(file, "02:00"))
    claim(wiki, "04:00", runbook(file, "04:00"))
    wiki.write("wiki/sources/Runbook 1.md", wiki.read(PAGE))
    assert ingest(wiki, runbook(tmp_path / "old/r.md", "02:00")) == ("unchanged", PAGE)
    assert state(wiki) == "current"
    assert ingest(wiki, runbook(file, "02:00")) == ("updated", PAGE)
    assert state(wiki) == "review"
    # The claim under review still cites it, and that passage says of which version it is.
    unlabelled = wiki.read(PAGE).replace("04:00” (line 3 of an earlier version)", "")
    assert "04:00" not in unlabelled + wiki.read("wiki/topics/Backups.md")
    assert ingest(wiki, file) == ("unchanged", PAGE)
    ingest(wiki, runbook(tmp_path / "old/r.md", "04:00"), "--replaces", PAGE)
    assert state(wiki) == "current"


@pytest.mark.parametrize("ingested_between", [True, False])
def test_a_moved_folder_of_originals_keeps_its_sources(wiki, tmp_path, ingested_between):
    claim(wiki, "02:00", runbook(tmp_path / "docs/r.md", "02:00"))
    shutil.move(tmp_path / "docs", tmp_path / "manuals")
    file = tmp_path / "manuals/r.md"
    if ingested_between:
        file = file.rename(file.with_name("renamed.md"))
        ingest(wiki, file.parent)
        assert ingest(wiki, file.parent) == ("unchanged", PAGE)
    assert ingest(wiki, runbook(file, "04:00")) == ("updated", PAGE)
    assert state(wiki) == "review"


def test_another_file_of_the_same_name_is_another_source(wiki, tmp_path):
    ingest(wiki, runbook(tmp_path / "a/r.md", "02:00"))
    assert ingest(wiki, runbook(tmp_path / "b/r.md", "04:00"))[0] == "added"
    shutil.rmtree(tmp_path / "a")
    (tmp_path / "r.md").write_text(
        "# Runbook\n\nThe office opens early, and guests must sign in.\n"
    )
    assert ingest(wiki, tmp_path / "r.md")[0] == "added"


MINUTES = "# Team meeting\n\n{}Present: Ann and Bo.\n\nWe went through the open actions. {}\n"
FIRST, NEXT = "Backups run at 02:00.", "Restores are tested."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("2024-01-08", "", FIRST), ("2024-02-05", "", NEXT)),
        (("a", "Date: 2024-01-08\n\n", FIRST), ("b", "Date: 2024-02-05\n\n", NEXT)),
        (
            ("a", "", "Ann moves the queue to Redis, and Bo tests the backups of the store."),
            ("b", "", "Bo tests Redis backups. The store moves to Ann, of queue and open actions."),
        ),
    ],
)
def test_the_next_of_a_series_is_no_version_of_one_that_was_cleared_away(wiki, tmp_path, old, new):
    for folder, *parts in (old, new):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "minutes.md").write_text(MINUTES.format(*parts))
        assert ingest(wiki, tmp_path / folder / "minutes.md")[0] == "added"
        shutil.rmtree(tmp_path / folder)


@pytest.mark.parametrize("link", ["[Memo](../sources/Memo.md)", "[Memo](<wiki/sources/Memo.md>)"])
def test_a_citation_as_a_markdown_link_is_still_renewed_and_removed(wiki, tmp_path, link):
    wiki.json("save", "A database.", "--to", "LedgerDB", "--type", "entity")
    page, file = "wiki/entities/LedgerDB.md", tmp_path / "m.md"
    for count in (22, 55):
        file.write_text(f"# Memo\n\nLedgerDB is a database with {count} replicas.\n")
        ingest(wiki, file)
        wiki.write(page, wiki.read(page).replace("[[Memo]]", link))
    ingest(wiki, file, "--redo")
    assert re.findall(r"(\d+) replicas", wiki.read(page)) == ["55"]
    wiki.json("remove", "Memo")
    assert "replicas" not in wiki.read(page)


@pytest.fixture
def replaced(wiki, tmp_path):
    first = claim(wiki, "02:00", runbook(tmp_path / "r.md", "02:00"), "--from", "2019")["claim"]
    wiki.json("claim", "backup", "04:00", "--from", "2024-06", "--supersedes", first["id"])
    return first


def test_a_page_that_repeats_a_replaced_quote_is_marked_without_a_link(wiki, replaced, findings):
    wiki.write("wiki/Ops.md", "# Ops\n\nThe pager is loud.\n\nBackups run\nat 02:00, so wait.\n")
    wiki.write("wiki/Other.md", "# Other\n\nThe train leaves at 02:00. Backups run at 02:00:30.\n")
    assert findings(wiki, "cites-superseded") == [("cites-superseded", "wiki/Ops.md")]
    [marked] = wiki.json("show", "Ops")["passages"]
    assert (marked["line"], marked["state"]) == (5, "superseded")
    hits = wiki.json("search", "backups", "--state", "superseded")["results"]
    assert "wiki/Ops.md" in [hit["path"] for hit in hits]


def test_a_dated_sentence_about_the_past_is_history(wiki, replaced):
    history = [
        "In 2021 backups ran at 02:00",
        "Until June 2024, the backup was at 02:00",
        "From 2019 to 2023 we backed up at 02:00",
        "2020-03-04: the backup started at 02:00",
        "The backup ran at 02:00 before 2024",
        "As of March 2022, the backup is at 02:00",
    ]
    outdated = [
        "The backup is at 02:00",
        "Since 2021 the backup is at 02:00",
        "In 2025 the backup ran at 02:00",
        "The backup runs at 02:00, as agreed in 2021",
        "In 2021 we set the backup to 02:00, where it still is",
        "The 2021 contract puts the backup at 02:00",
        "We moved office in 2021. The backup is at 02:00",
    ]
    lines = [*history, *outdated]
    wiki.write("wiki/Ops.md", "".join(f"- {line} ([[Runbook]], line 3).\n" for line in lines))
    found = wiki.api.lint(rules=["cites-superseded"]).findings
    assert [lines[finding.line - 1] for finding in found] == outdated
