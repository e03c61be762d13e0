"""Stands between git and a remote, so that git makes no connection of its own.

git is given an address on loopback, and each of its requests is passed on through the source's session. So git's
traffic meets the same guard and limits as any download, and git sees no redirect and no credential.
"""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from mergeops.core.errors import MergeopsError
from mergeops.remote.session import Session

MAX_PACK_BYTES = 500_000_000
PASSED_HEADERS = ("Accept", "Content-Type", "Content-Encoding", "Git-Protocol", "User-Agent")
FIRST_REQUEST = "/info/refs"
KEY_HEADER = "Relay-Key"
PATH = "/remote"


class Relay(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, session: Session, remote_url: str, deadline: float) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.session, self.remote_url, self.deadline = session, remote_url, deadline
        # Other users of the machine can reach the port, but cannot guess the key.
        self.key = secrets.token_hex(16)
        self.header = f"{KEY_HEADER}: {self.key}"
        self.url = f"http://127.0.0.1:{self.server_address[1]}{PATH}"
        self.received_bytes = 0
        self.failure: MergeopsError | None = None


@contextmanager
def relaying(session: Session, remote_url: str, deadline: float) -> Iterator[Relay]:
    with Relay(session, remote_url, deadline) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Relay

    def do_GET(self) -> None:
        self._answer(None)

    def do_POST(self) -> None:
        self._answer(self.rfile.read(int(self.headers.get("Content-Length", 0))))

    def log_message(self, format: str, *args: object) -> None:
        """Failures are reported to the caller."""

    def _answer(self, body: bytes | None) -> None:
        with suppress(ConnectionError):
            if not secrets.compare_digest(self.headers.get(KEY_HEADER, "").encode(), self.server.key.encode()):
                self.send_error(404)
                return
            try:
                self._pass_on(self.path.removeprefix(PATH), body)
            except MergeopsError as error:
                # The connection closes early, which makes git fail. This is the reason that is then given.
                self.server.failure = error

    def _pass_on(self, path: str, body: bytes | None) -> None:
        relay, headers = self.server, {name: self.headers[name] for name in PASSED_HEADERS if name in self.headers}
        with relay.session.open(relay.remote_url + path, headers, body, relay.deadline) as (response, url):
            if path.startswith(FIRST_REQUEST):
                relay.session.require_success(response, url)
                # As in git, the redirect of the first request moves the whole repository.
                relay.remote_url = str(url.copy_with(query=None)).removesuffix(FIRST_REQUEST)
            elif response.status_code != 404:
                relay.session.require_success(response, url)
            self.send_response(response.status_code)
            self.send_header("Content-Type", response.headers.get("content-type", "text/plain"))
            self.end_headers()
            for chunk in relay.session.chunks(response, MAX_PACK_BYTES, relay.received_bytes):
                relay.received_bytes += len(chunk)
                self.wfile.write(chunk)
