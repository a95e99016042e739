"""A model endpoint that answers from a script, in the dialects of Anthropic, OpenAI (Responses) and Gemini."""

import itertools
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "made-up-key-4f9c2b7e1d"
INPUT, CACHED, OUTPUT, REASONING = 1000, 400, 50, 20
"""The tokens of each answer. A turn's `input` replaces the first."""
_ASKS_FOR_SUMMARY = ("create a detailed summary", "CONTEXT CHECKPOINT COMPACTION", "<state_snapshot>")


def _anthropic(turn, number, body):
    blocks = []
    if "thought" in turn:
        deltas = [("thinking_delta", "thinking", turn["thought"]), ("signature_delta", "signature", "c2ln")]
        blocks.append(({"type": "thinking", "thinking": ""}, deltas))
    if "text" in turn:
        blocks.append(({"type": "text", "text": ""}, [("text_delta", "text", turn["text"])]))
    if "arguments" in turn:
        name = turn.get("local") or f"mcp__lab__{turn['tool']}"
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
        blocks.append((block, [("input_json_delta", "partial_json", json.dumps(turn["arguments"]))]))
    usage = {"input_tokens": turn.get("input", INPUT) - CACHED, "cache_read_input_tokens": CACHED, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": body["model"], "content": []}
    yield {"type": "message_start", "message": {**message, "usage": usage}}
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for kind, key, value in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: value}}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if "arguments" in turn else "end_turn"
    usage = {"output_tokens": OUTPUT, "output_tokens_details": {"thinking_tokens": REASONING}}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _openai(turn, number, body):
    items = []
    if "thought" in turn:
        items.append({"type": "reasoning", "summary": [{"type": "summary_text", "text": turn["thought"]}]})
    if "text" in turn:
        content = [{"type": "output_text", "text": turn["text"]}]
        items.append({"type": "message", "role": "assistant", "content": content})
    if "arguments" in turn:
        call = {"name": turn["local"]} if "local" in turn else {"name": turn["tool"], "namespace": "mcp__lab"}
        if isinstance(turn["arguments"], str):
            call |= {"type": "custom_tool_call", "input": turn["arguments"]}
        else:
            call |= {"type": "function_call", "arguments": json.dumps(turn["arguments"])}
        items.append({**call, "call_id": f"call_{number}"})
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    for index, item in enumerate(items):
        yield {"type": "response.output_item.done", "item": {**item, "id": f"item_{number}_{index}"}}
    usage = {
        "input_tokens": turn.get("input", INPUT),
        "input_tokens_details": {"cached_tokens": CACHED},
        "output_tokens": OUTPUT,
        "output_tokens_details": {"reasoning_tokens": REASONING},
        "total_tokens": turn.get("input", INPUT) + OUTPUT,
    }
    yield {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}}


def _gemini(turn, number, body):
    parts = []
    if "thought" in turn:
        parts.append({"text": turn["thought"], "thought": True})
    if "text" in turn:
        parts.append({"text": turn["text"]})
    if "arguments" in turn:
        name = turn.get("local") or f"mcp_lab_{turn['tool']}"
        parts.append({"functionCall": {"name": name, "args": turn["arguments"]}})
    usage = {
        "promptTokenCount": turn.get("input", INPUT),
        "cachedContentTokenCount": CACHED,
        "candidatesTokenCount": OUTPUT - REASONING,
        "thoughtsTokenCount": REASONING,
        "totalTokenCount": turn.get("input", INPUT) + OUTPUT,
    }
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    yield {"candidates": [candidate], "usageMetadata": usage}


_DIALECTS = {"/messages": _anthropic, "/responses": _openai, "enerateContent": _gemini}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path, requests = self.path.partition("?")[0], self.server.requests
        dialect = next((dialect for end, dialect in _DIALECTS.items() if path.endswith(end)), None)
        if not dialect:
            return self._send(404, "{}")
        if not any(KEY in value for value in self.headers.values()):
            error = {"type": "authentication_error", "code": 401, "message": "The key is not valid."}
            return self._send(401, json.dumps({"type": "error", "error": error}))
        requests.append({"path": path, **body})
        if "status" in (turn := self._turn(body)):
            self.server.turns = itertools.repeat(turn)
            error = {"code": turn["status"], "type": "error", **turn["error"]}
            return self._send(turn["status"], json.dumps({"type": "error", "error": error}))
        events = list(dialect(turn, len(requests), body))
        if path.endswith(":generateContent"):
            return self._send(200, json.dumps(events[0]))
        named = ((f"event: {event['type']}\n" if "type" in event else "", json.dumps(event)) for event in events)
        return self._send(200, "".join(f"{name}data: {data}\n\n" for name, data in named), "text/event-stream")

    def _turn(self, body):
        latest = json.dumps((body.get("messages") or body.get("input") or body["contents"])[-2:])
        if any(words in latest for words in _ASKS_FOR_SUMMARY):
            return {"text": "<summary>Some commands were run.</summary>"}
        return next(self.server.turns, {"text": "Goodbye."})

    def _send(self, status, text, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted_endpoint(turns):
    """Yield its URL and the requests that it has answered.

    A turn may have `thought`, `text`, and `arguments` for either one of our tools (`tool`) or the CLI's own (`local`).
    One with `status` and `error` is a refusal, and is repeated from then on.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.turns, server.requests = iter(turns), []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.requests
        finally:
            server.shutdown()
