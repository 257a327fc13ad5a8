"""`state`: the rows that each table ends with."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.core.rows import Row
from gatekit.grading.records import Score
from gatekit.grading.replay import Replay, score
from gatekit.model.problems import counted
from gatekit.model.scenario import StateEntry


def matched_rows(replay: Replay, entry: StateEntry) -> list[Row]:
    rows = replay.end.scan(entry.table) if entry.key is None else filter(None, [replay.end.get(entry.table, entry.key)])
    return [row for row in rows if entry.where.matches(row) and entry.fields.matches(row)]


def holds(entry: StateEntry, rows: list[Row]) -> bool:
    return entry.count.matches({"count": len(rows)})


def grade_state(replay: Replay) -> Iterator[Score]:
    entries = replay.scenario.expect.state
    for table in dict.fromkeys(entry.table for entry in entries):
        results = [(entry, matched_rows(replay, entry)) for entry in entries if entry.table == table]
        entry, rows = next((result for result in results if not holds(*result)), results[0])
        passed, turn = holds(entry, rows), None
        tests = [entry.key and f"id is {entry.key}", str(entry.where), str(entry.fields)]
        where = f" where {' and '.join(filter(None, tests))}" if any(tests) else ""
        why = f"{table} ended with {counted(len(rows), 'row') if rows else 'no row'}{where}"
        if rows and not passed:
            how, turn = replay.last_changed(table, rows[-1]["id"])
            why += f", {'written ' if turn else ''}{how}"
        wanted = " and ".join(str(test).removeprefix("is ") for _, test in entry.count.tests)
        but = "" if passed else f", but should have {'none' if wanted == '0' else wanted}"
        yield score("state", table, passed, f"{wanted}{where}", len(rows), f"{why}{but}.", turn)
