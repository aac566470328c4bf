"""A scripted language model, behind a loopback OpenAI-compatible server and behind `cmd:`.

    with ScriptedModel("first reply", Status(429), "second reply") as model:
        folder.leanwright("autoprove", f"--model={model.http}")    # or model.cmd
        assert "⊢" in model.prompts[0]

The replies are given in order, and the last is repeated. A reply is text; a dict or list, sent as
JSON; one of the faults below; or a function from the prompt to any of these. `when` makes such a
function. The `scripted` fixture builds and closes models for you.
"""

import json
import shlex
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

VIAS = ("http", "cmd")

# What `cmd:` runs. It passes stdin to the server, so both ways share one script and one record.
RELAY = """
import socket, sys
prompt = sys.stdin.buffer.read()
link = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
link.sendall(b"POST /cmd HTTP/1.0\\r\\nContent-Length: %d\\r\\n\\r\\n" % len(prompt) + prompt)
head, _, body = link.makefile("rb").read().partition(b"\\r\\n\\r\\n")
good = head.split()[1:2] == [b"200"]
(sys.stdout if good else sys.stderr).buffer.write(body)
sys.exit(0 if good else 1)
"""


@dataclass
class Status:
    """An HTTP error, not to be retried unless `retry`. Behind `cmd:`, exit code 1."""

    code: int
    message: str = "scripted failure"
    retry: bool = False


@dataclass
class Truncated:
    """Text that hit the length limit. Behind `cmd:` there is only the text to tell by."""

    text: str


@dataclass
class Garbage:
    """A body that is no chat completion."""

    body: bytes = b"\xff<html>"


class Stall:
    """No answer until the model is closed."""


def lean(code):
    return f"```lean\n{code}\n```"


def when(replies, otherwise="I cannot help with that."):
    """Replies by the first key that is in the prompt. A tuple of replies is given in order."""
    scripts = {key: _script(v if isinstance(v, tuple) else (v,)) for key, v in replies.items()}
    return lambda prompt: next((s(prompt) for k, s in scripts.items() if k in prompt), otherwise)


def _script(replies):
    left, lock = list(replies), threading.Lock()

    def answer(prompt):
        with lock:
            reply = left.pop(0) if len(left) > 1 else left[0]
        return reply(prompt) if callable(reply) and reply is not Stall else reply

    return answer


class ScriptedModel:
    def __init__(self, *replies, via="http"):
        self.prompts = []
        self.requests = []
        """The JSON bodies that came over HTTP, each with its `authorization` header."""
        self.answer = _script(replies)
        self.closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        port = self._server.server_port
        self.http = f"scripted@http://127.0.0.1:{port}/v1"
        self.cmd = "cmd:" + shlex.join([sys.executable, "-IS", "-c", RELAY, str(port)])
        self.name = getattr(self, via)
        """For `--model`, by the way that `via` names."""
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model, plain = self.server.model, self.path == "/cmd"
        prompt = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if not plain:
            request = json.loads(prompt)
            model.requests.append(request | {"authorization": self.headers["Authorization"]})
            prompt = request["messages"][-1]["content"]
        model.prompts.append(prompt)
        reply = model.answer(prompt)
        if reply is Stall or isinstance(reply, Stall):
            model.closed.wait()
        elif isinstance(reply, Status):
            error = reply.message if plain else json.dumps({"error": {"message": reply.message}})
            self._send(reply.code, error.encode(), reply.retry)
        elif isinstance(reply, Garbage):
            self._send(200, reply.body)
        else:
            cut = isinstance(reply, Truncated)
            text = reply.text if cut else reply if isinstance(reply, str) else json.dumps(reply)
            self._send(200, (text if plain else _completion(prompt, text, cut)).encode())

    def _send(self, code, body, retry=False):
        with suppress(ConnectionError):
            self.send_response(code)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("x-should-retry", str(retry).lower())
            self.send_header("retry-after-ms", "1")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def _completion(prompt, text, cut):
    """A token is a word."""
    read, written = len(prompt.split()), len(text.split())
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, "message": message, "finish_reason": "length" if cut else "stop"}
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    head = {"id": "1", "object": "chat.completion", "created": 1, "model": "scripted"}
    return json.dumps(head | {"choices": [choice], "usage": usage})
