"""A verifier behind HTTP: `POST /verify` and `GET /health`."""

import json
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic import BaseModel

from leanwright.errors import LeanwrightError
from leanwright.models import ModelFault
from leanwright.rounds.prose.verdict import Words
from leanwright.rounds.prose.verifier import Verifier

MAX_BYTES = 2_000_000


class Request(BaseModel):
    statement: Words
    proof: Words


def verifier_server(fresh: Callable[[], Verifier], port: int) -> ThreadingHTTPServer:
    """Listens on the loopback address only, since whoever reaches it spends the model's tokens."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path == "/health":
                self._send(HTTPStatus.OK, {"status": "ok"})
            else:
                self._send(HTTPStatus.NOT_FOUND, {"error": "use GET /health or POST /verify"})

        def do_POST(self) -> None:
            if self.path != "/verify":
                return self._send(HTTPStatus.NOT_FOUND, {"error": "use POST /verify"})
            try:
                request = self._request()
            except ValueError:
                wanted = f"send a statement and a proof as JSON, in at most {MAX_BYTES:,} bytes"
                return self._send(HTTPStatus.BAD_REQUEST, {"error": wanted})
            try:
                verdict = fresh().verify_proof_service(request.statement, request.proof)
            except (LeanwrightError, OSError) as error:
                is_late = isinstance(error, ModelFault) and error.cause == "stall"
                status = HTTPStatus.GATEWAY_TIMEOUT if is_late else HTTPStatus.INTERNAL_SERVER_ERROR
                return self._send(status, {"error": str(error)})
            return self._send(HTTPStatus.OK, verdict.as_received())

        def _request(self) -> Request:
            size = int(self.headers.get("Content-Length", 0))
            body = self.rfile.read(size) if 0 < size <= MAX_BYTES else b""
            # A web page can post plain text to a local port, but not JSON.
            is_json = self.headers.get_content_type() == "application/json"
            return Request.model_validate_json(body if is_json else b"")

        def _send(self, status: HTTPStatus, body: object) -> None:
            data = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)
