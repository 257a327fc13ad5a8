"""Keys come from the environment, and are kept out of everything that is stored or shown."""

from __future__ import annotations

import os
import re
from urllib.parse import parse_qsl, urlsplit

from gatekit.model.problems import Fault

_SECRET_NAME = re.compile(r"(^|[_-])(api_?key|key|token|secret|password)$", re.IGNORECASE)
# Anything shorter is a placeholder such as EMPTY, and hiding it would garble ordinary words.
_SHORTEST_KEY = 8


def read_key(name: str) -> str | None:
    key = os.environ.get(name, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise Fault(f"{name} holds a character that no key has", "Set it again.")
    return key or None


def is_named_like_a_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def redact(text: str, *names: str) -> str:
    """Hides the values of these variables, or of every one that is named like a secret."""
    keys = {os.environ.get(name, "").strip(): name for name in names or filter(is_named_like_a_secret, os.environ)}
    for key in sorted(keys, key=len, reverse=True):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, f"[{keys[key]}]")
    return text


def check_url(url: str, key_name: str) -> None:
    """Refuses a URL that is unfit to store.

    A run stores its URLs, so one may hold no key. No message quotes it, in case it does.
    """
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        (parts.hostname or "").encode("idna")
    except ValueError:
        usable = False
    if not usable or not (url.isascii() and url.isprintable()) or " " in url:
        raise Fault("the URL cannot be read", "Write it like http://127.0.0.1:8000/v1.")
    if "@" in parts.netloc or any(is_named_like_a_secret(name) for name, _ in parse_qsl(parts.query)):
        raise Fault("the URL holds a password or key, which would be stored with the run", f"Put it in {key_name}.")
