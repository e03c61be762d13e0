"""Ports on loopback for programs that take seconds to start, while other tests open servers of their own."""

import socket


def reserve_port():
    """Leaves it in TIME_WAIT: for a minute Linux gives it only to a server that names it, with SO_REUSEADDR."""
    with socket.create_server(("127.0.0.1", 0)) as listening, socket.create_connection(listening.getsockname()):
        listening.accept()[0].close()
        return listening.getsockname()[1]
