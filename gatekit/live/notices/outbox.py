"""The notices that are not yet delivered, and how far through the journal each destination has got.

A notice has a `next_try` only while it is the first for its case and destination, which keeps them in order. To send
one, a process leases it, by moving `next_try` on. Times are the database's, so servers' clocks need not agree.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from gatekit.core.world import ALL
from gatekit.live.notices import limits
from gatekit.live.standing import Json
from gatekit.live.storage import schema
from gatekit.live.storage.database import Database
from gatekit.live.storage.store import Store
from gatekit.model.problems import Fault, quote

WAITS = (5, 30, 120, 600, 1_800, 3_600)
"""Seconds before each retry. The last is repeated for as long as it takes."""
_LATEST = WAITS[-1] + limits.LEASE_SECONDS
"""A `next_try` that is further ahead than this was set by a wrong clock."""
_QUEUE = "destination = ? AND case_id = ? AND given_up IS NULL"
_LISTED = (
    "id",
    "destination",
    "case_id",
    "seq",
    "kind",
    "subject",
    "attempts",
    "error",
    "next_try",
    "lease",
    "given_up",
)


class Queued(NamedTuple):
    id: str
    destination: str
    case_id: str
    seq: int
    place: int
    kind: str
    subject: str
    addressee: str
    """As JSON: the name to look up in the address book, or null."""
    payload: str
    """As JSON. It is written once, so a repeat has the same bytes."""


class Lease(NamedTuple):
    notice: Queued
    attempts: int
    token: str


class Outbox:
    """Each method makes its own transaction. `seconds` stands in for the database's clock."""

    def __init__(self, store: Store, seconds: Callable[[], float] | None = None) -> None:
        self._store = store
        self._seconds = seconds

    def _now(self, database: Database) -> int:
        return int(self._seconds()) if self._seconds else database.seconds_now()

    def add_destinations(self, starts: Mapping[str, int | None]) -> list[str]:
        """Gives those that are new. Each starts after the event given for it, or else after the last."""
        with self._store.unchecked as database:
            if starts.keys() <= (positions(database) if schema.has_outbox(database) else {}).keys():
                return []
        with self._store.writing_unchecked as database:
            schema.add_outbox(database)
            known, head = positions(database), self._store.journal.read_head()[0]
            new = [(name, head if seq is None else min(seq, head)) for name, seq in starts.items() if name not in known]
            database.run_many("INSERT INTO gatekit_destinations VALUES (?, ?)", new)
        return [name for name, _ in new]

    def add(self, notices: Iterable[Queued], was: Mapping[str, int], seq: int) -> None:
        """The notices up to event `seq`, for each destination that is still where it `was`."""
        with self._store.writing_unchecked as database:
            now, places = self._now(database), positions(database)
            moving = {name for name, place in was.items() if places[name] == place < seq}
            notices = [each for each in notices if each.destination in moving]
            insert = f"INSERT INTO gatekit_notices ({', '.join(Queued._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
            database.run_many(insert, notices)
            for queue in {(each.destination, each.case_id) for each in notices}:
                _start_next(database, queue, now)
            database.run_many("UPDATE gatekit_destinations SET seq = ? WHERE name = ?", [(seq, n) for n in moving])

    def lease(self, destination: str) -> Lease | None:
        """The notice that has waited longest, if any is due. Nobody else gets it until the lease runs out."""
        with self._store.unchecked as database:
            if not self._first_due(database, destination):
                return None
        with self._store.writing_unchecked as database:
            if not (found := self._first_due(database, destination)):
                return None
            lease = Lease(Queued(*found[0][:-1]), found[0][-1] + 1, secrets.token_hex(8))
            values = (self._now(database) + limits.LEASE_SECONDS, lease.token, lease.attempts, lease.notice.id)
            database.run("UPDATE gatekit_notices SET next_try = ?, lease = ?, attempts = ? WHERE id = ?", values)
        return lease

    def _first_due(self, database: Database, destination: str) -> list[Any]:
        now, select = self._now(database), f"SELECT {', '.join(Queued._fields)}, attempts FROM gatekit_notices"
        query = select + " WHERE destination = ? AND next_try {} ? ORDER BY next_try, seq LIMIT 1"
        return database.all(query.format("<="), (destination, now)) or database.all(
            query.format(">"), (destination, now + _LATEST)
        )

    def delivered(self, lease: Lease) -> None:
        with self._store.writing_unchecked as database:
            database.run("DELETE FROM gatekit_notices WHERE id = ?", (lease.notice.id,))
            _start_next(database, (lease.notice.destination, lease.notice.case_id), self._now(database))

    def failed(self, lease: Lease, error: str, asked_to_wait: int = 0) -> None:
        wait = max(WAITS[min(lease.attempts, len(WAITS)) - 1], min(asked_to_wait, WAITS[-1]))
        with self._store.writing_unchecked as database:
            update = "UPDATE gatekit_notices SET next_try = ?, lease = NULL, error = ? WHERE id = ? AND lease = ?"
            database.run(update, (self._now(database) + wait, error, lease.notice.id, lease.token))

    def count(self) -> int:
        with self._store.unchecked as database:
            query = "SELECT count(*) FROM gatekit_notices WHERE given_up IS NULL"
            return int(database.one(query)) if schema.has_outbox(database) else 0

    def listed(self, *, given_up: bool = False, most: int = ALL) -> list[Json]:
        """Oldest first: those that are still to be sent, or else those that somebody gave up on."""
        query = f"SELECT {', '.join(_LISTED)} FROM gatekit_notices WHERE given_up IS {'NOT ' * given_up}NULL"
        with self._store.unchecked as database:
            query += " ORDER BY seq, place, destination LIMIT ?"
            rows, now = database.all(query, (most,)) if schema.has_outbox(database) else [], self._now(database)
        return [_shown(dict(zip(_LISTED, row, strict=True)), now) for row in rows]

    def retry(self, name: str) -> int:
        """Makes a notice, or all of a destination's, due now. One that was given up comes back only by its own id."""
        with self._store.writing_unchecked as database:
            now, chosen = self._now(database), _named(database, name)
            database.run("UPDATE gatekit_notices SET given_up = NULL WHERE id = ?", (name,))
            for _, *queue in chosen:
                _start_next(database, queue, now)
                waiting = f"{_QUEUE} AND next_try > ? AND lease IS NULL"
                database.run(f"UPDATE gatekit_notices SET next_try = ? WHERE {waiting}", (now, *queue, now))
        return len(chosen)

    def give_up(self, name: str) -> int:
        """On a notice, or on all of a destination's. The later ones for each case then go on."""
        with self._store.writing_unchecked as database:
            now, chosen = self._now(database), _named(database, name)
            update = "UPDATE gatekit_notices SET given_up = ?, next_try = NULL, lease = NULL WHERE id = ?"
            database.run_many(update, [(now, notice_id) for notice_id, *_ in chosen])
            for _, *queue in chosen:
                _start_next(database, queue, now)
        return len(chosen)


def positions(database: Database) -> dict[str, int]:
    """For each destination, the last event whose notices have been queued."""
    return dict(database.all("SELECT name, seq FROM gatekit_destinations"))


def _start_next(database: Database, queue: Sequence[str], now: int) -> None:
    if not database.all(f"SELECT 1 FROM gatekit_notices WHERE {_QUEUE} AND next_try IS NOT NULL LIMIT 1", queue):
        first = f"SELECT id FROM gatekit_notices WHERE {_QUEUE} ORDER BY seq, place LIMIT 1"
        database.run(f"UPDATE gatekit_notices SET next_try = ? WHERE id = ({first})", (now, *queue))


def _named(database: Database, name: str) -> list[tuple[str, str, str]]:
    if name.isprintable() and schema.has_outbox(database):
        query = (
            "SELECT id, destination, case_id FROM gatekit_notices WHERE id = ? OR destination = ? AND given_up IS NULL"
        )
        if (found := database.all(query, (name, name))) or name in positions(database):
            return found
    cause = f"{quote(name)} is neither a destination nor a notice that is undelivered"
    raise Fault(cause, "See them with: gatekit notices")


def _shown(row: Json, now: int) -> Json:
    lease, given_up, next_try = row.pop("lease"), row.pop("given_up"), row["next_try"]
    if given_up is not None:
        state = "given_up"
    elif next_try is None:
        state = "behind"
    else:
        state = "sending" if lease and next_try > now else "failing" if row["error"] else "waiting"
    return row | {"state": state, "next_try": next_try and datetime.fromtimestamp(next_try, UTC).isoformat()}
