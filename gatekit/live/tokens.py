"""API tokens. Only a hash is kept, so a copy of the database lets nobody in."""

from __future__ import annotations

import hashlib
import secrets
from datetime import UTC, datetime
from typing import NamedTuple

from gatekit.core.arguments import as_name
from gatekit.live.storage.store import Location, Store

_SELECT = "SELECT id, actor, role, created, revoked FROM gatekit_tokens"


class Token(NamedTuple):
    id: str
    """Names it in a list, and to revoke it. It is no part of the secret."""
    actor: str
    role: str
    created: str
    revoked: str | None


class Tokens:
    """Of a database that exists. Nothing is cached, so a revocation holds at once on every server."""

    def __init__(self, db: Location) -> None:
        self._store = Store(db)
        self._store.close()  # A server only looks, so it need not keep the connection for writing.

    def close(self) -> None:
        self._store.close()

    def add(self, actor: str, role: str) -> tuple[Token, str]:
        """The token and its secret, which cannot be shown again."""
        token = Token(secrets.token_hex(6), as_name(actor), as_name(role), _now(), None)
        secret = f"gk_{secrets.token_urlsafe(32)}"
        with self._store.writing_unchecked as database:
            insert = "INSERT INTO gatekit_tokens (id, actor, role, created, revoked, hash) VALUES (?, ?, ?, ?, ?, ?)"
            database.run(insert, (*token, _hashed(secret)))
        return token, secret

    def find(self, secret: str) -> Token | None:
        """None if it is unknown or revoked."""
        return next(iter(self._select("WHERE hash = ? AND revoked IS NULL", _hashed(secret))), None)

    def get(self, token_id: str) -> Token | None:
        """Revoked or not."""
        return next(iter(self._select("WHERE id = ?", as_name(token_id))), None)

    def all(self) -> list[Token]:
        return self._select("ORDER BY created, id")

    def revoke(self, token_id: str) -> Token | None:
        """None if there is no such token. Revoking one again changes nothing."""
        with self._store.writing_unchecked as database:
            update = "UPDATE gatekit_tokens SET revoked = ? WHERE id = ? AND revoked IS NULL"
            database.run(update, (_now(), as_name(token_id)))
        return self.get(token_id)

    def _select(self, clause: str, *values: str) -> list[Token]:
        with self._store.looking as database:
            return [Token(*row) for row in database.all(f"{_SELECT} {clause}", values)]


def _hashed(secret: str) -> str:
    """A secret has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
