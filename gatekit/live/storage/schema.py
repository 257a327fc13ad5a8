"""What a database holds. docs/reference/database.md describes it for those who read one with SQL.

The journal is the record. Rows, times, look-ups, counters and marks follow from it, and `verify` checks that they do.
"""

from __future__ import annotations

import importlib

from gatekit.live.storage.database import Damaged, Database
from gatekit.model.problems import LoadError

VERSION = 1
# By name, since importing the top package would count as importing every layer that it exports.
RELEASE: str = importlib.import_module("gatekit").__version__

LISTED = "tbl NOT IN ('conditions', 'actions')"
"""The rows that are indexed by table. The others are reached through their case, so opening one writes less."""

_STATEMENTS = (
    "CREATE TABLE gatekit_meta (name {text} PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE gatekit_workflows (digest {text} PRIMARY KEY, filename TEXT NOT NULL, source TEXT NOT NULL)",
    "CREATE TABLE gatekit_events (seq {seq} PRIMARY KEY, event TEXT NOT NULL, hash TEXT NOT NULL)",
    "CREATE TABLE gatekit_marks (mark {text} NOT NULL, seq BIGINT NOT NULL, PRIMARY KEY (mark, seq)) {compact}",
    # Rows lie in the order in which they were made, so a change to one case seldom touches a second page.
    "CREATE TABLE gatekit_rows (n {serial}, tbl {text} NOT NULL, id {text} NOT NULL, case_id {text},"
    " body TEXT NOT NULL, UNIQUE (id, tbl))",
    "CREATE INDEX gatekit_rows_by_case ON gatekit_rows (case_id, tbl)",
    f"CREATE INDEX gatekit_rows_by_table ON gatekit_rows (tbl, n) WHERE {LISTED}",
    "CREATE TABLE gatekit_lookups (entry {text} NOT NULL, id {text} NOT NULL, PRIMARY KEY (entry, id)) {compact}",
    "CREATE TABLE gatekit_counters (tbl {text} PRIMARY KEY, taken BIGINT NOT NULL) {compact}",
    "CREATE TABLE gatekit_originals (sha256 {text} PRIMARY KEY, data {bytes} NOT NULL)",
    "CREATE TABLE gatekit_tokens (id {text} PRIMARY KEY, hash {text} NOT NULL UNIQUE, actor TEXT NOT NULL,"
    " role TEXT NOT NULL, created TEXT NOT NULL, revoked TEXT)",
)
# The first release has no use for these, and leaves them alone. So they are an index, and no new version.
_TIMES = (
    "ALTER TABLE gatekit_rows ADD COLUMN floor {text}",
    "ALTER TABLE gatekit_rows ADD COLUMN due {text}",
    "CREATE INDEX gatekit_rows_by_due ON gatekit_rows (due) WHERE due IS NOT NULL",
)
# Nor has it any for these, which are made when a destination is first named. `live/notices/outbox.py` explains them.
_OUTBOX = (
    "CREATE TABLE gatekit_destinations (name {text} PRIMARY KEY, seq BIGINT NOT NULL)",
    "CREATE TABLE gatekit_notices (id {text} PRIMARY KEY, destination {text} NOT NULL, case_id {text} NOT NULL,"
    " seq BIGINT NOT NULL, place BIGINT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, addressee TEXT NOT NULL,"
    " attempts BIGINT NOT NULL DEFAULT 0, error TEXT, next_try BIGINT, lease TEXT, given_up BIGINT,"
    " payload TEXT NOT NULL)",
    "CREATE INDEX gatekit_notices_in_order ON gatekit_notices (destination, case_id, seq, place)"
    " WHERE given_up IS NULL",
    "CREATE UNIQUE INDEX gatekit_notices_first ON gatekit_notices (destination, case_id) WHERE next_try IS NOT NULL",
    "CREATE INDEX gatekit_notices_due ON gatekit_notices (destination, next_try, seq) WHERE next_try IS NOT NULL",
)
TABLES = frozenset(statement.split()[2] for statement in _STATEMENTS if statement.startswith("CREATE TABLE"))


def exists(database: Database) -> bool:
    """False for an empty database. Raises `LoadError` for somebody else's."""
    tables = database.tables()
    if tables and not tables & TABLES:
        raise LoadError.of(database.name, "this database is not gatekit's", "Give another, or a new name.")
    return bool(tables)


def create(database: Database) -> None:
    # SQLite keeps a table in the order of its key only if that is spelt INTEGER.
    seq = "INTEGER" if database.types["compact"] else "BIGINT"
    for statement in _STATEMENTS:
        database.run(statement.format(seq=seq, **database.types))
    write_meta(database, "schema_version", str(VERSION))
    _add_times(database)
    _add_expiry(database)


def complete(database: Database) -> None:
    """Adds what a database of an earlier release lacks."""
    if "times" not in read_meta(database):
        _add_times(database)
    if not has_expiry(database):
        _add_expiry(database)


def _add_times(database: Database) -> None:
    for statement in _TIMES:
        database.run(statement.format(**database.types))
    write_meta(database, "times", "in gatekit_rows")


def has_expiry(database: Database) -> bool:
    return "expiry" in read_meta(database)


def _add_expiry(database: Database) -> None:
    """The first release leaves the column alone, and cannot find a token that has one: see `live/tokens.py`."""
    database.run("ALTER TABLE gatekit_tokens ADD COLUMN expires TEXT")
    write_meta(database, "expiry", "in gatekit_tokens")


def has_outbox(database: Database) -> bool:
    return "gatekit_notices" in database.tables()


def add_outbox(database: Database) -> None:
    for statement in () if has_outbox(database) else _OUTBOX:
        database.run(statement.format(**database.types))


def read_meta(database: Database) -> dict[str, str]:
    """Raises `LoadError` if a later release made the database."""
    meta = dict(database.all("SELECT name, value FROM gatekit_meta WHERE substr(name, 1, 9) <> 'holidays '"))
    version = str(meta.get("schema_version"))
    if version.isdecimal() and int(version) > VERSION:
        cause = f"the database has schema version {version}, which is newer than the {VERSION} that this gatekit knows"
        raise LoadError.of(database.name, cause, "Upgrade gatekit. The database was not touched.")
    if version != str(VERSION) or "workflow" not in meta:
        raise Damaged(database.name, "the table gatekit_meta has lost the schema's version or the workflow")
    return meta


def write_meta(database: Database, name: str, value: str) -> None:
    upsert = "INSERT INTO gatekit_meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
    database.run(upsert, (name, value))
