"""`possible-contradiction`: what it reports, what it keeps quiet about, and how it is answered."""

import shlex
import subprocess

import pytest
from sample_files import column, pdf

AT_TWO, AT_FOUR = "The nightly backup runs at 02:00.", "The nightly backup runs at 04:00."


def hints(wiki):
    return wiki.json("lint", "--rule", "possible-contradiction")["findings"]


def run_printed(wiki, hint, number):
    _, command, *arguments = shlex.split(hint["message"].split("\n")[number])
    wiki.json(command, *arguments)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (AT_TWO, "We confirmed that the nightly database backup runs at 4 am, not at 02:00."),
        ("- The licence costs $400 per year.", "The licence costs\n$550 per year."),
        ("The request timeout is 30 seconds.", "The request timeout is 2 minutes."),
        ("Project Atlas ships on March 3, 2026.", "Project Atlas ships on 2026-04-09."),
        ("We use PostgreSQL for the main database.", "We use MySQL for the main database."),
        (
            "If it rains, this outdoor kiln needs a tarpaulin, which costs the studio 40 euros.",
            "If it rains, this outdoor kiln needs a tarpaulin, which costs the studio 90 euros.",
        ),
        ("The API doesn't support pagination.", "The API supports pagination."),
        (
            "Резервное копирование запускается в 02:00.",
            "Резервное копирование запускается в 04:00.",
        ),
        ("数据库备份在每天02:00运行。", "数据库备份在每天04:00运行。"),
    ],
)
def test_a_differing_value_is_reported(folder, first, second):
    folder.write("a.md", f"---\r\na: b\r\n---\r\n# A\r\n\r\nSo far so good. {first}\r\n")
    folder.write("b.md", f"```\ncode\n```\n\n{second}\n")
    (hint,) = hints(folder)
    assert (hint["path"], hint["line"]) == ("a.md", 6) and "b.md:5" in hint["message"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (AT_TWO, "The nightly backup runs at 2 am."),
        (AT_TWO, f"```\n{AT_FOUR}\n```"),
        (AT_TWO, f"{AT_TWO}\n\n{AT_FOUR}"),
        (f"## Staging\n\n{AT_TWO}", f"## Production\n\n{AT_FOUR}"),
        ("The weekly database backup runs at 02:00.", "The database backup runs at 04:00."),
        ("The request timeout is 60 seconds.", "The request timeout is 1 minute."),
        ("The timeout is 60 seconds.", "The timeout is 5 seconds."),
        (
            "The tide gauge there reports every 20 seconds.",
            "A tide gauge reports every 60 seconds.",
        ),
        ("Alice is a member of the platform team.", "Bob is a member of the platform team."),
        ("The model uses 12 attention layers.", "The model uses 24 attention layers."),
        (
            "The 2024 budget was approved by the board.",
            "The 2025 budget was approved by the board.",
        ),
    ],
)
def test_compatible_sentences_are_not(folder, first, second):
    folder.write("a.md", first)
    folder.write("b.md", second)
    assert hints(folder) == []


def test_a_template_filled_in_many_times_is_not(folder):
    for number in range(60):
        folder.write(f"{number}.md", f"The village church has {number + 2} bells.")
    assert hints(folder) == []


@pytest.fixture
def disputed(wiki, tmp_path):
    (tmp_path / "runbook.md").write_text(f"# Runbook\n\n{AT_TWO}\n")
    (tmp_path / "review.txt").write_text(f"Incident review\n\n{AT_FOUR}\n")
    wiki.json("ingest", tmp_path / "runbook.md", tmp_path / "review.txt")
    return wiki


def test_two_sources_give_one_hint_whoever_quotes_them(disputed):
    disputed.write("wiki/notes.md", f"> {AT_TWO}\n")
    (hint,) = hints(disputed)
    assert hint["path"].startswith("raw/") and hint["line"] == 3
    assert AT_TWO in hint["message"] and AT_FOUR in hint["message"]


def test_a_hint_names_the_page_of_a_pdf(wiki, tmp_path):
    filler = column(["This report describes how the service is run from day to day."] * 3)
    (tmp_path / "report.pdf").write_bytes(pdf(filler, column([AT_FOUR])))
    wiki.json("ingest", tmp_path / "report.pdf")
    wiki.write("wiki/notes.md", f"{AT_TWO}\n")
    (hint,) = hints(wiki)
    assert ".pdf, page 2)" in hint["message"]


def test_the_printed_command_records_it(disputed):
    run_printed(disputed, hints(disputed)[0], 1)
    assert hints(disputed) == []


def test_claims_on_both_sentences_record_it(disputed):
    for source, quote in (("Runbook", AT_TWO), ("Incident review", AT_FOUR)):
        assert hints(disputed)
        disputed.json("claim", "backup/time", quote[-6:-1], "--source", source, "--quote", quote)
    assert hints(disputed) == []


def test_a_proposed_supersession_explains_it(wiki):
    wiki.write("wiki/topics/Old.md", f"{AT_TWO}\n")
    wiki.write("wiki/topics/New.md", f"{AT_FOUR}\n")
    assert hints(wiki)
    wiki.json("supersede", "Old", "New", "--proposed")
    assert not hints(wiki)


def test_dismissals_outlast_a_rename_and_a_merge(wiki):
    def git(*arguments):
        subprocess.run(["git", "-C", wiki.root, *arguments], check=True, capture_output=True)

    wiki.write("wiki/a.md", f"{AT_TWO} The gas kiln holds 40 pots.")
    wiki.write("wiki/b.md", f"{AT_FOUR} The gas kiln holds 55 pots.")
    wiki.write(".gitattributes", "wiki/log.md merge=union\n")
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    for branch, hint in zip(("one", "two"), hints(wiki), strict=True):
        git("checkout", "-b", branch, "main")
        run_printed(wiki, hint, 2)
        git("add", ".")
        git("commit", "-m", "Dismiss")
    git("merge", "one")
    (wiki.root / "wiki/a.md").rename(wiki.root / "wiki/z.md")
    assert hints(wiki) == []
    wiki.write("wiki/b.md", "The gas kiln holds 70 pots.")
    assert len(hints(wiki)) == 1


def test_a_cached_hint_shows_no_actor_what_is_withheld_from_them(wiki):
    rows = '[access.ola]\nwrite = ["**"]\n[access.bot]\nwrite = ["**"]\nread = ["!wiki/hr/**"]\n'
    wiki.write("wiki.toml", rows)
    wiki.write("wiki/hr/zebra.md", "Private.")
    wiki.write("wiki/a.md", "The gas kiln holds 40 pots ([[zebra]]).")
    wiki.write("wiki/b.md", "The gas kiln holds 55 pots.")
    assert "zebra" in hints(wiki)[0]["message"]
    for options in ([], ["--fix", "--dry-run"], ["--fix"]):
        result = wiki("lint", "--actor", "bot", "--json", *options)
        assert result.code == 0 and "zebra" not in result.out
