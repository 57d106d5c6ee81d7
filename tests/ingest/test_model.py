import re

import pytest
from model_server import ModelServer, Status

NOTE = "# Billing\n\nWe will replace SQLite with PostgreSQL, because of concurrent writers.\n"
PAGE = "wiki/entities/PostgreSQL.md"


def reading(quote="replace SQLite with PostgreSQL", text="Chosen for billing.", name="PostgreSQL"):
    statements = [{"heading": "Use", "text": text, "quote": quote}]
    page = {"name": name, "type": "entity", "summary": "A database.", "statements": statements}
    return {"summary": "A move.", "overview": "It moves.", "pages": [page], "claims": []}


@pytest.mark.parametrize("backend", ["openai", "anthropic"])
def test_a_faulty_reply_is_repaired_once_and_tokens_are_counted(wiki, file, monkeypatch, backend):
    with ModelServer(reading(quote="replace SQLite with Oracle"), reading()) as server:
        model = server.connect(backend, monkeypatch)
        done = wiki.json("ingest", file("a.md", NOTE), "--model", model)
    assert "pages[0].statements[0].quote" in server.requests[1].prompt
    assert done["tokens"]["output"] == 14 and done["sources"][0]["pages"] == [PAGE]
    assert re.search(r"billing. \(\[\[Billing#\^\w{8}-3\|Billing\]\], line 3\)", wiki.read(PAGE))
    assert wiki.read("wiki/log.md").count("ingest | Billing") == 1


def test_a_model_that_writes_elsewhere_fails_and_the_source_is_kept(wiki, file, monkeypatch):
    with ModelServer(reading(name="../../CLAUDE.md")) as server:
        model = server.connect("openai", monkeypatch)
        done = wiki.json("ingest", file("a.md", NOTE), "--model", model, code=1)
    [source] = done["sources"]
    assert len(server.requests) == 2 and "--redo" in source["error"]
    assert wiki.read(source["raw"]) == NOTE and done["created"] == []


def test_a_dead_service_is_not_asked_for_every_source(wiki, file, monkeypatch):
    file("in/a.md", NOTE), file("in/b.md", NOTE + "More.\n")
    with ModelServer(Status(401)) as server:
        done = wiki.json("ingest", "in", "--model", server.connect("openai", monkeypatch), code=1)
    assert len(server.requests) == 1
    assert all(source["error"] and source["page"] for source in done["sources"])


def test_redo_with_a_model_replaces_the_built_in_lines(wiki, file, monkeypatch):
    wiki.json("save", "Mine.", "--to", "PostgreSQL", "--type", "entity")
    wiki.json("ingest", file("a.md", NOTE))
    assert "## Mentions" in wiki.read(PAGE)
    with ModelServer(reading()) as server:
        model = server.connect("openai", monkeypatch)
        wiki.json("ingest", "Billing", "--redo", "--model", model)
        assert wiki.json("ingest", "a.md", "--redo", "--model", model)["changed"] == []
    assert wiki.json("ingest", "--redo")["changed"] == []
    text = wiki.read(PAGE)
    assert "## Mentions" not in text and "Mine." in text and text.count("|Billing]]") == 1


def test_a_long_source_is_split_and_all_of_it_is_sent(wiki, file, monkeypatch):
    lines = [
        f"On day {n} we did not replace SQLite with PostgreSQL. {'La la. ' * 30}"
        for n in range(400)
    ]
    with ModelServer(reading()) as server:
        model = server.connect("openai", monkeypatch)
        wiki.json("ingest", file("a.md", "\n\n".join(lines)), "--model", model)
    sent = "".join(request.prompt for request in server.requests)
    assert len(server.requests) > 1 and all(line.strip() in sent for line in lines)
    assert wiki.read(PAGE).count("Chosen for billing.") == 1


def test_a_plan_that_the_vault_overtakes_still_leaves_the_source(wiki, file, monkeypatch):
    def second(request):
        (wiki.root / "wiki/entities/SQLite.md").unlink()
        return Status(400)

    wiki.json("save", "Mine.", "--to", "SQLite", "--type", "entity")
    with ModelServer(reading(text="Replaces [[SQLite]]."), second) as server:
        model = server.connect("openai", monkeypatch)
        done = wiki.json("ingest", file("a.md", NOTE + "La la.\n" * 9000), "--model", model, code=1)
    assert done["sources"][0]["code"] == "stale-plan"
    assert done["sources"][0]["raw"] in wiki.files() and PAGE not in wiki.files()
