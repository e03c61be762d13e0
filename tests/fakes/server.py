"""What every fake shares: a loopback HTTP server that fails the test when a client breaks the contract."""

import json
import select
import socket
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: str
    headers: Message
    body: bytes
    connection: socket.socket

    @property
    def abandoned(self):
        """Whether the client has hung up. The whole request is read, so only EOF can be waiting."""
        return bool(select.select([self.connection], [], [], 0)[0])


@dataclass
class Response:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)

    @classmethod
    def json(cls, status, data, headers=None):
        return cls(status, json.dumps(data).encode(), {"Content-Type": "application/json", **(headers or {})})


class Hold:
    """Stops a request until released, so that a test can act at that exact moment."""

    def __init__(self, step=None):
        self.step = step
        self._arrived = threading.Event()
        self._released = threading.Event()

    def wait(self, timeout=10):
        assert self._arrived.wait(timeout), f"the held request did not arrive within {timeout} s"
        return True

    def release(self):
        self._released.set()

    def block(self):
        self._arrived.set()
        self._released.wait()


class FakeServer:
    """Subclasses implement `respond(request) -> Response`."""

    def __init__(self):
        self.violations = []
        self.lock = threading.RLock()
        self._holds = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self._server.shutdown()
        self._server.server_close()
        for hold in self._holds:
            hold.release()
        if self.violations:
            raise AssertionError("\n- ".join([f"{type(self).__name__} saw violations:", *self.violations]))

    def pause(self, request, hold):
        """Wait for the release. A request whose client died meanwhile goes no further."""
        self._holds.append(hold)
        hold.block()
        if request.abandoned:
            raise ConnectionAbortedError


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


def keep_connections_open():
    """As GitHub does. The tests do without, so that a fake which has stopped answers nobody."""
    _Handler.protocol_version, _Handler.disable_nagle_algorithm = "HTTP/1.1", True


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # Tests kill clients on purpose.
            super().handle()

    def log_message(self, *args):
        pass

    def serve(self):
        url = urlsplit(self.path)
        body = self.read_body()
        response = self.answer(Request(self.command, url.path, url.query, self.headers, body, self.connection))
        self.send_response(response.status)
        for name, value in {**response.headers, "Content-Length": len(response.body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(response.body)

    def read_body(self):
        if self.headers.get("Transfer-Encoding", "").lower() != "chunked":
            return self.read_exactly(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.read_line().partition(b";")[0], 16):
            chunks.append(self.read_exactly(size))
            self.read_line()
        while self.read_line():  # Trailers, up to an empty line.
            pass
        return b"".join(chunks)

    def read_exactly(self, length):
        data = self.rfile.read(length)
        if len(data) < length:
            raise ConnectionAbortedError
        return data

    def read_line(self):
        line = self.rfile.readline()
        if not line.endswith(b"\n"):
            raise ConnectionAbortedError
        return line.strip()

    def answer(self, request):
        try:
            return self.server.fake.respond(request)
        except ConnectionError:
            raise
        except Exception:
            # A client may swallow the error, so the test must hear of it another way.
            self.server.fake.violations.append(f"{request.method} {request.path}: {traceback.format_exc()}")
            return Response.json(400, {"message": "The fake crashed; see its violations"})

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve  # noqa: N815
