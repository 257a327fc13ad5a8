"""A connection for one send, which ends by a deadline however slowly the other side drips its answer."""

from __future__ import annotations

import contextlib
import functools
import socket
import ssl
import threading
import time
from collections.abc import Iterator

from gatekit.live.notices import limits

_LONGEST_CAUSE = 300


class NotSent(Exception):
    """`unanswered` blames the destination, and not this one notice. `wait` is the seconds that it asked for."""

    def __init__(self, cause: str, *, unanswered: bool = False, wait: int = 0) -> None:
        # Some of it is the receiver's own text.
        super().__init__("".join(c if c.isprintable() else " " for c in cause[:_LONGEST_CAUSE]).strip())
        self.unanswered = unanswered
        self.wait = wait


@functools.cache
def verifying() -> ssl.SSLContext:
    """Checks the certificate and the host's name, against the system's authorities or those in SSL_CERT_FILE."""
    return ssl.create_default_context()


@contextlib.contextmanager
def connected(host: str, port: int, *, tls: bool) -> Iterator[socket.socket]:
    """Raises `NotSent` for whatever goes wrong with the connection, inside the block too."""
    deadline = time.monotonic() + limits.SEND_SECONDS
    try:
        with contextlib.ExitStack() as stack:
            connection = stack.enter_context(_reach(host, port, deadline))
            # TLS takes the socket over, so it is a copy that is shut.
            timer = threading.Timer(deadline - time.monotonic(), _shut, [stack.enter_context(connection.dup())])
            timer.daemon = True
            timer.start()
            stack.callback(timer.join)
            stack.callback(timer.cancel)
            yield stack.enter_context(verifying().wrap_socket(connection, server_hostname=host)) if tls else connection
    except OSError as error:
        raise NotSent(_cause(error, deadline), unanswered=True) from None


def _reach(host: str, port: int, deadline: float) -> socket.socket:
    """The host's addresses share the time, where `socket.create_connection` would give it to each."""
    failure: OSError = TimeoutError()
    addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    for tried, (family, kind, protocol, _, address) in enumerate(addresses):
        connection = None
        try:
            connection = socket.socket(family, kind, protocol)
            connection.settimeout(max(0.001, (deadline - time.monotonic()) / (len(addresses) - tried)))
            connection.connect(address)
            connection.settimeout(limits.SEND_SECONDS)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return connection
        except OSError as error:
            failure = error
            if connection:
                connection.close()
    raise failure


def _shut(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _cause(error: OSError, deadline: float) -> str:
    if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
        return f"no answer in {limits.SEND_SECONDS} seconds"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted: {error.verify_message}"
    return error.strerror or str(error)
