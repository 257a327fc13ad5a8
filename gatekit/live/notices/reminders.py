"""Journals that evidence is expiring, or that a clock is overdue. The caseload's index knows which are still to do."""

from __future__ import annotations

from itertools import groupby

from gatekit.live.notices.due import tick_event
from gatekit.live.notices.turns import Turn
from gatekit.live.reader import Reader
from gatekit.live.storage.store import Store

_AT_ONCE = 200


def journal_reminders(store: Store, reader: Reader, turn: Turn) -> int:
    """Gives their number. They change no row, and set no floor."""
    count = 0
    while turn.wait():
        with store.reading:
            seen = store.journal.head[0]
        if not (reminders := reader.caseload.reminders_due(_AT_ONCE)):
            break
        before, now = count, reader.now
        with store.writing, turn:
            for case_id, its_own in groupby(reminders, lambda reminder: reminder[1]["case_id"]):
                if store.journal.page_of_case(case_id, seen, 1):
                    continue  # The index may not know of this: an extension, say, or another server's reminder.
                for tool, args in its_own:
                    store.append(tick_event(store, tool, args, now) | {"cases": [case_id]})
                    count += 1
                if turn.is_over:
                    break
        if count == before:
            break
    return count
