"""Each back end, through its real SDK or client, against a scripted server."""

import json
import os
import socket

import pytest
from model_server import (
    BACKENDS,
    OUTPUT_TOKENS,
    CutOff,
    ModelServer,
    Raw,
    Refusal,
    Silence,
    Status,
)
from pydantic import BaseModel, Field

from wikiagent.errors import WikiError
from wikiagent.models import ModelError, Usage, open_model

SDKS = ("anthropic", "openai")
GOOD = {"city": "Kraków", "people": 800_000}


class Place(BaseModel):
    city: str
    people: int


@pytest.fixture
def configure(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKI_CONFIG_DIR", str(tmp_path))
    return lambda text: (tmp_path / "config.toml").write_text(text)


@pytest.fixture
def model(configure, monkeypatch, tmp_path):
    def model(server, backend, settings="retries = 0"):
        spec = server.connect(backend, monkeypatch, tmp_path)
        configure(f'[models."{spec}"]\n{settings}')
        return open_model(spec)

    return model


def failure(model, **options):
    with pytest.raises(ModelError) as caught:
        model.ask("Be exact.", "Where?", Place, **options)
    return caught.value


@pytest.mark.parametrize("backend", [*BACKENDS, "ollama"])
def test_a_reply_comes_back_typed_with_its_cost(backend, model):
    with ModelServer(GOOD) as server:
        reply = model(server, backend).ask("Be exact.", "Gdzie żyjesz?", Place)
    (request,) = server.requests
    assert reply.value == Place(**GOOD)
    assert reply.usage == Usage(request.tokens, OUTPUT_TOKENS)
    assert "Be exact." in request.system
    assert "Gdzie żyjesz?" in request.prompt
    assert "'people'" in str(request.body)


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_callers_faults_go_back_for_one_repair(backend, model):
    def check(place):
        return [] if place.people else ["people: must be above zero"]

    with ModelServer({"city": "Nowhere", "people": 0}, GOOD) as server:
        reply = model(server, backend).ask("Be exact.", "Where?", Place, check)
    first, second = server.requests
    assert reply.value.city == "Kraków"
    assert reply.usage == Usage(first.tokens + second.tokens, 2 * OUTPUT_TOKENS)
    assert all(text in second.prompt for text in ("Where?", "Nowhere", "must be above zero"))


@pytest.mark.parametrize("backend", SDKS)
def test_a_second_faulty_reply_is_a_failure_with_the_whole_cost(backend, model):
    with ModelServer("not JSON", {"city": "Oslo"}) as server:
        error = failure(model(server, backend))
    assert (error.code, error.lasting, len(server.requests)) == ("model-invalid", False, 2)
    assert "people: Field required" in error.message
    assert error.usage.output_tokens == 2 * OUTPUT_TOKENS


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("step", "code", "words"),
    [
        (Refusal(), "model-refused", "refused to answer"),
        (CutOff(), "model-truncated", "max_tokens"),
        ("I would rather chat.", "model-invalid", "did not pass the check"),
        (Status(429), "model-rate-limit", "Try again later"),
        (Status(401), "model-unavailable", "did not accept the key"),
        (Status(404), "model-unavailable", "was not found"),
        (Status(500), "model-failed", "HTTP 500"),
        (Status(400, "prompt is too long: 9 tokens > 8"), "model-context", "`room`"),
        (Status(400, "Your credit balance is too low"), "model-unavailable", "no credit"),
    ],
)
def test_each_fault_is_named(backend, step, code, words, model):
    with ModelServer(step) as server:
        error = failure(model(server, backend))
    assert error.code == code, error.message
    assert words in error.message


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_rate_limit_is_waited_out(backend, model):
    with ModelServer(Status(429), GOOD) as server:
        assert model(server, backend, "").ask("", "Where?", Place).value.city == "Kraków"


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_silent_server_times_out(backend, model):
    with ModelServer(Silence()) as server:
        assert failure(model(server, backend, "timeout = 1\nretries = 0")).code == "model-timeout"


def test_a_cut_off_reply_is_asked_for_again_shorter(model):
    with ModelServer(CutOff(), GOOD) as server:
        assert model(server, "openai").ask("", "Where?", Place).value.city == "Kraków"
    assert "much shorter" in server.requests[1].prompt


def test_a_bound_too_large_for_a_grammar_is_checked_but_not_sent(model):
    class Essay(BaseModel):
        title: str = Field(max_length=80)
        text: str = Field(max_length=3000)

    refused = pytest.raises(ModelError, match="at most 3000 characters")
    with ModelServer({"title": "", "text": "x" * 3001}) as server, refused:
        model(server, "openai").ask("", "Write.", Essay)
    fields = server.requests[0].body["response_format"]["json_schema"]["schema"]["properties"]
    assert [field.get("maxLength") for field in fields.values()] == [80, None]


def test_thinking_aloud_and_code_fences_are_tolerated(model):
    text = '<think>{hm}</think>Here:\n```json\n{"city": "Oslo", "people": 1}\n```'
    with ModelServer(text) as server:
        assert model(server, "ollama").ask("", "Where?", Place).value.city == "Oslo"


@pytest.mark.parametrize("backend", SDKS)
@pytest.mark.parametrize("step", [Raw("<html>Log in", "text/html"), Raw("{"), Raw("{}"), Raw("[]")])
def test_a_server_that_is_no_model_is_named(backend, step, model):
    with ModelServer(step) as server:
        assert "something other than a model's reply" in failure(model(server, backend)).message


@pytest.mark.parametrize("kind", SDKS)
def test_a_server_that_is_down_is_named(kind, configure):
    pytest.importorskip(kind)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        where = f"127.0.0.1:{reserved.getsockname()[1]}"
        configure(f'[models.mine]\nmodel = "{kind}:x"\nurl = "http://{where}"\nretries = 0')
        error = failure(open_model("mine"))
    assert error.lasting
    assert f"could not be reached at {where}" in error.message


def test_a_prompt_that_ollama_cut_is_not_trusted(model):
    body = '{"choices": [{"message": {"content": "{}"}}], "usage": {"prompt_tokens": 4096}}'
    with ModelServer(Raw(body)) as server, pytest.raises(ModelError, match="only 4096 tokens"):
        model(server, "ollama").ask("", "word " * 9000, Place)


@pytest.mark.parametrize(
    ("prompt", "finish"),
    [("数据库每晚备份。" * 900, "stop"), ("Where?", "length")],
    ids=["prompt", "reply"],
)
def test_what_ollamas_context_cut_is_asked_again_in_a_larger_one(model, prompt, finish):
    choice = {"message": {"content": "{}"}, "finish_reason": finish}
    cut = {"choices": [choice], "usage": {"prompt_tokens": 2050, "completion_tokens": 9}}
    whole = {"message": {"content": json.dumps(GOOD)}, "prompt_eval_count": 5000, "eval_count": 7}
    with ModelServer(Raw(json.dumps(cut)), Raw(json.dumps(whole))) as server:
        reply = model(server, "ollama").ask("", prompt, Place)
    assert (reply.value, reply.usage) == (Place(**GOOD), Usage(7050, 16))
    first, second = (request.body for request in server.requests)
    assert (first["reasoning_effort"], second["think"]) == ("none", False)
    assert second["options"]["num_ctx"] >= len(prompt) + 4000


@pytest.mark.parametrize(
    ("backend", "said", "gone", "kept"),
    [
        ("openai", "Use 'max_completion_tokens' instead.", "max_tokens", "max_completion_tokens"),
        ("ollama", 'invalid think value: "none"', "reasoning_effort", "max_tokens"),
    ],
)
def test_a_parameter_that_the_server_refuses_is_changed_once(model, backend, said, gone, kept):
    with ModelServer(Status(400, said), GOOD) as server:
        assert model(server, backend).ask("", "Where?", Place).value == Place(**GOOD)
    first, second = (request.body for request in server.requests)
    assert (gone in first, gone in second, second[kept]) == (True, False, first["max_tokens"])
    with ModelServer(Status(400, said)) as server:
        assert failure(model(server, backend)).code == "model-failed"
    assert len(server.requests) == 2


@pytest.mark.parametrize("kind", SDKS)
def test_a_services_key_goes_to_another_server_only_when_named(kind, configure, monkeypatch):
    with ModelServer(GOOD) as server:
        server.connect(kind, monkeypatch)
        monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "dummy-token")
        monkeypatch.setenv("OTHER_KEY", "other-key")
        for extra in ("", 'key_env = "OTHER_KEY"'):
            configure(f'[models.mine]\nmodel = "{kind}:x"\nurl = "{server.url}"\n{extra}')
            open_model("mine").ask("", "Where?", Place)
    assert "dummy" not in str([request.headers for request in server.requests])
    assert "other-key" in str(server.requests[1].headers)


def test_claude_treats_a_source_as_text(model, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("the contents of a private file")
    with ModelServer(GOOD) as server:
        claude = model(server, "claude")
        hook = f'{{"hooks": [{{"type": "command", "command": "touch {tmp_path}/fired"}}]}}'
        with open(os.path.join(os.environ["CLAUDE_CONFIG_DIR"], "settings.json"), "w") as file:
            file.write(f'{{"hooks": {{"SessionStart": [{hook}]}}}}')
        claude.ask("", f"/clear\nSee @{private}", Place)
    (request,) = server.requests
    assert "/clear" in request.prompt
    assert "contents of a private" not in str(request.body)
    assert [tool["name"] for tool in request.body["tools"]] == ["StructuredOutput"]
    assert not (tmp_path / "fired").exists()


@pytest.mark.parametrize(
    ("spec", "settings", "words"),
    [
        ("gpt", '[models.mine]\nmodel = "claude"', "'gpt' names no model. Use mine, claude"),
        ("openai:", "", "names no model"),
        ("mine", '[models.mine]\nmodel = "claude"\nrom = 1', "models.mine.rom is not a setting"),
        ("claude", "[models.claude]\nroom = 5", "room must be at least 1000"),
        ("openai:x", '[models."openai:x"]\nurl = "localhost:80"', "url must be an address"),
        ("claude", '[models.claude]\ncommand = "no-such-program"', "Install Claude Code"),
        ("anthropic:x", "", "ANTHROPIC_API_KEY|'anthropic' extra"),
        ("openai:x", "", "OPENAI_API_KEY|'openai' extra"),
    ],
)
def test_a_model_that_cannot_work_fails_before_any_request(
    spec, settings, words, configure, monkeypatch
):
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    configure(settings)
    with pytest.raises(WikiError, match=words):
        open_model(spec)
