"""The loopback page from which `mergeops setup` sends a browser to GitHub, and to which GitHub sends it back."""

import queue
import threading
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import quote

from mergeops.core.errors import InputError, MergeopsError
from mergeops.flows.setup.registration import RESUMING, Registration
from mergeops.github.manifest import least_permissions

HOST = "127.0.0.1"
RETURN_PATH = "/created"
# No service has this port and only root may take it, so the browser stops with GitHub's answer in its address bar.
NOWHERE = f"http://{HOST}:4{RETURN_PATH}"
HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
}
TOP = '<!doctype html><title>mergeops setup</title><body style="font:1em/1.5 system-ui;max-width:40em;margin:auto">'


def portable_page(registration: Registration) -> str:
    """An address that holds the whole page, for a browser that cannot reach this machine."""
    return "data:text/html," + quote(registration.form(NOWHERE), safe='/:,=<>"{}[]')


class SetupPage(ThreadingHTTPServer):
    def __init__(self, registration: Registration, port: int) -> None:
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise InputError(f"Cannot listen on port {port}: {error.strerror}. Choose another --port.") from None
        self.registration = registration
        self.origin = f"http://{HOST}:{self.server_port}"
        # The form holds the state, so it is shown only to whoever has that already: not to this machine's other users.
        self.url = f"{self.origin}/?state={registration.state}"
        self.codes = queue.SimpleQueue[str]()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_error: object) -> None:
        self.shutdown()
        self.server_close()

    def wait_for_code(self, seconds: float) -> str:
        try:
            return self.codes.get(timeout=seconds)
        except queue.Empty:
            raise MergeopsError(f"The browser did not come back from GitHub. {RESUMING}") from None


class _Handler(BaseHTTPRequestHandler):
    server: SetupPage

    def do_GET(self) -> None:
        registration = self.server.registration
        if self.path.startswith(f"{RETURN_PATH}?"):
            self._take_code()
        elif registration.is_own(self.path):
            self._show(HTTPStatus.OK, _summary(registration) + registration.form(self.server.origin + RETURN_PATH))
        else:
            self._show(HTTPStatus.NOT_FOUND, "<p>Open the whole address that <code>mergeops setup</code> printed.")

    def log_message(self, *_arguments: object) -> None:
        """An address may hold the code."""

    def _take_code(self) -> None:
        try:
            code = self.server.registration.code_in(self.path)
        except InputError as error:
            self._show(HTTPStatus.BAD_REQUEST, f"<p>{escape(str(error))}")
            return
        try:
            self._show(HTTPStatus.OK, "<h1>GitHub has created the App</h1><p>Go back to the terminal.")
        finally:
            self.server.codes.put(code)

    def _show(self, status: HTTPStatus, body: str) -> None:
        self.send_response(status)
        content = (TOP + body).encode()
        for name, value in (HEADERS | {"Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


def _summary(registration: Registration) -> str:
    choices = registration.choices
    permissions = "".join(f"<li>{name}: {level}" for name, level in least_permissions().items())
    return (
        f"<h1>Create {escape(choices.name)}</h1>"
        f"<p>It will be a private GitHub App of {escape(choices.organization or 'your personal account')}, which sends "
        f"its events to {escape(registration.webhook_url)}. Where you install it, it has these permissions:"
        f"<ul>{permissions}</ul>"
    )
