"""A scripted model for Codex, Gemini CLI and OpenCode. It makes tool calls in turn, then ends."""

import json
from http.server import BaseHTTPRequestHandler


class Model(BaseHTTPRequestHandler):
    """Its server has `calls`, each a tool's name and arguments, and collects `requests`."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = None
        # The others only ask for a title or the like.
        if body.get("tools"):
            self.server.requests.append(body)
            call = self.server.calls.pop(0) if self.server.calls else None
        form = _responses if "responses" in self.path else _chat if "chat" in self.path else _gemini
        events = form(call, f"call_{len(self.server.requests)}")
        data = "".join(f"data: {json.dumps(event)}\n\n" for event in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _responses(call, id):
    content = [{"type": "output_text", "text": "Done."}]
    item = {"type": "message", "role": "assistant", "content": content}
    if call and isinstance(call[1], str):
        item = {"type": "custom_tool_call", "call_id": id, "name": call[0], "input": call[1]}
    elif call:
        item = {"type": "function_call", "call_id": id, "name": call[0]}
        item["arguments"] = json.dumps(call[1])
    yield {"type": "response.created", "response": {"id": id}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": id}}


def _chat(call, id):
    delta = {"content": "Done."}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta = {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
    yield {"id": id, "choices": [choice]}


def _gemini(call, id):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
