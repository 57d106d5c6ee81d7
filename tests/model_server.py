"""A scripted model server on loopback, for the real SDKs and the real `claude` client.

    with ModelServer({"answer": "yes"}, Status(429)) as server:
        spec = server.connect("openai", monkeypatch)   # pass it to --model
        ...
        assert "the question" in server.requests[0].prompt

Each request takes the next step, and the last step repeats. A step is a dict (the reply's value),
a str (its raw text), one of the faults below, or a function from the `Request` to a step.
"""

import json
import os
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

BACKENDS = ("anthropic", "openai", "claude")
OUTPUT_TOKENS = 7


@dataclass
class Status:
    code: int
    message: str = "scripted failure"


@dataclass
class Raw:
    body: str
    content_type: str = "application/json"


class Refusal: ...


class CutOff: ...


class Silence: ...


@dataclass
class Request:
    headers: dict
    body: dict

    @property
    def system(self):
        return _text(self.body.get("system", "")) + self._said("system")

    @property
    def prompt(self):
        return self._said("user")

    @property
    def tokens(self):
        return (len(self.system) + len(self.prompt)) // 3

    def _said(self, role):
        return "".join(_text(m["content"]) for m in self.body["messages"] if m["role"] == role)


def _text(content):
    return content if isinstance(content, str) else "".join(b.get("text", "") for b in content)


class ModelServer(ThreadingHTTPServer):
    def __init__(self, *steps):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.steps = list(steps)
        self.requests = []
        self.stopping = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def connect(self, backend, monkeypatch, tmp_path=None):
        """Points `backend` at this server and returns its spec. "claude" needs `tmp_path`."""
        if backend == "claude":
            _isolate_claude(monkeypatch, tmp_path)
        else:
            pytest.importorskip("anthropic" if backend == "anthropic" else "openai")
        for name in list(os.environ):
            if name.startswith(("ANTHROPIC_", "OPENAI_")) or name.lower().endswith("_proxy"):
                monkeypatch.delenv(name)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", self.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-anthropic")
        monkeypatch.setenv("OPENAI_BASE_URL", self.url + "/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "dummy-openai")
        monkeypatch.setenv("OLLAMA_HOST", self.url)
        return "claude" if backend == "claude" else f"{backend}:scripted"


def _isolate_claude(monkeypatch, tmp_path):
    """Only a copy installed for testing runs, and it sees none of the developer's settings."""
    if not (program := os.environ.get("WIKI_TEST_CLAUDE")):
        pytest.skip("WIKI_TEST_CLAUDE does not name a Claude Code binary to test with")
    folder = tmp_path / "claude-client"
    (folder / "bin").mkdir(parents=True, exist_ok=True)
    if not (folder / "bin/claude").exists():
        (folder / "bin/claude").symlink_to(program)
    for name in list(os.environ):
        throw_away = os.environ[name].startswith(str(tmp_path.parent))
        if not (throw_away or name.startswith(("WIKI_", "PYTEST_"))):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", os.environ.get("HOME", str(folder)))
    monkeypatch.setenv("PATH", f"{folder / 'bin'}:/usr/bin:/bin")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
    for name in ("TELEMETRY", "ERROR_REPORTING", "AUTOUPDATER"):
        monkeypatch.setenv(f"DISABLE_{name}", "1")


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request({k.lower(): v for k, v in self.headers.items()}, body)
        self.server.requests.append(request)
        steps = self.server.steps
        step = steps.pop(0) if len(steps) > 1 else steps[0]
        step = step(request) if callable(step) else step
        if isinstance(step, Silence):
            self.server.stopping.wait()
        elif isinstance(step, Status):
            error = {"type": "error", "error": {"type": "api_error", "message": step.message}}
            self._send(json.dumps(error), status=step.code)
        elif isinstance(step, Raw):
            self._send(step.body, step.content_type)
        elif "chat/completions" in self.path:
            self._send(json.dumps(_completion(step, request)))
        elif body.get("stream"):
            self._send(_events(_message(step, request)), "text/event-stream")
        else:
            self._send(json.dumps(_message(step, request)))

    def _send(self, text, content_type="application/json", status=200):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(text.encode())


def _content(step):
    if isinstance(step, dict):
        return json.dumps(step)
    return step if isinstance(step, str) else '{"cut": "of'


def _completion(step, request):
    message = {"role": "assistant", "content": _content(step)}
    if isinstance(step, Refusal):
        message |= {"content": None, "refusal": "I cannot help with that."}
    finish = "length" if isinstance(step, CutOff) else "stop"
    return {
        "id": "scripted",
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": request.tokens, "completion_tokens": OUTPUT_TOKENS},
    }


def _message(step, request):
    block = {"type": "text", "text": _content(step)}
    stop = {Refusal: "refusal", CutOff: "max_tokens"}.get(type(step), "end_turn")
    if isinstance(step, dict) and request.body.get("tools"):
        block = {"type": "tool_use", "id": f"toolu_{id(request)}", "name": "StructuredOutput"}
        block["input"], stop = step, "tool_use"
    return {
        "id": f"msg_{id(request)}",
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": [block],
        "stop_reason": stop,
        "usage": {"input_tokens": request.tokens, "output_tokens": OUTPUT_TOKENS},
    }


def _events(message):
    (block,) = message["content"]
    if block["type"] == "text":
        empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        empty = {"input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    stop = {"stop_reason": message["stop_reason"]}
    events = {
        "message_start": {"message": message | {"content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": block | empty},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": stop, "usage": {"output_tokens": OUTPUT_TOKENS}},
        "message_stop": {},
    }
    return "".join(
        f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n"
        for name, data in events.items()
    )
