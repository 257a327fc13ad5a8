"""API tokens. Only a hash is kept, so a copy of the database lets nobody in."""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

from gatekit.core.arguments import as_name
from gatekit.live.storage import schema
from gatekit.live.storage.store import Location, Store
from gatekit.model.dates import Calendar, read_stamp, read_wait
from gatekit.model.limits import ID_CHARACTERS
from gatekit.model.people import is_same_person
from gatekit.model.problems import Fault, quote

PREFIX = "gk_"
_EXPIRING = "expiring "
"""Stands before the hash of a token that expires. A release that knows no expiry then cannot find it, so refuses it."""


class Token(NamedTuple):
    id: str
    """Names it in a list, and to revoke it. It is no part of the secret."""
    actor: str
    role: str
    created: str = ""
    revoked: str | None = None
    expires: str | None = None
    """The first instant at which it is refused."""


class Tokens:
    """The tokens in an existing database. Nothing is cached, so a revocation holds at once on every server."""

    def __init__(self, db: Location, now: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self._store, self._now = Store(db), now
        try:
            with self._store.unchecked as database:
                is_complete = schema.has_expiry(database)
            if not is_complete:
                with self._store.writing_unchecked as database:
                    schema.complete(database)
        finally:
            self._store.close()  # A server only looks, so it need not keep the connection for writing.

    def close(self) -> None:
        self._store.close()

    def add(self, actor: str, role: str, expires: datetime | None = None) -> tuple[Token, str]:
        """The token and its secret, which cannot be shown again."""
        made, ends = _stamp(self._now()), _stamp(expires) if expires else None
        token = Token(secrets.token_hex(6), as_name(actor), as_name(role), made, None, ends)
        secret = f"{PREFIX}{secrets.token_urlsafe(32)}"
        with self._store.writing_unchecked as database:
            insert = f"INSERT INTO gatekit_tokens ({', '.join(Token._fields)}, hash) VALUES (?, ?, ?, ?, ?, ?, ?)"
            database.run(insert, (*token, (_EXPIRING if expires else "") + hashed(secret)))
        return token, secret

    def find(self, secret: str) -> Token | None:
        """None if it is unknown or revoked. It may have expired."""
        digest = hashed(secret)
        return next(iter(self._select("WHERE hash IN (?, ?) AND revoked IS NULL", digest, _EXPIRING + digest)), None)

    def get(self, token_id: str) -> Token | None:
        """Revoked or not."""
        return next(iter(self._select("WHERE id = ?", as_name(token_id))), None)

    def all(self) -> list[Token]:
        return self._select("ORDER BY created, id")

    def has_expired(self, token: Token) -> bool:
        return token.expires is not None and read_stamp(token.expires) <= self._now()

    def revoke(self, token_id: str) -> Token | None:
        """None if there is no such token. Revoking one again changes nothing."""
        self._revoke([as_name(token_id)])
        return self.get(token_id)

    def revoke_actor(self, actor: str) -> list[Token]:
        """Every token of that person, however its name was typed. Gives them all, those revoked earlier included."""
        ids = {token.id for token in self.all() if is_same_person(token.actor, as_name(actor))}
        self._revoke(sorted(ids))
        return [token for token in self.all() if token.id in ids]

    def _revoke(self, ids: list[str]) -> None:
        with self._store.writing_unchecked as database:
            update = "UPDATE gatekit_tokens SET revoked = ? WHERE id = ? AND revoked IS NULL"
            database.run_many(update, [(_stamp(self._now()), each) for each in ids])

    def _select(self, clause: str, *values: str) -> list[Token]:
        with self._store.looking as database:
            found = database.all(f"SELECT {', '.join(Token._fields)} FROM gatekit_tokens {clause}", values)
        return [Token(*row) for row in found]


def check_actor(actor: str) -> None:
    """Raises `Fault`. The journal would show "dana " and "dana" alike."""
    if not actor or actor != actor.strip() or actor != as_name(actor) or len(actor) > ID_CHARACTERS:
        advice = f"A name has 1 to {ID_CHARACTERS} visible characters, and no space at either end."
        raise Fault(f"{quote(actor)} is not a name", advice)


def read_expiry(text: str, calendar: Calendar, now: datetime) -> datetime:
    """From a length of time, a last day, or a day and a time. Raises `Fault`."""
    try:
        ends = calendar.after(now, read_wait(text))
    except Fault:
        try:
            moment = calendar.read_instant(text)
        except Fault as fault:
            advice = "Give a length of time, such as 90d or 12h, or a last day, such as 2027-03-31."
            raise Fault(fault.cause, advice) from None
        ends = moment if ":" in text else calendar.end_of(calendar.day_of(moment))
    if ends <= now:
        raise Fault(f"with {quote(text)}, the token would have expired already", "Give a later time.")
    return ends


def hashed(secret: str) -> str:
    """A secret has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
