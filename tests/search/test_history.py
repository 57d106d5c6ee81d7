"""Answers from dated prose, with no claim recorded and no model."""

import pytest

from wikiagent.text.tokens import tokens

USE = "Use SQLite as the application database."
REPLACE = "Replace SQLite with PostgreSQL."
WHICH = "Which database do we use?"


@pytest.fixture
def notes(wiki, tmp_path):
    """Ingest a note for each date, and return the vault."""

    def ingest(by_name):
        for name, text in by_name.items():
            (tmp_path / f"{name}.md").write_text(f"# Notes {name[-5:]}\n\n{text}\n")
        wiki.api.ingest(*(tmp_path / f"{name}.md" for name in by_name))
        return wiki

    return ingest


def told(answer):
    return [(cited.text, cited.order) for cited in answer.citations]


def test_the_value_is_followed_forward_though_the_later_text_has_none_of_the_words(notes):
    wiki = notes({"2024-03-04": USE, "2024-03-05": REPLACE})
    answer = wiki.api.query(WHICH)
    assert answer.lead == "Latest statement, 2024-03-05. No decision is recorded."
    assert told(answer) == [(REPLACE, "latest"), (USE, "earlier")]
    assert (answer.found, answer.basis, answer.differs) == ("answer", "statement", [])
    assert [(c.date, c.state) for c in answer.citations] == [
        ("2024-03-05", "current"),
        ("2024-03-04", "current"),
    ]
    assert wiki("query", WHICH).out == answer.answer + "\n"
    assert "\nEarlier:\n[2]" in answer.answer

    back = "We are moving from PostgreSQL to MariaDB."
    notes({"2024-09-01": back})
    assert [text for text, _ in told(wiki.api.query(WHICH))] == [back, REPLACE, USE]


@pytest.mark.parametrize(
    "later",
    [
        "Should we replace SQLite with MySQL as the database?",
        "Ola proposed to replace SQLite with MySQL as the database.",
        "We could use MySQL as the database one day.",
        "Lunch was late because the database meeting overran.",
        "We discussed the database with Ola.",
        "Staging uses MySQL as the database.",
        "For the tests, replace SQLite with DuckDB.",
        "We decided not to replace SQLite with MySQL.",
        "We will use ~~MySQL as the database~~ nothing new.",
        "All is well. %% Replace SQLite with MySQL as the database. %%",
    ],
)
def test_the_newest_does_not_lead_when_it_does_not_say_what_holds(notes, later):
    answer = notes({"2024-03-04": USE, "2024-06-01": later}).api.query(WHICH)
    assert told(answer)[0] == (USE, "latest")
    assert answer.differs == []


def test_which_asks_for_a_name_and_not_for_the_figures_that_share_its_word(notes):
    wiki = notes(
        {
            "2024-01-12": "We will keep readings in SQLite.\n\nThe database is a single file.",
            "2024-02-03": "The backup of the database starts at 02:00 UTC.",
            "2024-03-05": REPLACE,
            "2024-04-09": "The backup of the database starts at 04:00 UTC.",
        }
    )
    answer = wiki.api.query(WHICH)
    assert (told(answer)[0], answer.differs) == ((REPLACE, "latest"), [])


def test_another_scope_does_not_replace(notes, tmp_path):
    wiki = notes({"2024-03-04": USE})
    (tmp_path / "2024-06-01.md").write_text("We now use MySQL as the database.")
    wiki.api.ingest(tmp_path / "2024-06-01.md", scope="acme")
    assert told(wiki.api.query(WHICH))[0] == (USE, "latest")
    assert "MySQL" in wiki.api.query(WHICH, scope="acme").citations[0].text
    assert "MySQL" not in wiki.api.query(WHICH, scope="globex").answer


@pytest.mark.parametrize(
    "question",
    [
        "Which database did we use in 2021?",
        "Which database did we use in March 2021?",
        "Which database did we use originally?",
        "Which database did we use before PostgreSQL?",
    ],
)
def test_a_question_about_the_past_is_not_answered_by_the_newest(notes, question):
    wiki = notes({"2021-03-04": USE, "2023-03-05": "We now use PostgreSQL as the database."})
    assert told(wiki.api.query(question))[0] == (USE, None)


def test_a_year_in_a_name_is_no_past(notes):
    old, new = "The 2021 edition warns on casts.", "The 2021 edition now rejects casts."
    wiki = notes({"2021-03-04": old, "2023-03-05": new})
    assert told(wiki.api.query("What happens to casts in the 2021 edition?"))[0] == (new, "latest")


def test_as_of_leaves_out_what_came_later_in_texts_and_in_claims(notes):
    wiki = notes({"2024-03-04": USE, "2024-08-05": REPLACE})
    assert told(wiki.api.query(WHICH, as_of="2024-07")) == [(USE, "latest")]
    assert wiki.api.query(WHICH, as_of="2023").found == "nothing"
    assert wiki.json("query", WHICH, "--as-of", "03/04/2024", code=2)["error"]["code"] == "bad-date"
    old = wiki.api.claim("app/database", "SQLite", valid_from="2024-03-04")
    wiki.api.claim("app/database", "PostgreSQL", valid_from="2025-02-01", supersedes=[old.id])
    assert wiki.api.query(WHICH, as_of="2024-07").claims[0].value == "SQLite"
    lead = wiki.api.query("Which database did we use in 2024?").lead
    assert lead.startswith("At the end of 2024, app/database was SQLite.")


@pytest.mark.parametrize("question", ["When does the backup run?", "backup time"])
def test_two_figures_with_no_word_of_change_differ_and_neither_wins(notes, question):
    first, second = "The nightly backup runs at 02:00.", "The nightly backup starts at 4 am."
    answer = notes({"2024-03-04": first, "2024-06-01": second}).api.query(question)
    assert told(answer) == [(second, None), (first, None)]
    assert answer.differs == [[1, 2]]
    assert "nothing shows that one replaced the other" in answer.lead


@pytest.mark.parametrize(
    "later",
    [
        "The nightly backup runs at 2 am.",
        "The nightly backup has moved to 04:00.",
        "The staging backup runs at 04:00.",
        "Could the backup run at 04:00?",
    ],
)
def test_what_agrees_changes_or_is_about_another_thing_does_not_differ(notes, later):
    wiki = notes({"2024-03-04": "The nightly backup runs at 02:00.", "2024-06-01": later})
    assert wiki.api.query("When does the backup run?").differs == []


def test_undated_figures_differ_too_and_are_never_ordered(folder):
    folder.write("A.md", "Logs are kept for 30 days.")
    folder.write("B.md", "Logs are kept for 90 days.")
    answer = folder.api.query("How long are logs kept?")
    assert (answer.differs, {c.order for c in answer.citations}) == ([[1, 2]], {None})


FILLER = "".join(f"- Ola reported on RFC {n}, and it was accepted.\n" for n in range(100, 160))
MARCH = "## RFC 41\n\n- RFC 41 is postponed until 3.0.\n\n## Other\n\n- Accepted RFC 7.\n"
AUGUST = f"{FILLER}- We discussed and rejected RFC 82.\n{FILLER}\n## Last\n\n- Accepted RFC 41.\n"


@pytest.fixture
def minutes(notes):
    wiki = notes({"2024-03-04": MARCH, "2024-08-28": AUGUST})
    wiki.api.claim_batch({"key": f"rfc/{n}/status", "value": "Accepted"} for n in (7, 410, 9))
    return wiki


def test_an_identifier_is_matched_whole(minutes):
    answer = minutes.api.query("Was RFC 82 rejected?")
    assert told(answer)[0] == ("- We discussed and rejected RFC 82.", "latest")
    answer = minutes.api.query("Was RFC 41 accepted?")
    assert (answer.claims, answer.basis) == ([], "statement")
    assert told(answer)[0] == ("- Accepted RFC 41.", "latest")
    assert "postponed" in next(text for text, order in told(answer) if order == "earlier")
    answer = minutes.api.query("Was RFC 99 accepted?")
    assert (answer.found, answer.claims) == ("nothing", [])
    assert answer.answer.startswith("The wiki never mentions: RFC 99.")
    assert [claim.key for claim in minutes.api.query("Was RFC 9 accepted?").claims] == [
        "rfc/9/status"
    ]


def test_a_claim_hides_no_later_evidence(minutes, tmp_path):
    march, august = tmp_path / "2024-03-04.md", tmp_path / "2024-08-28.md"
    old = minutes.api.claim("rfc/41/status", "Postponed", source=march, quote="RFC 41 is postponed")
    answer = minutes.api.query("What is the status of RFC 41?")
    assert (answer.basis, answer.claims[0].value) == ("claim", "Postponed")
    assert [answer.citations[n - 1].text for n in answer.claims[0].later] == ["- Accepted RFC 41."]
    assert "not yet judged: “Accepted RFC 41.”" in answer.lead.split("\n")[1]

    minutes.api.claim(
        "rfc/41/status", "Accepted", source=august, quote="Accepted RFC 41.", supersedes=[old.id]
    )
    assert minutes.api.query("What is the status of RFC 41?").claims[0].later == []


def test_a_key_that_shares_a_word_with_the_question_does_not_lead(notes):
    wiki = notes({"2024-03-04": "Old versions of a formula are cleaned up every 30 days."})
    wiki.api.claim("tool/latest-version", "6.0")
    wiki.api.claim("core/formula-options", "none")
    wiki.api.claim("core/licence-requirement", "a formula must be open source")
    answer = wiki.api.query("How often are old versions of a formula cleaned up?")
    assert (answer.basis, "30 days" in answer.citations[0].text) == ("statement", True)
    lead = wiki.api.query("What licence must a formula in core have?").lead
    assert lead.startswith("core/licence-requirement") and "options" not in lead


def test_a_claim_about_someone_else_does_not_lead(wiki):
    wiki.api.claim("alice/role", "manager")
    wiki.write("wiki/Team.md", "The role of Bob is tester.")
    answer = wiki.api.query("What is the role of Bob?")
    assert (answer.basis, answer.citations[0].text) == ("statement", "The role of Bob is tester.")


def test_it_says_first_when_it_has_only_part_of_a_question(notes):
    answer = notes({"2024-03-04": USE}).api.query("How is database replication lag monitored?")
    assert answer.found == "partial"
    assert answer.answer.startswith("The wiki may not answer this.")


def test_a_budget_and_a_saved_answer_keep_the_history(notes):
    wiki = notes({"2024-03-04": USE, "2024-03-05": REPLACE})
    answer = wiki.api.query(WHICH, budget=70)
    assert tokens(answer.answer) <= 70
    assert told(answer) == [(REPLACE, "latest")]
    saved = wiki.read(wiki.api.query(WHICH, save=True).saved)
    places = [saved.index(text) for text in ("Latest statement", REPLACE, "Earlier:", USE)]
    assert places == sorted(places)
    assert told(wiki.api.query(WHICH)) == [(REPLACE, "latest"), (USE, "earlier")]


def test_a_note_that_says_it_was_recorded_is_part_of_the_history(wiki):
    for day, text in ((4, USE), (5, REPLACE)):
        wiki.write(f"wiki/2024-03-0{day}.md", f"---\nrecorded: yes\n---\n{text} %%A walrus.%%\n")
    assert told(wiki.api.query(WHICH)) == [(REPLACE, "latest"), (USE, "earlier")]
