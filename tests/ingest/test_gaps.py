"""`gaps` ranks what to do next, and a model can work the list down."""

import pytest
from model_server import ModelServer, Status

PAGE = "wiki/entities/Billing.md"
FIRST = "# First\n\nDate: 2020-03-04\n\nBilling keeps its data in SQLite.\n"
SECOND = "# Second\n\nDate: 2024-08-28\n\nWe decided that Billing moves to PostgreSQL.\n"
NOTHING = {"summary": "Notes.", "overview": "It is about little.", "pages": [], "claims": []}


def listed(wiki, kind):
    return {gap["title"]: gap for gap in wiki.json("gaps", "--kind", kind)["gaps"]}


@pytest.fixture
def billing(wiki, file):
    wiki.json("ingest", file("first.md", FIRST), "--brief")
    lead = [{"text": "It uses SQLite.", "quote": "its data in SQLite"}]
    page = {"name": "Billing", "type": "entity", "summary": "Sends invoices.", "lead": lead}
    claim = {"key": "billing/database", "value": "SQLite", "quote": "its data in SQLite"}
    wiki.api.apply({"source": "First", "pages": [page], "claims": [claim]})


def test_unread_sources_come_by_how_much_they_would_change(wiki, file, billing):
    wiki.json("ingest", file("b.md", SECOND), file("c.md", "# Lunch\n\nThe soup was warm today.\n"))
    assert list(listed(wiki, "unread")) == ["Second", "Lunch"]
    assert list(listed(wiki, "old")) == ["billing/database"]


def test_a_page_is_behind_until_its_lead_is_written_again(wiki, file, billing):
    assert listed(wiki, "behind") == {}
    wiki.json("ingest", file("b.md", SECOND))
    assert listed(wiki, "behind")["Billing"]["new"] == ["Source: Second"]
    wiki.json("claim", "billing/database", "PostgreSQL", "--was", "SQLite")
    assert "billing/database is PostgreSQL" in listed(wiki, "behind")["Billing"]["new"]
    lead = [{"text": "It moved to PostgreSQL.", "quote": "Billing moves to PostgreSQL"}]
    wiki.api.apply({"source": "First", "pages": [{"name": "Billing", "lead": lead}]})
    assert listed(wiki, "behind") == {} and "It uses SQLite" not in wiki.read(PAGE)


def test_a_saved_answer_and_an_overview_fall_behind(wiki, file, billing):
    question = "Which database does Billing use?"
    wiki.json("query", question, "--save")
    wiki.json("save", "All rests on [[Billing]].", "--to", "Money")
    assert listed(wiki, "behind") == {}
    wiki.json("claim", "billing/database", "PostgreSQL", "--was", "SQLite")
    assert {question, "Money"} <= listed(wiki, "behind").keys()
    wiki.json("query", question, "--save")
    wiki.json("save", "Now PostgreSQL.", "--to", "Money", "--section", "Now", "--replace")
    assert list(listed(wiki, "behind")) == ["Billing"]


def test_a_subject_of_many_sources_is_listed_until_it_has_a_page(wiki, file):
    for n in range(4):
        text = f"# Day {n}\n\nWe ran OpenSearch for {n} days. Nobody had trouble with OpenSearch.\n"
        text += "It was OpenSearch that woke us. We restarted OpenSearch at noon.\n"
        wiki.json("ingest", file(f"{n}.md", text), "--brief")
    assert listed(wiki, "uncovered")["OpenSearch"]["command"] == "wiki gather OpenSearch"
    wiki.json("gather", "OpenSearch")
    assert listed(wiki, "uncovered") == {}


def test_a_model_rewrites_a_lead_in_a_step_that_can_be_undone(wiki, file, billing, monkeypatch):
    wiki.json("ingest", file("b.md", SECOND))
    before = wiki.read(PAGE)
    good = {"lead": [{"text": "It moved.", "quote": "Billing moves to PostgreSQL"}]}
    with ModelServer(
        {"lead": [{"text": "It left.", "quote": "invented words here"}]}, good
    ) as server:
        done = wiki.json(
            "gaps", "--kind", "behind", "--model", server.connect("openai", monkeypatch)
        )
    assert done["gaps"] == [] and "It moved." in wiki.read(PAGE)
    wiki.json("undo", *done["steps"][0]["ops"])
    assert wiki.read(PAGE) == before


def test_a_model_stops_at_its_budget_and_at_a_dead_service(wiki, file, monkeypatch):
    for n, word in enumerate(["soup", "chair", "window", "carpet", "kettle"]):
        wiki.json("ingest", file(f"{n}.md", f"# {word}\n\n{word.title()} arrived.\n"))
    with ModelServer(NOTHING) as server:
        done = wiki.json("gaps", "--model", server.connect("openai", monkeypatch), "--budget", 10)
    assert len(done["steps"]) == 1 and done["counts"] == {"unread": 4}
    with ModelServer(Status(401)) as server:
        done = wiki.json("gaps", "--model", server.connect("openai", monkeypatch))
    assert len(server.requests) == 3 and all(step["error"] for step in done["steps"])


@pytest.mark.parametrize("options", [("--kind", "x"), ("--budget", 5), ("--limit", -1)])
def test_bad_options_are_refused(wiki, options):
    assert wiki.json("gaps", *options, code=2)["error"]["code"] == "usage"


def test_the_date_of_a_past_event_does_not_age_but_that_of_a_plan_does(wiki, file):
    text = "# Old\n\nDate: 2020-03-04\n\nIt came out on 2 March 2020. Support ends in June 2021.\n"
    wiki.json("ingest", file("old.md", text), file("b.md", SECOND))
    for key, value in {"app/released": "2 March 2020", "app/support-ends": "June 2021"}.items():
        wiki.json("claim", key, value, "--source", "Old", "--quote", value)
    assert list(listed(wiki, "old")) == ["app/support-ends"]


@pytest.mark.parametrize(
    ("later", "behind"), [("", []), ("\n## 2025-01-01\n\nMore.\n", ["Billing"])]
)
def test_an_older_source_leaves_a_lead_fresh(wiki, file, billing, later, behind):
    text = f"# Older\n\nDate: 2019-01-01\n\nBilling was begun by two people.\n{later}"
    wiki.json("ingest", file("older.md", text))
    assert "[[Older" in wiki.read(PAGE) and list(listed(wiki, "behind")) == behind
