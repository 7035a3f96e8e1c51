"""A stand-in for a model server, on loopback. It speaks OpenAI's and Anthropic's routes, and is no model."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

from driftsim.text import wording


@dataclass
class Answer:
    text: str = ""
    calls: list[tuple[str, str]] = field(default_factory=list)
    finish: str = "stop"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0
    raw: str | None = None


def sent(body, status=200):
    """An answer that is this JSON, whatever the route."""
    return Answer(raw=json.dumps(body), status=status)


def last_text(body):
    content = (body.get("messages") or body["input"])[-1].get("content", "")
    return content if isinstance(content, str) else " ".join(b.get("text") or b.get("content") or "" for b in content)


def echo(body):
    """Write only the words to keep, speak only the values, and find nothing when asked for JSON."""
    if keep := re.search(r"\nKeep these words: (.*)", last_text(body)):
        return f"{'Hello. ' * last_text(body).count('Unlike:')}Well then: {keep[1]}"
    if draft := re.match(r'(?s)Rewrite.*?: "(.*)"', last_text(body).split("\nKeep:")[0]):  # A released prompt.
        return f"Hi. Well then, so, okay, right. {draft[1]}"
    if "\nMessage: " in last_text(body):
        return json.dumps({"details": {}, "jobs": [], "needs_asking": False, "scratch_work": False})
    if points := re.search(r"\nNow: (.*)", last_text(body)):
        quoted = " and ".join(re.findall(r'"(.*?)"', points[1]))
        stance = "Yes. " if "Say yes" in points[1] else "I don't know. " if "don't know" in points[1] else ""
        return f"{stance}Well then. {quoted}".strip()
    return "{}"


def listening(**heard):
    """It passes the hearing test, and then hears this in any turn."""
    nothing = {"asked": [], "right": [], "wrong": [], "wants": "nothing", "strays": False, "status": "none"}
    test = wording.bundled("driftsim.simulator.listening", "hearing_test.yaml")["turns"]

    def behave(body):
        if "response_format" not in body:
            return echo(body)
        return json.dumps(nothing | next((one["must"] for one in test if one["turn"] in last_text(body)), heard))

    return behave


def as_openai(answer, tokens):
    calls = [{"id": uuid4().hex, "type": "function", "function": {"name": n, "arguments": a}} for n, a in answer.calls]
    refused = answer.finish == "refusal"
    message = {"role": "assistant", "content": answer.text, "tool_calls": calls or None}
    message |= {"content": None, "refusal": "I can't help with that."} if refused else {}
    choice = {"index": 0, "message": message, "finish_reason": "stop" if refused else answer.finish}
    usage = {"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10}
    return {"id": "c", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}


def as_responses(answer, tokens):
    text = {"type": "output_text", "text": answer.text, "annotations": []}
    refusal = {"type": "refusal", "refusal": "No."}
    parts = [refusal] if answer.finish == "refusal" else [text] * bool(answer.text)
    output = [{"type": "message", "id": "msg", "role": "assistant", "status": "completed", "content": parts}]
    calls = [{"type": "function_call", "call_id": uuid4().hex, "name": n, "arguments": a} for n, a in answer.calls]
    cut_off = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    usage = {"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
    usage |= {"input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0}}
    usage |= {"output_tokens_details": {"reasoning_tokens": 0}}
    whole = {"id": "r", "object": "response", "created_at": 1, "model": "m", "status": "completed", "usage": usage}
    return whole | {"output": output * bool(parts) + calls} | (cut_off if answer.finish == "length" else {})


def as_anthropic(answer, tokens):
    content = [{"type": "text", "text": answer.text}] if answer.text else []
    content += [{"type": "tool_use", "id": uuid4().hex, "name": n, "input": json.loads(a)} for n, a in answer.calls]
    reason = {"stop": "end_turn", "length": "max_tokens"}.get(answer.finish, answer.finish)
    usage = {"input_tokens": tokens, "output_tokens": 10}
    return {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": content} | {
        "stop_reason": reason,
        "usage": usage,
    }


class StandIn(ThreadingHTTPServer):
    """Gives the answers in `script` in turn, and after that whatever `behave(body)` returns."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.behave, self.counts_tools = [], echo, True
        self.requests, self.times, self.active, self.most_active = [], [], 0, 0
        self.heads, self.lock = [], threading.Lock()

    def name(self, provider="openai", model="m"):
        return f"{'litellm/openai' if provider == 'litellm' else provider}/{model}@{self.url}"


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(body)
            server.heads.append((self.path, self.headers))
            server.times.append(time.monotonic())
            server.active += 1
            server.most_active = max(server.most_active, server.active)
            answer = server.script.pop(0) if server.script else server.behave(body)
        answer = Answer(answer) if isinstance(answer, str) else answer
        time.sleep(answer.delay)
        tokens = 100 + 50 * (server.counts_tools and "tools" in body)
        route = self.path.partition("?")[0].rpartition("/")[2]
        reply = {"messages": as_anthropic, "responses": as_responses}.get(route, as_openai)(answer, tokens)
        if answer.status != 200:
            reply = {"type": "error", "error": {"type": "error", "message": answer.text}}
        data = (json.dumps(reply) if answer.raw is None else answer.raw).encode()
        with server.lock:
            server.active -= 1
        with suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                **answer.headers,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)
