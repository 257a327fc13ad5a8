"""Questions about the whole caseload. Each first brings the index up to date, so its answer is true now."""

from __future__ import annotations

import base64
import binascii
import contextlib
import copy
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from gatekit.live.caseload.lists import ADDED, APPROVAL, LINKED, VIEWS, named, oldest_first, work_of
from gatekit.live.caseload.reminders import Reminder
from gatekit.live.caseload.search import loose_key, references_in, searchable, words_of
from gatekit.live.caseload.tables import TEXT_TABLE, IndexTables
from gatekit.live.caseload.updating import Updater
from gatekit.live.caseload.work import Item, Kind
from gatekit.live.storage.database import Database, ReadOnly
from gatekit.live.storage.store import Store
from gatekit.model.problems import Fault, quote
from gatekit.model.tables import Record
from gatekit.model.text import text_key
from gatekit.model.workflow import Workflow

FEW = 1_000
"""A filter that keeps no more cases than this leads the query. Otherwise the list is walked until a page is full."""
_MOST_WORDS = 8
_MOST_ALIKE = 20
_TRIGRAM = 3


@dataclass(frozen=True)
class Filters:
    """A case must meet them all."""

    view: str = "all"
    """One of `VIEWS`, which also gives the order."""
    status: str | None = None
    waits_for: str | None = None
    """A kind of condition or action, or `APPROVAL`, `ADDED` or `LINKED`."""
    owner: str | None = None
    asked: str | None = None
    """A role that has a question to answer."""
    search: str = ""
    """As a phrase, or as separate words if that finds nothing. A case whose id it is comes first."""
    at_risk: bool = False
    overdue: bool = False
    expiring: int | None = None
    due: int | None = None
    """Like `expiring`, a number of days."""


class Counts(NamedTuple):
    """Of cases, under each value that the filter of that name can take. A value with none is left out."""

    views: dict[str, int]
    statuses: dict[str, int]
    waits_for: dict[str, int]
    owners: dict[str, int]
    asked: dict[str, int]


class Figures(NamedTuple):
    waits: dict[str, dict[int, int]]
    """For all that cases wait for: how many have waited for each number of days."""
    deadlines: dict[str, dict[str, int]]
    """For each clock, how many are `met`, `missed`, `running` and `overdue`. One that ran twice counts as it now is."""
    referrals: dict[tuple[str | None, str | None], int]
    """How often each kind of condition has ever been referred back for each reason, commonest first."""
    held_up: dict[str, int]
    """Of the cases in `waits`, those in which no approval or earlier work has to come first."""


class _Test(NamedTuple):
    """One filter in SQL: the cases that meet it, and whether the case of the entry `e` does.

    `holds` is no EXISTS, which PostgreSQL would turn into a join that starts from every case.
    """

    cases: str
    holds: str
    values: Sequence[object]


class Caseload:
    """Threads may share one. It uses the store's connection, so do not call it inside `Reader.at_case`.

    An unknown filter or cursor raises `Fault`.
    """

    def __init__(self, store: Store, now: Callable[[], datetime]) -> None:
        self._store, self._now = store, now
        self._tables = IndexTables(store.database.for_index())
        self._whole, self._only = self, ""
        """`_only` is empty, or the positions of all the rows that may be seen, as SQL."""
        self.on_long_update: Callable[[], None] = lambda: None
        """Called when a question has to wait for many cases to be indexed."""

    def close(self) -> None:
        self._tables.close()

    def only(self, positions: Iterable[int]) -> Caseload:
        """The same, as if it had no cases or inbox documents but these."""
        narrowed = copy.copy(self)
        narrowed._only = _numbers([0, *positions])
        return narrowed

    def update(self) -> None:
        try:
            Updater(self._store, self._tables, self._now()).run(self.on_long_update)
        except ReadOnly:
            self._tables.close()
            self._tables = IndexTables.temporary()
            Updater(self._store, self._tables, self._now()).run(self.on_long_update)

    @contextlib.contextmanager
    def _index(self) -> Iterator[Database]:
        self._whole.update()
        with self._whole._tables.reading as index:
            yield index

    @property
    def _workflow(self) -> Workflow:
        return self._store.world.workflow

    def _today(self) -> date:
        now = self._now()  # This is also what first reads the workflow.
        return self._workflow.calendar.day_of(now)

    def worklist(
        self, role: str, *, owner: str | None = None, kind: str | None = None, after: str = "", limit: int = 50
    ) -> tuple[list[Item], str | None]:
        """What a role can act on, most urgent first, and the `after` of the next page or None at the end."""
        if kind is not None and kind not in list(Kind):
            raise Fault.unknown("kind of item", kind, [each.value for each in Kind])
        rank, seen = (_unindexed("rank"), f"AND n IN {self._only}") if self._only else ("rank", "")
        query = (
            f"SELECT rank, detail FROM gatekit_index_lists WHERE list = ? AND {rank} > ? {seen} ORDER BY {rank} LIMIT ?"
        )
        with self._index() as index:
            names = [named(*self._work_of(role, owner), each) for each in Kind if kind in (None, each)]
            found = sorted(row for name in names for row in index.all(query, (name, _rank(after), limit + 1)))
        items = [Item(Kind(first), *rest) for first, *rest in (json.loads(detail) for _, detail in found[:limit])]
        return items, _cursor(found[limit - 1][0]) if len(found) > limit else None

    def work_counts(self, role: str, owner: str | None = None) -> dict[Kind, int]:
        """The length of `worklist` for each kind that has any."""
        with self._index() as index:
            totals = {kind: total for (kind,), total in self._totals(index, *self._work_of(role, owner))}
        return {kind: totals[kind] for kind in Kind if kind in totals}

    def _totals(self, index: Database, *group: object) -> list[tuple[list[Any], int]]:
        """For each count whose name starts with these parts: the other parts, and the total."""
        start, totals = f"{named(*group)[:-1]},", Counter[str]()
        if self._only:
            for (counts,) in index.all(f"SELECT counts FROM gatekit_index_rows WHERE n IN {self._only}"):
                totals.update({name: total for name, total in json.loads(counts).items() if name.startswith(start)})
        else:
            query = "SELECT name, total FROM gatekit_index_counts WHERE name > ? AND name < ?"
            totals.update(dict(index.all(query, (start, f"{start[:-1]}-"))))
        return [(json.loads(name)[len(group) :], total) for name, total in sorted(totals.items())]

    def _work_of(self, role: str, owner: str | None) -> tuple[object, ...]:
        if role not in self._workflow.roles:
            raise Fault.unknown("role", role, self._workflow.roles)
        return work_of(role, owner)

    def find(self, filters: Filters, *, after: str = "", limit: int = 50) -> tuple[list[str], str | None]:
        """The ids of a page of cases, and the `after` of the next page or None at the end."""
        with self._index() as index:
            found = self._find(index, filters, _rank(after), limit)
        return [case_id for _, case_id in found[:limit]], _cursor(found[limit - 1][0]) if len(found) > limit else None

    def find_oldest(self, filters: Filters, *, after: int, limit: int) -> tuple[list[str], int | None]:
        """As `find`, for a view in the order of age. Its cursor is a row's position."""
        with self._index() as index:
            found = self._find(index, filters, oldest_first(after), limit, lead="")
        return [case_id for _, case_id in found[:limit]], int(found[limit - 1][0]) if len(found) > limit else None

    def _find(
        self, index: Database, filters: Filters, after: str, limit: int, lead: str = "!"
    ) -> list[tuple[str, str]]:
        """The rank and id of each case, and more than `limit` of them if there is another page.

        `lead` goes before the rank of a case that is found by its id, to sort it first.
        """
        if filters.view not in VIEWS:
            raise Fault.unknown("view", filters.view, VIEWS)
        view, tests = named("view", filters.view), list(self._tests(filters))
        if not filters.search.strip():
            return _page(index, view, tests, after, limit + 1)
        if not (phrase := searchable(filters.search)):
            return []
        its_id = _on_list(named("id", loose_key(phrase)))
        exact = [(lead + rank, case_id) for rank, case_id in _page(index, view, [its_id, *tests], "", _MOST_ALIKE)]
        text = _holding([f" {phrase} " if exact else phrase])  # Whoever gives CONN-7 does not want CONN-71.
        if not exact and len(words := words_of(filters.search)) > 1 and not _page(index, view, [text, *tests], "", 1):
            text = _holding(words[:_MOST_WORDS])
        others = _page(index, view, [text, *tests], after, limit + 1 + len(exact))
        first = {case_id for _, case_id in exact}
        return sorted(
            [*(each for each in exact if each[0] > after), *(each for each in others if each[1] not in first)]
        )

    def _tests(self, filters: Filters) -> Iterator[_Test]:
        workflow = self._workflow
        if self._only:
            yield _Test(f"SELECT n FROM gatekit_index_rows WHERE n IN {self._only}", f"e.n IN {self._only}", [])
        if filters.status is not None:
            yield _on_list(named("status", workflow.tables["cases"].fields["status"].read(filters.status)))
        if filters.waits_for is not None:
            if filters.waits_for not in (*workflow.requirements, APPROVAL, ADDED, LINKED):
                raise Fault.unknown("condition or action", filters.waits_for, workflow.requirements)
            yield _on_list(named("waits", filters.waits_for))
        if filters.owner is not None:
            yield _on_list(named("owner", text_key(filters.owner)))
        if filters.asked is not None:
            yield _on_list(named("asked", workflow.tables["questions"].fields["to"].read(filters.asked)))
        if filters.at_risk:
            yield _on_list(named("view", "at_risk"))
        if filters.overdue:
            yield _on_list(named("view", "overdue"))
        for name, days in (("expires", filters.expiring), ("deadline", filters.due)):
            if days is not None:
                last = self._today() + timedelta(min(days, (date.max - self._today()).days))
                yield _on_list(named("next", name), f"{last}~")

    def reminders_due(self, limit: int) -> list[Reminder]:
        """Those that are not yet in the journal, a case's together."""
        query = "SELECT detail FROM gatekit_index_lists WHERE list = ? ORDER BY rank LIMIT ?"
        with self._index() as index:
            return [tuple(json.loads(detail)) for (detail,) in index.all(query, (named("reminders"), limit))]

    def counts(self) -> Counts:
        with self._index() as index:
            groups = ("view", "status", "waits", "owner", "asked")
            return Counts(*({value: total for (value,), total in self._totals(index, group)} for group in groups))

    def figures(self) -> Figures:
        figures, today = Figures({}, {}, {}, {}), self._today()
        with self._index() as index:
            for (kind, day), total in self._totals(index, "waited"):
                waits, days = figures.waits.setdefault(kind, {}), max(0, (today - date.fromisoformat(day)).days)
                waits[days] = waits.get(days, 0) + total
            for (clock, outcome), total in self._totals(index, "deadline"):
                figures.deadlines.setdefault(clock, {})[outcome] = total
            for (kind, reason), total in sorted(self._totals(index, "referred"), key=lambda each: -each[1]):
                figures.referrals[kind, reason] = total
            figures.held_up.update((kind, total) for (kind,), total in self._totals(index, "held up"))
        return figures

    def cases_named_in(self, documents: Sequence[Record]) -> list[list[str]]:
        """For each row of `documents`, the cases whose id or reference field is in it. Those in its facts lead."""
        query = (
            "SELECT e.list, r.id FROM gatekit_index_lists e CROSS JOIN gatekit_index_rows r"
            f" WHERE r.n = e.n {self._only and f'AND e.n IN {self._only}'} AND e.list IN ({{}}) ORDER BY e.list, e.rank"
        )
        named_in = []
        with self._index() as index:
            for document in documents:
                places = {named("reference", key): i for i, key in enumerate(references_in(self._workflow, document))}
                found = sorted(index.among(query, [], [*places]), key=lambda each: places[each[0]])
                named_in.append([*dict.fromkeys(case_id for _, case_id in found)])
        return named_in


def _on_list(name: str, before: str | None = None) -> _Test:
    """`before` limits the rank."""
    where, values = ("list = ?", [name]) if before is None else ("list = ? AND {} < ?", [name, before])
    holds = f"(SELECT 1 FROM gatekit_index_lists WHERE {where.format(_unindexed('rank'))} AND n = e.n LIMIT 1) = 1"
    return _Test(f"SELECT n FROM gatekit_index_lists WHERE {where.format('rank')}", holds, values)


def _unindexed(column: str) -> str:
    """The same value, in a form for which no database chooses an index."""
    return f"({column} || '')"


def _holding(phrases: Sequence[str]) -> _Test:
    """An index of trigrams knows nothing of a phrase that is shorter than one."""
    scanned = f"{_unindexed('words')} LIKE ?"
    indexed = " AND ".join("words LIKE ?" if len(each) >= _TRIGRAM else scanned for each in phrases)
    holds = f"(SELECT 1 FROM {TEXT_TABLE} WHERE {' AND '.join([scanned] * len(phrases))} AND rowid = e.n) = 1"
    return _Test(f"SELECT rowid FROM {TEXT_TABLE} WHERE {indexed}", holds, [f"%{each}%" for each in phrases])


def _page(index: Database, name: str, tests: Sequence[_Test], after: str, limit: int) -> list[tuple[str, str]]:
    """The rank and id of a list's first cases that pass every test."""
    rank, where = "e.rank", []
    for test in tests:
        if len(few := index.all(f"{test.cases} LIMIT {FEW + 1}", test.values)) <= FEW:
            if not few:
                return []
            rank, where = _unindexed(rank), [f"e.n IN {_numbers(n for (n,) in few)}"]
            tests = [each for each in tests if each is not test]
            break
    where += ("e.list = ?", f"{rank} > ?", *(test.holds for test in tests))
    page = f"SELECT e.rank, e.n FROM gatekit_index_lists e WHERE {' AND '.join(where)} ORDER BY {rank} LIMIT ?"
    query = f"SELECT p.rank, (SELECT id FROM gatekit_index_rows r WHERE r.n = p.n) FROM ({page}) p"
    return sorted(index.all(query, [name, after, *(value for test in tests for value in test.values), limit]))


def _numbers(positions: Iterable[int]) -> str:
    return f"({','.join(str(int(each)) for each in positions)})"


def _cursor(rank: str) -> str:
    return base64.urlsafe_b64encode(rank.encode()).decode().rstrip("=")


def _rank(cursor: str) -> str:
    with contextlib.suppress(binascii.Error, ValueError):
        rank = base64.urlsafe_b64decode(cursor + "==").decode()
        if rank.isprintable() and _cursor(rank) == cursor and rank[:1] in "!0123456789":
            return rank
    raise Fault(f"{quote(cursor)} is not a place in this list", "Give the `next` of the page before.")
