"""The built-in planner makes pages for numbered things and terms, and none for stray words."""

import pytest


def minutes(day, text):
    return f"# Minutes\n\nDate: 2024-03-{day:02}\n\n{text}\n"


def made(wiki, file, texts):
    for day, text in enumerate(texts, 1):
        file(f"in/{day}.md", minutes(day, text))
    return {path.split("/")[-1][:-3] for path in wiki.json("ingest", "in")["created"]}


def test_a_numbered_proposal_gets_a_timeline_of_its_outcomes(wiki, file):
    texts = [
        "- RFC 82\n  - We discussed it at length again.\n  - It is postponed until 3.0 is out.",
        "- RFC-82 and OPS-41\n\nAccepted RFC 82, with the changes that were asked for.",
        "Files are in UTF-8. Logs are in UTF-8 too. RFC 820 is another matter.",
    ]
    assert made(wiki, file, texts) == {"RFC 82"}
    head, _, body = wiki.read("wiki/entities/RFC 82.md").partition("## Timeline\n\n")
    assert [line.partition("” (")[0] for line in body.splitlines()] == [
        "- 2024-03-01: “It is postponed until 3.0 is out.",
        "- 2024-03-02: “Accepted RFC 82, with the changes that were asked for.",
    ]
    assert "quotations of 2024-03-01 to 2024-03-02. The latest: “Accepted" in head


def test_a_term_gets_a_page_and_a_footer_or_a_job_does_not(wiki, file):
    verbs = [("shrinks", "fills"), ("moves", "splits"), ("doubles", "leaks"), ("rests", "waits")]
    texts = [
        f"Under load the KV cache {a} at once. Overnight the KV cache {b} by itself.\n\n"
        f"We told the Project Leader that it {a}.\n\nPlease give what you can through PayPal today."
        for a, b in verbs
    ]
    assert made(wiki, file, texts) == {"KV cache"}


def test_a_plain_word_gets_a_page_if_many_sources_dwell_on_it(wiki, file):
    colours = ["red", "blue", "green", "pink", "grey", "teal", "plum", "gold"]
    said = ["Then the {0} was {1} all day.", "Is a {0} ever {1} by night?", "Our {0} is not {1}."]
    said += ["With your {0} so {1} it will do."]
    texts = [
        "\n\n".join(each.format(word, colour) for word in ("tap", "project") for each in said)
        for colour in colours
    ]
    assert made(wiki, file, texts) == {"Tap"}


@pytest.mark.parametrize("type", ["entity", "concept", None])
def test_a_short_note_reaches_a_page_named_by_a_phrase(wiki, file, type):
    head = f"---\ntype: {type}\n---\n" if type else ""
    wiki.write("wiki/Rate limiting.md", f"{head}# Rate limiting\n")
    note = "We turned on rate limiting today. With rate limiting the errors stopped."
    assert wiki.json("ingest", file("a.md", note))["sources"][0]["pages"] == [
        "wiki/Rate limiting.md"
    ]


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("blog/a.md", "# 4.2.0\n\nToday we announce Orbit 4.2.0.\n", "Orbit 4.2.0"),
        ("orbit/docs/a.md", "# README\n\nIt schedules jobs.\n", "orbit README"),
        ("board/2023/a.md", "# July 5\n\nWe met at noon.\n", "Board, July 5, 2023"),
        ("board/2021-01-update.md", "# November\n\nWe met at noon.\n", "2021-01-update"),
        ("board/a.md", "# Plans for July 5\n\nWe meet at noon.\n", "Plans for July 5"),
    ],
)
def test_a_title_tells_a_source_apart(wiki, file, name, text, title):
    assert wiki.json("ingest", file(name, text))["sources"][0]["page"] == f"wiki/sources/{title}.md"


def test_sources_of_one_title_are_told_apart_by_what_their_paths_add(wiki, file):
    for month in ("01", "07"):
        file(f"in/site-update-2026-{month}/index.md", f"# Site: update\n\nIt is month {month}.\n")
    pages = [source["page"] for source in wiki.json("ingest", "in")["sources"]]
    assert pages[1] == "wiki/sources/Site - update (2026-07).md"


@pytest.mark.parametrize("name", ["Jest", "Red Hat", "Let's Encrypt", "Rails"])
def test_a_name_gets_its_page_whatever_it_is_made_of(wiki, file, name):
    texts = [
        f"We moved the {thing} to {name} 5.{n} and kept `rails new`. Since then {name} is {how}."
        for n, (thing, how) in enumerate([("shop", "fast"), ("blog", "slow"), ("wiki", "fine")])
    ]
    assert name in made(wiki, file, texts)


def test_those_who_are_thanked_or_written_to_get_no_page(wiki, file):
    texts = [
        f"Thanks to Marta Nowak for the {thing}! If the {thing} fails, let us know on ChatHub."
        for thing in ("parser", "index", "cache", "manual")
    ]
    assert made(wiki, file, texts) == set()


def test_a_short_name_reaches_the_page_that_the_same_batch_makes(wiki, file):
    texts = [
        "Uploads to PyPI are closed for a week. We told everyone on PyPI about it.",
        "The Python Package Index (PyPI) is a store of packages. We mirror PyPI daily. "
        "The mirror of PyPI is full.",
        "From today PyPI asks every user for a second factor.",
    ]
    assert made(wiki, file, texts) == {"Python Package Index"}
    assert wiki.read("wiki/entities/Python Package Index.md").count("\n- 2024-03-0") >= 3


def test_a_quotation_reads_as_its_source_does(wiki, file):
    wiki.write("wiki/OrbitDB.md", "---\ntype: entity\n---\n# OrbitDB\n")
    text = "We _never_ run [OrbitDB][db] on [old disks], as a[i][j] and [sic] show in my_long_name."
    wiki.json("ingest", file("a.md", f"{text}\n\n[db]: https://a.example\n[Old disks]: /disks\n"))
    quoted = wiki.read("wiki/OrbitDB.md").replace("\\", "")
    assert (
        "“We never run OrbitDB on old disks, as a[i][j] and [sic] show in my_long_name.”" in quoted
    )


def test_one_dated_quotation_among_several_does_not_date_the_page(wiki, file):
    for n, verb in enumerate(["discussed", "postponed", "reopened"]):
        file(f"in/{verb}.md", f"# Note {verb}\n\nWe {verb} RFC 82 after {n + 2} long talks.\n")
    made(wiki, file, ["Accepted RFC 82, with the changes that were asked for."])
    page = wiki.read("wiki/entities/RFC 82.md")
    assert "## Timeline" in page and "quotations, such as" in page
