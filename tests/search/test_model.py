import pytest
from model_server import ModelServer, Status


def saying(text, number, quote, kind="current"):
    citations = [{"number": number, "quote": quote}]
    return {"statements": [{"text": text, "kind": kind, "citations": citations}]}


GOOD = saying("The app runs on PostgreSQL [7].", 1, "with PostgreSQL")


def test_prose_follows_what_holds_and_can_be_saved(decided, monkeypatch):
    with ModelServer(GOOD) as server:
        spec = server.connect("openai", monkeypatch)
        answer = decided.json("query", "Which database?", "--model", spec, "--save")
    lines = answer["lead"].split("\n")
    assert lines[0].startswith("app/database is PostgreSQL")
    assert lines[-1] == "The app runs on PostgreSQL. [1]"
    assert "(superseded" in server.requests[0].prompt
    assert answer["usage"]["output_tokens"] > 0
    assert "The app runs on PostgreSQL." in decided.read(answer["saved"])


@pytest.mark.parametrize(
    ("question", "reply", "fault"),
    [
        ("Which database?", saying("It is fast.", 1, "it is fast"), "not in [1]"),
        ("Which database?", saying("It is fast.", 40, "Replace"), "no such evidence"),
        ("Which database?", saying("It is a file.", 2, "We use SQLite"), "superseded"),
        ("Which database?", saying("We use SQLite.", 1, "Replace SQLite"), "SQLite as current"),
        ("When is the backup?", saying("At 02:00.", 1, "at 02:00", "disputed"), "takes a side"),
    ],
)
def test_a_reply_that_fails_its_checks_is_never_shown(decided, monkeypatch, question, reply, fault):
    with ModelServer(reply) as server:
        spec = server.connect("openai", monkeypatch)
        answer = decided.json("query", question, "--model", spec, code=1)
    assert len(server.requests) == 2
    assert fault in server.requests[1].prompt
    assert answer["model"] is None
    assert answer["answer"] == decided.json("query", question, "--limit", 12)["answer"]


def test_a_failing_server_still_leaves_the_passages(decided, monkeypatch):
    with ModelServer(Status(401)) as server:
        spec = server.connect("openai", monkeypatch)
        result = decided("query", "When is lunch?", "--model", spec)
        assert decided("query", "Guernica", "--model", spec).code == 0
    assert (result.code, len(server.requests)) == (1, 1)
    assert "Lunch is on Fridays." in result.out
    assert "The model wrote no answer" in result.err


def test_a_model_is_given_the_dates_and_may_not_choose_between_differing_values(wiki, monkeypatch):
    wiki.write("wiki/A.md", "---\ndate: 2024-03-04\n---\nThe backup runs at 02:00.")
    wiki.write("wiki/B.md", "---\ndate: 2024-06-01\n---\nThe backup runs at 04:00.")
    with ModelServer(saying("At 04:00.", 1, "at 04:00")) as server:
        spec = server.connect("openai", monkeypatch)
        answer = wiki.json("query", "When does the backup run?", "--model", spec, code=1)
    assert "(2024-06-01)" in server.requests[0].prompt
    assert "takes a side where [1] and [2] differ" in server.requests[1].prompt
    assert answer["differs"] == [[1, 2]]
