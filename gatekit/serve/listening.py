"""The socket on which a server listens."""

import socket

from gatekit.model.problems import LoadError


def listen(host: str, port: int, command: str = "gatekit serve", options: str = "--host or --port") -> socket.socket:
    if not host.strip():
        raise LoadError.of("--host", "the address is blank", "Give one, such as 127.0.0.1.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        advice = f"Choose another {options}. Port 0 takes any free one."
        raise LoadError.of(command, f"cannot listen on {host}:{port}: {cause}", advice) from None
    # asyncio sets this only on sockets that it made. Without it, each reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
