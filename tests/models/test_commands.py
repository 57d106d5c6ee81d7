"""`ingest --model` and `query --model`, end to end through each back end."""

import pytest
from model_server import BACKENDS, ModelServer, Status

QUOTE = "Marta Wolska keeps the backups in the Gdańsk office."
NOTE = f"# Backups\n\n{QUOTE} They are tested every Friday.\n"


def reading(quote):
    said = {"heading": "Work", "quote": quote, "text": "She keeps the backups."}
    page = {"name": "Marta Wolska", "type": "entity", "summary": "An admin.", "statements": [said]}
    return {"summary": "Who keeps the backups.", "overview": "", "pages": [page], "claims": []}


def answer(quote):
    citations = [{"number": 1, "quote": quote}]
    return {"statements": [{"text": "In Gdańsk.", "kind": "current", "citations": citations}]}


@pytest.fixture
def note(tmp_path):
    (tmp_path / "backups.md").write_text(NOTE, encoding="utf-8")
    return tmp_path / "backups.md"


@pytest.mark.parametrize("backend", BACKENDS)
def test_an_invented_quote_is_repaired_before_it_lands(backend, wiki, note, monkeypatch, tmp_path):
    with ModelServer(reading("Marta lost all of the backups."), reading(QUOTE)) as server:
        wiki.json("ingest", note, "--model", server.connect(backend, monkeypatch, tmp_path))
    assert len(server.requests) == 2
    assert QUOTE in server.requests[0].prompt
    assert "She keeps the backups." in wiki.read("wiki/entities/Marta Wolska.md")
    wiki.json("lint")


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_source_is_kept_when_the_model_fails(backend, wiki, note, monkeypatch, tmp_path):
    with ModelServer(Status(404)) as server:
        result = wiki("ingest", note, "--model", server.connect(backend, monkeypatch, tmp_path))
    assert result.code == 1
    assert "was not found" in result.out + result.err
    assert NOTE.encode() in [data.replace(b"\r", b"") for data in wiki.files().values()]


@pytest.mark.parametrize("backend", BACKENDS)
def test_an_answer_is_checked_against_its_citations(backend, wiki, note, monkeypatch, tmp_path):
    wiki.json("ingest", note)
    with ModelServer(answer("in the Oslo office"), answer("in the Gdańsk office")) as server:
        spec = server.connect(backend, monkeypatch, tmp_path)
        result = wiki.json("query", "Where are the backups kept?", "--model", spec)
    assert len(server.requests) == 2
    assert "In Gdańsk. [1]" in result["answer"]
    assert QUOTE in result["citations"][0]["text"]
