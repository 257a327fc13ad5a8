"""Posts a notice as Standard Webhooks specifies."""

from __future__ import annotations

import base64
import contextlib
import hmac
import http.client
import time
from collections.abc import Sequence
from urllib.parse import urlsplit

from gatekit.live.notices.connection import NotSent, connected

_OVERLOADED = (429, 502, 503, 504)


def post(url: str, keys: Sequence[bytes], notice_id: str, payload: str) -> None:
    """Raises `NotSent` unless the answer is 2xx. No redirect is followed, and no proxy is used."""
    parts, body, timestamp = urlsplit(url), payload.encode(), str(int(time.time()))
    signed = f"{notice_id}.{timestamp}.".encode() + body
    headers = {
        "Host": parts.netloc,
        "Content-Type": "application/json",
        "User-Agent": "gatekit",
        "Connection": "close",
        "webhook-id": notice_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(
            f"v1,{base64.b64encode(hmac.digest(k, signed, 'sha256')).decode()}" for k in keys
        ),
    }
    host, tls = parts.hostname or "", parts.scheme == "https"
    port = parts.port or (http.client.HTTPS_PORT if tls else http.client.HTTP_PORT)
    with (
        connected(host, port, tls=tls) as connection,
        contextlib.closing(http.client.HTTPConnection(host, port)) as client,
    ):
        client.sock = connection
        try:
            client.request("POST", (parts.path or "/") + (parts.query and f"?{parts.query}"), body, headers)
            with client.getresponse() as response:
                status, wait = response.status, response.headers.get("Retry-After", "")
        except http.client.HTTPException:
            raise OSError("it gave no answer in HTTP") from None
    if not 200 <= status < 300:
        cause = f"it answered {status}{', and redirects are not followed' * (300 <= status < 400)}"
        seconds = int(wait) if wait.isdecimal() and len(wait) < 10 else 0
        raise NotSent(cause, unanswered=status in _OVERLOADED, wait=seconds)
