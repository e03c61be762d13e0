"""Runs a command in a container, and keeps nothing of what it prints."""

import json
import ssl
import time
from collections.abc import Sequence
from contextlib import closing
from typing import Any
from urllib.parse import urlencode

from mergeops.core.errors import MergeopsError
from mergeops.kube.api import WRITE_SECONDS, Credentials

PROTOCOL = "v4.channel.k8s.io"
STATUS_CHANNEL = b"\x03"


def exit_code_of(credentials: Credentials, pod_path: str, container: str, command: Sequence[str], seconds: int) -> int:
    """The `kubernetes` package's own client buffers all output, and waits for its handshake with no limit."""
    import websocket

    # The server insists on a stream. With both, nothing that the command writes can block it.
    query = urlencode({"container": container, "command": command, "stdout": "true", "stderr": "true"}, doseq=True)
    try:
        with closing(_connected(credentials, f"{pod_path}/exec?{query}")) as socket:
            return _exit_code(_status(socket, time.monotonic() + seconds))
    except websocket.WebSocketBadStatusException as error:
        raise MergeopsError(f"The command was not started: the server answered {error.status_code}.") from None
    except (websocket.WebSocketTimeoutException, TimeoutError):
        raise MergeopsError(f"The command did not end within {seconds} s, and may still be running.") from None
    except (websocket.WebSocketException, OSError) as error:
        raise MergeopsError(f"The connection failed ({type(error).__name__}). The command may have run.") from None


def _connected(credentials: Credentials, path: str) -> Any:
    import websocket
    from kubernetes.stream.ws_client import websocket_proxycare

    configuration = credentials.configuration
    url = configuration.host.replace("http", "ws", 1) + path
    tls = {
        "cert_reqs": ssl.CERT_REQUIRED if configuration.verify_ssl else ssl.CERT_NONE,
        "ca_certs": configuration.ssl_ca_cert,
        "certfile": configuration.cert_file,
        "keyfile": configuration.key_file,
        "server_hostname": configuration.tls_server_name,
    }
    proxy: Any = websocket_proxycare  # It has no types.
    return websocket.create_connection(
        url,
        timeout=WRITE_SECONDS,
        header=credentials.login_headers(),
        subprotocols=[PROTOCOL],
        sslopt={key: value for key, value in tls.items() if value is not None},
        redirect_limit=0,
        **proxy({}, configuration, url, None),
    )


def _status(socket: Any, deadline: float) -> dict[str, Any]:
    while (left := deadline - time.monotonic()) > 0:
        socket.settimeout(left)
        # With control frames, the server's pings cannot keep this waiting past the deadline.
        _, data = socket.recv_data(control_frame=True)
        if not socket.connected:
            raise ConnectionAbortedError
        if data.startswith(STATUS_CHANNEL + b"{"):
            return dict(json.loads(data[1:]))
    raise TimeoutError


def _exit_code(status: dict[str, Any]) -> int:
    if status.get("status") == "Success":
        return 0
    for cause in status.get("details", {}).get("causes", ()):
        if cause.get("reason") == "ExitCode":
            return int(cause["message"])
    raise MergeopsError(f"The container's runtime could not run the command: {status.get('message')}")
