from datetime import date

import pytest

from wikiagent import Wiki

MINUTES = """# Council

## 2023-03-06

The council postponed Project Falcon until the summer.

## 2023-08-07

The council accepted Project Falcon with two changes.

## 2199-01-01

The walrus arrives.
"""


def ingest(wiki, folder, name, text, *flags):
    (folder / name).write_text(text)
    return wiki.json("ingest", folder / name, *flags)["sources"][0]


def dates(wiki, *arguments):
    return [hit["date"] for hit in wiki.json("search", *arguments)["results"]]


def test_a_result_has_its_passages_date_and_is_filtered_by_it(wiki, tmp_path):
    ingest(wiki, tmp_path, "2023-01-02-council.md", MINUTES)
    sources = ("falcon", "--type", "source")
    assert dates(wiki, *sources, "--since", "2023-08") == ["2023-08-07"]
    assert dates(wiki, *sources, "--since", "2023-02", "--until", "July 2023") == ["2023-03-06"]
    assert dates(wiki, *sources, "--since", "2023-09") == []
    assert "Council · 2023-08-07" in wiki("search", "accepted").out


def test_a_future_heading_leaves_the_documents_date(wiki, tmp_path):
    ingest(wiki, tmp_path, "2023-01-02-council.md", MINUTES)
    assert dates(wiki, "walrus", "--until", "2023-01") == ["2023-01-02"]
    assert dates(wiki, "walrus", "--since", "2024") == []


def test_the_day_of_ingest_is_no_date_but_still_filters(wiki):
    wiki.json("ingest", "-", stdin="The walrus sleeps.")
    assert dates(wiki, "walrus", "--since", date.today().year - 1) == [None]
    assert dates(wiki, "walrus", "--until", "2020") == []


def test_a_pages_date_is_not_its_update(wiki):
    (wiki.root / "wiki/a.md").write_text("---\nupdated: 2024-01-01\n---\nThe walrus sleeps.\n")
    (wiki.root / "wiki/b.md").write_text("---\ndate: 2021-05\nupdated: 2024-01-01\n---\nA heron.\n")
    assert dates(wiki, "walrus") + dates(wiki, "heron") == [None, "2021-05"]


def test_a_given_date_is_kept_changed_and_refused(wiki, tmp_path):
    ingest(wiki, tmp_path, "2020-01-01.md", "The walrus sleeps.", "--date", "3 April 2023")
    assert dates(wiki, "walrus") == ["2023-04-03"]
    again = ingest(wiki, tmp_path, "2020-01-01.md", "The walrus sleeps.", "--date", "2022")
    assert again["warnings"] == ["its date was 2023-04-03, and is now 2022"]
    assert (again["outcome"], dates(wiki, "walrus")) == ("updated", ["2022"])

    refused = wiki("ingest", "-", "--date", "03/04/2023", stdin="A heron.")
    assert refused.code and "ambiguous: 2023-03-04 or 2023-04-03" in refused.err
    assert dates(wiki, "heron") == []
    Wiki.open(wiki.root).ingest(b"A heron.", date="2021-02")
    assert dates(wiki, "heron") == ["2021-02"]


def test_a_cited_line_follows_its_sources_date(wiki, tmp_path):
    ingest(wiki, tmp_path, "Zoo.md", "# Zoo\n\nThe walrus sleeps.\n", "--date", "2021")
    page = "---\ndate: 2024-01-01\n---\nA tusked beast naps. ([[Zoo]], line 3)\n"
    (wiki.root / "wiki/Beasts.md").write_text(page)
    assert dates(wiki, "tusked", "--until", "2021") == ["2021"]
    wiki.json("ingest", tmp_path / "Zoo.md", "--date", "2022")
    assert dates(wiki, "tusked", "--until", "2021") == []
    assert dates(wiki, "tusked", "--until", "2022") == ["2022"]
    (wiki.root / "wiki/sources/Zoo.md").unlink()
    assert dates(wiki, "tusked", "--since", "2024") == ["2024-01-01"]


@pytest.mark.parametrize("accident", ["bad header", "no hash", "deleted", "namesake"])
def test_a_cited_line_loses_its_date_with_its_source(wiki, tmp_path, accident):
    page = ingest(wiki, tmp_path, "a.md", "# Memo\n\nIt rained.\n", "--date", "2020")["page"]
    wiki.write("wiki/topics/Notes.md", "---\nupdated: 2025-01-01\n---\nWet ([[memo]], line 3)\n")
    assert not wiki.api.search("wet", since="2022").results
    match accident:
        case "bad header":
            wiki.write(page, wiki.read(page).replace("type:", "a: b: c\ntype:", 1))
        case "no hash":
            wiki.write(page, wiki.read(page).replace("sha256:", "sum:", 1))
        case "deleted":
            (wiki.root / page).unlink()
        case "namesake":
            wiki.write("wiki/topics/Memo.md", "It is nearer, so the link now leads here.\n")
    assert wiki.api.search("wet", since="2022").results


def test_a_claims_evidence_is_dated_by_from_then_quote_then_record(wiki, tmp_path):
    ingest(wiki, tmp_path, "council.md", MINUTES)
    quoting = ("--source", "Council", "--quote", "postponed Project Falcon")
    wiki.json("claim", "alpha/status", "Postponed", *quoting)
    wiki.json("claim", "beta/status", "Postponed", *quoting, "--from", "2022-05")
    recorded = wiki.json("claim", "gamma/status", "Open")
    assert dates(wiki, "alpha", "--type", "fact", "--type", "decision") == ["2023-03-06"]
    assert dates(wiki, "beta", "--type", "fact", "--type", "decision") == ["2022-05"]
    (today,) = dates(wiki, "gamma", "--type", "fact", "--type", "decision")
    assert f"recorded: {today}" in (wiki.root / recorded["path"]).read_text().replace('"', "")


def test_a_new_version_does_not_inherit_the_given_date(wiki, tmp_path):
    ingest(wiki, tmp_path, "Zoo.md", "# Zoo\n\nThe walrus sleeps.\n", "--date", "2021")
    wiki.json("claim", "beast/state", "asleep", "--source", "Zoo", "--quote", "walrus sleeps")
    ingest(wiki, tmp_path, "Zoo.md", "# Zoo\n\nThe heron wakes.\n")
    assert dates(wiki, "heron") == [None]
    assert dates(wiki, "beast", "--type", "fact", "--type", "decision") == ["2021"]


def test_a_partial_match_is_marked(wiki):
    (wiki.root / "wiki/a.md").write_text("The walrus sleeps on ice.\n")
    (wiki.root / "wiki/b.md").write_text("The walrus eats.\n")
    found = wiki.json("search", "the sleeping walrus")["results"]
    assert [(h["partial"], h["missing"]) for h in found] == [(False, []), (True, ["sleeping"])]
    assert wiki("search", "sleeping walrus").out.count("Partial match, without: sleeping") == 1


def test_a_comment_neither_dates_a_line_nor_hides_a_quotes_date(wiki, tmp_path):
    text = "## 2023-03-06\n\n%%\n## 2019-01-01\n%%\n\nThe walrus %%I think%% sleeps on ice.\n"
    ingest(wiki, tmp_path, "log.md", f"# Log\n\n{text}")
    assert dates(wiki, "walrus", "--type", "source") == ["2023-03-06"]
    wiki.json("claim", "walrus/bed", "ice", "--source", "Log", "--quote", "walrus sleeps on ice")
    entries = wiki.json("timeline", "walrus")["entries"]
    assert [(entry["date"], entry["event"]) for entry in entries] == [("2023-03-06", "learned")]
