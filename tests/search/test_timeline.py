import pytest

from wikiagent import Wiki

MINUTES = """# Council

## 2024-03-04

- RFC 41 is postponed until 3.0.
- RFC 410 was accepted, with 41 votes.

## 2024-08-28

### RFC 41

Accepted with two changes.

### Lunch

Pizza for everyone, again.
"""


@pytest.fixture
def minutes(wiki, tmp_path):
    (tmp_path / "council.md").write_text(MINUTES)
    (tmp_path / "undated.md").write_text("# Aside\n\nRFC 41 has a long preamble.\n")
    wiki.json("ingest", tmp_path / "council.md", tmp_path / "undated.md")
    return wiki


def entries(wiki, *arguments):
    found = wiki.json("timeline", *arguments)["entries"]
    return [(entry["date"], entry["event"], entry["text"]) for entry in found]


def test_a_subjects_dated_statements_come_in_order(minutes):
    march = ("2024-03-04", "said", "- RFC 41 is postponed until 3.0.")
    august = ("2024-08-28", "said", "Accepted with two changes.")
    assert entries(minutes, "RFC 41") == [march, august]
    assert entries(minutes, "RFC 41", "--since", "2024-04") == [august]
    assert entries(minutes, "RFC 41", "--until", "2024-03") == [march]
    assert entries(minutes, "RFC 99") == entries(minutes, "?") == []
    cut = Wiki.open(minutes.root).timeline("RFC 41", limit=1)
    (entry,) = cut.entries
    assert cut.more and entry.heading == "RFC 41"
    assert (minutes.root / entry.path).read_text().split("\n")[entry.line - 1] == august[2]


def test_a_claim_stands_in_place_of_the_statement_that_it_quotes(minutes):
    quoting = ("--source", "Council", "--quote", "RFC 41 is postponed")
    minutes.json("claim", "rfc/41/status", "Postponed", *quoting)
    minutes.json("claim", "rfc/99/status", "Accepted", "--reason", "Unlike RFC 41.")
    assert entries(minutes, "RFC 41") == [
        ("2024-03-04", "learned", "Postponed"),
        ("2024-08-28", "said", "Accepted with two changes."),
    ]


def test_with_no_subject_it_tells_what_was_learned_replaced_and_disputed(decided):
    assert [entry[1:] for entry in entries(decided, "--since", "2021")] == [
        ("replaced", "PostgreSQL"),
        ("disputed", "02:00"),
        ("disputed", "04:00"),
    ]
    assert decided("timeline", "--until", "2021").out.split("\n")[:5:3] == [
        "2020-01-01",
        "2021-05-06",
    ]
    assert "Replaced: app/database is PostgreSQL, in place of SQLite" in decided("timeline").out
    assert [entry[2] for entry in entries(decided, "SQLite")] == ["SQLite", "PostgreSQL"]


def test_a_retraction_has_its_own_entry(wiki):
    claim = wiki.json("claim", "app/cache", "Redis", "--from", "2020")
    wiki.json("retract", claim["id"], "--reason", "Never deployed.")
    assert [entry[1] for entry in entries(wiki)] == ["learned", "retracted"]
    assert [entry[1] for entry in entries(wiki, "--since", "2021")] == ["retracted"]


def test_the_limit_keeps_the_newest_of_many_files(wiki):
    for day in range(1, 29):
        (wiki.root / f"wiki/2024-02-{day:02}.md").write_text("The walrus sleeps on the ice.\n")
    for subject in (["walrus"], []):
        found = entries(wiki, *subject, "--limit", "2")
        assert [entry[0] for entry in found] == ["2024-02-27", "2024-02-28"]


def test_scopes_and_access_hold(wiki):
    for name in ("acme", "globex"):
        flags = ("--scope", name, "--date", "2024", "--title", name)
        wiki.json("ingest", "-", *flags, stdin=f"The walrus visits {name}.")
        wiki.json("claim", "walrus/home", name, "--scope", name, "--from", "2023")
    assert [entry[2] for entry in entries(wiki, "walrus", "--scope", "acme")] == [
        "acme",
        "The walrus visits acme.",
    ]
    with (wiki.root / "wiki.toml").open("a") as settings:
        settings.write('\n[access.guest]\nread = ["**", "!wiki/sources/globex.md"]\n')
    seen = str(entries(wiki, "walrus", "--actor", "guest"))
    assert "visits acme" in seen and "visits globex" not in seen


def test_headers_comments_and_cited_lines_are_no_entries(wiki, tmp_path):
    post = '+++\ntitle = "Walrus"\ndate = 2024-01-02\n+++\n\n%% A walrus secret. %%\n\nIt sleeps.\n'
    (tmp_path / "post.md").write_text(post)
    wiki.json("ingest", tmp_path / "post.md")
    (wiki.root / "wiki/Zoo.md").write_text("The walrus sleeps. ([[Walrus]], line 8)\n")
    assert entries(wiki, "walrus") == entries(wiki) == [("2024-01-02", "said", "It sleeps.")]


def test_each_message_of_a_chat_is_a_statement(wiki):
    chat = ["[14/03/2021, 10:12] Ann: The walrus left.", "[02/04/2021, 09:00] Bo: Walrus is back."]
    wiki.json("ingest", "-", stdin="\n".join(chat))
    assert [e[::2] for e in entries(wiki, "walrus")] == [
        ("2021-03-14", chat[0]),
        ("2021-04-02", chat[1]),
    ]


def test_a_bad_period_is_refused(wiki):
    assert "is not a date" in wiki("timeline", "--since", "03/04/2024").err
    assert "is after" in wiki("timeline", "--since", "2024", "--until", "2023-05").err


def test_a_number_is_matched_whole_however_it_is_written(wiki):
    said = [
        "We read RFCs 40 and 41.",
        "RFC-0041 is long.",
        "See RFC 7 in room 41.",
        "RFC 41.2 too.",
    ]
    for day, text in enumerate(said, 1):
        wiki.write(f"wiki/2024-02-0{day}.md", text)
    wiki.write("wiki/2024-02-09.md", "# Next RFC\n\n41 people came to the room.\n")
    assert [entry[2] for entry in entries(wiki, "RFC 41")] == said[:2]
    assert [entry[2] for entry in entries(wiki, "room 41")] == [said[2]]


def test_a_sections_outcome_comes_before_its_opening(wiki):
    talk = "".join(f"- {name}: it is a long text.\n" for name in ("Ann", "Bo", "Cy", "Di"))
    wiki.write("wiki/2024-02-01.md", f"# Council\n\n## RFC 41\n\n{talk}- Accepted as it is.\n")
    assert [entry[2][:5] for entry in entries(wiki, "RFC 41")] == ["- Ann", "- Bo:", "- Acc"]


def test_a_replaced_pages_statement_says_so_though_there_is_no_claim(wiki):
    for day, name in enumerate(("Old", "New"), 1):
        header = f"---\ndate: 2024-02-0{day}\nrecorded: yes\n---\n"
        wiki.write(f"wiki/{name}.md", f"{header}<!-- Which walrus? -->\n\nThe walrus naps.")
    wiki.json("supersede", "Old", "New")
    found = wiki.json("timeline", "walrus")["entries"]
    assert [(e["title"], e["state"]) for e in found] == [("Old", "superseded"), ("New", "current")]


def test_a_date_line_or_a_bare_address_gives_way_to_a_sentence(wiki):
    said = ["Each stack has its own zone.", "The zones are all private.", "We keep them in code."]
    text = "\n\n".join(["# DNS", "Date: 2024-03-04", "https://example.org/a/b/c", *said])
    wiki.json("ingest", "-", stdin=text.encode())
    assert [each["text"] for each in wiki.json("timeline", "DNS")["entries"]] == said
    assert [each["text"] for each in wiki.json("timeline")["entries"]] == said[:1]
