"""A stand-in for the internet: a resolver that knows only its own names, which lead to servers on loopback.

One loopback address counts as public, and another stays private. Its servers speak HTTPS, with a certificate that is
trusted only during the test.
"""

import select
import socket
import ssl
import subprocess
import threading
from ipaddress import ip_address
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from mergeops.remote import hosts

PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2"
DOMAIN = "example.test"


class Internet:
    def __init__(self, context):
        self.addresses = {}
        """By name. A list gives one answer for each lookup, and then repeats its last."""
        self.lookups = []
        self._context, self._real_lookup = context, socket.getaddrinfo

    def place(self, server, name, address=PUBLIC):
        """Moves a fake that has not started yet to `https://NAME.example.test:PORT`."""
        listener = server._server
        listener.socket.close()
        listener.socket = self._context.wrap_socket(socket.create_server((address, 0)), server_side=True)
        self.addresses[f"{name}.{DOMAIN}"] = [address]
        server.host = f"{name}.{DOMAIN}:{listener.socket.getsockname()[1]}"
        server.url = f"https://{server.host}"
        return server

    def look_up(self, name, *arguments, **options):
        if name in (PUBLIC, PRIVATE):
            return self._real_lookup(name, *arguments, **options)
        self.lookups.append(name)
        if not (answers := self.addresses.get(name)):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return self._real_lookup(answers.pop(0) if len(answers) > 1 else answers[0], *arguments, **options)


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificate")
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", folder / "key"]
    names = ["-subj", f"/CN={DOMAIN}", "-addext", f"subjectAltName=DNS:*.{DOMAIN}"]
    subprocess.run(["openssl", "req", "-x509", *key, *names, "-out", folder / "crt"], check=True, capture_output=True)
    return folder / "crt", folder / "key"


@pytest.fixture
def internet(certificate, monkeypatch):
    """Fetching is on, with its default settings."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate)
    fake = Internet(context)
    monkeypatch.setattr(socket, "getaddrinfo", fake.look_up)
    monkeypatch.setattr(hosts, "is_public", lambda address: address == ip_address(PUBLIC))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
    monkeypatch.delenv("MERGEOPS_FETCH")
    for name in ("https_proxy", "http_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return fake


class Proxy(ThreadingTCPServer):
    """Makes tunnels, and records where to."""

    daemon_threads = True

    def __init__(self):
        super().__init__((PUBLIC, 0), _Tunnel)
        self.url, self.destinations = f"http://{PUBLIC}:{self.server_address[1]}", []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self.shutdown()
        self.server_close()


class _Tunnel(StreamRequestHandler):
    def handle(self):
        name, _, port = self.rfile.readline().decode().split()[1].partition(":")
        while self.rfile.readline().strip():
            pass
        self.server.destinations.append(name)
        with socket.create_connection((name, int(port))) as far:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other_end = {far: self.connection, self.connection: far}
            while data := (ready := select.select(list(other_end), [], [])[0][0]).recv(65536):
                other_end[ready].sendall(data)
