"""What a planner adds to a vault makes its answers better, and never worse."""

import json

import pytest

OLD = "# Orbit 26\n\nDate: 2020-05-05\n\nOrbit 26 is out. Orbit 26 dropped the legacy importer.\n"
NEW = (
    "# Orbit 27\n\nDate: 2021-05-25\n\nOrbit 27 is out. Orbit 27 keeps its queue in SQLite.\n\n"
    "Costs rose sharply. Set 40 as the maximum that anyone may invoice. It starts in June.\n\n"
    "Our banner goes up on orbit.example in May.\n"
)


@pytest.fixture
def plan(wiki):
    for text in (OLD, NEW):
        wiki.json("ingest", "-", stdin=text.encode())

    def apply(source, **fields):
        return wiki.json("apply", "-", stdin=json.dumps({"source": source, **fields}).encode())

    return apply


def claim(key, value, quote, **more):
    return {"key": key, "value": value, "quote": quote, **more}


def lead(text, quote):
    page = {"name": "Orbit", "type": "entity", "summary": "A scheduler."}
    return [page | {"lead": [{"text": text, "quote": quote}]}]


def test_a_claim_is_found_by_its_question_and_shown_in_its_paragraph(wiki, plan):
    question = "Is there a limit on the hours that I can bill?"
    plan("Orbit 27", claims=[claim("pay/cap", "40", "Set 40 as the maximum", question=question)])
    told = wiki.json("query", "How many hours can I bill?")
    assert (told["basis"], told["found"]) == ("claim", "answer")
    assert told["citations"][0]["text"] == NEW.split("\n\n")[3]


def test_a_claim_that_shares_one_word_does_not_pass_for_the_answer(wiki, plan):
    plan("Orbit 27", claims=[claim("site/banner", "May", "Our banner goes up on orbit.example")])
    assert wiki.json("query", "Who is the domain registrar of orbit.example?")["found"] != "answer"


def test_a_page_s_words_find_the_source_and_the_source_is_cited(wiki, plan):
    plan("Orbit 27", pages=lead("Contractors bill 40 hours at most.", "Set 40 as the maximum"))
    first = wiki.json("query", "How many hours can contractors bill?")["citations"][0]
    assert first["page"] == "wiki/sources/Orbit 27.md"
    assert "Set 40 as the maximum" in first["text"]


def test_history_reads_as_replaced_and_outdates_no_other_line(wiki, plan):
    now = claim("orbit/latest-major", "27", "Orbit 27 is out.", valid_from="2021-05-25")
    id = plan("Orbit 27", claims=[now | {"about": "Orbit"}], pages=lead("It is 27.", now["quote"]))
    old = claim(now["key"], "26", "Orbit 26 is out.", replaced_by=id["claims"][0]["id"])
    plan("Orbit 26", claims=[old | {"about": "Orbit"}])
    assert "It replaced 26 on 2021-05-25." in wiki.json("query", "Latest major of Orbit?")["answer"]
    assert not wiki.json("gaps", "--kind", "behind")["gaps"]


def test_a_bare_number_outdates_only_the_line_that_means_it(wiki):
    wiki.json("ingest", "-", stdin=OLD.replace("out. ", "out.\n\n").encode())
    lines = "- Orbit 26 is here. ([[Orbit 26]], line 5)\n\n## Importer\n\n"
    wiki.write("wiki/Notes.md", f"{lines}- Orbit 26 has no importer. ([[Orbit 26]], line 7)\n")
    wiki.json("claim", "orbit/latest", "26", "--source", "Orbit 26", "--quote", "Orbit 26 is out.")
    wiki.json("claim", "orbit/latest", "27", "--was", "26")
    found = wiki.json("lint")["findings"]
    assert [f["line"] for f in found if f["rule"] == "cites-superseded"] == [1]


def test_a_value_in_the_title_of_a_cited_source_outdates_no_line(wiki):
    text = "# Orbit on SQLite\n\nThe queue is in SQLite.\n\nThe logo is green.\n"
    wiki.json("ingest", "-", stdin=text.encode())
    lines = "- SQLite has the queue. ([[Orbit on SQLite]], line 3)\n"
    wiki.write("wiki/Notes.md", f"{lines}- The logo is green. ([[Orbit on SQLite]], line 5)\n")
    source = ("--source", "Orbit on SQLite", "--quote", "The queue is in SQLite.")
    wiki.json("claim", "orbit/queue", "SQLite", *source)
    wiki.json("claim", "orbit/queue", "Redis", "--was", "SQLite")
    assert [each["line"] for each in wiki.json("show", "Notes")["passages"]] == [1]


def test_a_brief_has_a_claim_whose_value_its_source_names_without_the_version(wiki):
    wiki.json("claim", "shop/navigation-library", "Turbopage 5")
    text = "# News\n\nHotline replaces Turbopage from today.\n"
    brief = wiki.json("ingest", "-", "--brief", stdin=text.encode())["brief"]["text"]
    assert "shop/navigation-library = Turbopage 5" in brief


def test_an_entry_of_a_timeline_is_not_shown_as_outdated(wiki, plan):
    said = {"text": "Orbit keeps its queue in SQLite.", "quote": "keeps its queue in SQLite"}
    entry = said | {"text": "The queue moves to SQLite."}
    [page] = lead(**said)
    page["sections"] = [{"heading": "Timeline", "statements": [entry]}]
    plan("Orbit 27", pages=[page], claims=[claim("orbit/queue", "SQLite", said["quote"])])
    wiki.json("claim", "orbit/queue", "Redis", "--was", "SQLite")
    shown = wiki.json("show", "Orbit")
    [line] = (shown["text"].split("\n")[each["line"] - 1] for each in shown["passages"])
    assert line.startswith(said["text"]) and entry["text"] in shown["text"]


def test_a_first_plan_leaves_the_quotations_that_it_does_not_cover(wiki):
    wiki.write("wiki/SQLite.md", "---\ntype: entity\n---\n# SQLite\n")
    wiki.json("ingest", "-", stdin=NEW.encode())
    start = wiki.json("ingest", "wiki/sources/Orbit 27.md", "--brief")["brief"]["plan"]
    wiki.json("apply", "-", stdin=json.dumps(start | {"overview": "A release."}).encode())
    assert "keeps its queue in SQLite" in wiki.read("wiki/SQLite.md")


@pytest.mark.parametrize(
    ("text", "waits"),
    [
        ("The queue store is now Redis.", 1),
        ("Orbit's queue store: Redis.", 1),
        ("We replaced SQLite with Redis.", 1),
        ("Orbit now draws each queue in colour.", 0),
        ("We discussed the queue store.", 0),
        ("Should we change the queue store?", 0),
    ],
)
def test_later_evidence_is_on_the_claim_s_own_matter(wiki, plan, text, waits):
    plan("Orbit 27", claims=[claim("orbit/queue-store", "SQLite", "keeps its queue in SQLite")])
    later = f"# Orbit 28\n\nDate: 2022-04-25\n\n{text}\n"
    assert wiki.json("ingest", "-", stdin=later.encode())["later_evidence"] == waits


def test_a_page_spells_its_labels_and_figures_as_prose_does(wiki, plan):
    question = "Is the built-in SQLite queue on?"
    on = claim("orbit/built-in-sqlite", "On", "keeps its queue", question=question, about="Orbit")
    plan("Orbit 27", claims=[on], pages=lead("It is `orbit` 27.", "Orbit 27 is out."))
    page = wiki.read("wiki/entities/Orbit.md")
    assert "- **Built-in SQLite: " in page
    assert "It is `orbit` 27. (" in page


@pytest.mark.parametrize(
    ("heading", "date"),
    [("Follow-up from December 11 meeting", "2026-01-08"), ("December 11", "2025-12-11")],
)
def test_december_in_january_s_minutes_is_not_to_come(wiki, heading, date):
    text = f"# Minutes\n\nDate: 2026-01-08\n\n## {heading}\n\nThe invoice was paid.\n"
    wiki.json("ingest", "-", stdin=text.encode())
    assert wiki.json("query", "Was the invoice paid?")["citations"][0]["date"] == date
