"""Who sees what. Every call and every look by a role that `sees` lists asks this, and nothing else decides it.

A row that is hidden is treated as one that does not exist. The gate and the rules still judge the whole world.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from gatekit.core.rows import Items, Row
from gatekit.model.expressions import Actor, Scope
from gatekit.model.tables import Record

if TYPE_CHECKING:
    from gatekit.core.draft import Draft


class Sight:
    """Of one caller, in the world as a call found it. So no call can hide its own result from its caller."""

    def __init__(self, view: Draft, actor: Actor) -> None:
        self.actor = actor
        self._view = view
        self._cases: dict[str, bool] = {}

    def shows_case(self, case_id: str) -> bool:
        """Unknown shows nothing. A case that is not yet there is one that the caller is opening."""
        if case_id not in self._cases:
            view, case = self._view, self._view.get("cases", case_id)
            that = view.workflow.sees[self.actor.role].that
            self._cases[case_id] = not case or that.run(Scope(view, view.now, case, actor=self.actor)) is True
        return self._cases[case_id]

    def shows_document(self, document_id: str) -> bool:
        """By where it is now, whichever case it was on when it was cited."""
        row = self._view.get("documents", document_id)
        return row is None or self.shows("documents", row)

    def shows(self, table: str, row: Record) -> bool:
        """A row of the workflow's own that names no case, such as a tariff, is everybody's."""
        declared = self._view.workflow.tables[table]
        if declared.case_column and row[declared.case_column]:
            return self.shows_case(row[declared.case_column])
        if table == "documents":
            return bool(row["added_by"] == self.actor.id)
        named = [row[name] for name, type_ in declared.fields.items() if type_.name == "case" and row.get(name)]
        return not named or any(map(self.shows_case, named))

    def cases(self) -> list[str]:
        """The ids of all that it shows, in no order."""
        view, finders = self._view, self._view.workflow.sees[self.actor.role].finders
        if finders is None:
            found = list(view.cases_after(None))
        else:
            found = [row for index, type_ in finders for row in view.find(index, (type_.key(self.actor.id),))]
        return [case_id for case_id in dict.fromkeys(row["id"] for row in found) if self.shows_case(case_id)]


class LetterSight(Sight):
    """Of whoever gets a letter about a case. All that is known of them is that they may see that case."""

    def __init__(self, view: Draft, case_id: str) -> None:
        super().__init__(view, Actor("", ""))
        self._case_id = case_id

    def shows_case(self, case_id: str) -> bool:
        return case_id == self._case_id

    def shows(self, table: str, row: Record) -> bool:
        """A letter has its rows as they once stood, but a document goes by where it is now."""
        now = self._view.get(table, row["id"]) if table == "documents" else None
        return super().shows(table, now or row)

    def cases(self) -> list[str]:
        return [self._case_id]


def restrict(view: Draft, actor: Actor | None) -> Sight | None:
    """Gives a view the sight of an actor, if theirs is limited."""
    view.sight = Sight(view, actor) if actor and actor.role in view.workflow.sees else None
    return view.sight


def is_shown(view: Draft, table: str, row: Record) -> bool:
    return view.sight is None or view.sight.shows(table, row)


def shown(view: Draft, table: str, row_id: str) -> Row | None:
    """As `view.get`, for an id that a caller gave."""
    row = view.get(table, row_id)
    return row if row is None or view.sight is None or view.sight.shows(table, row) else None


def shown_documents(view: Draft, ids: Iterable[str]) -> list[str]:
    """Those of some cited ids that an answer may name or follow."""
    return [each for each in ids if view.sight is None or view.sight.shows_document(each)]


def as_seen(view: Draft, table: str, row: Record) -> Record:
    """A row that is shown, less the hidden documents that it cites."""
    if view.sight is None or table != "conditions":
        return row
    seen = {**row, "evidence": Items(shown_documents(view, row["evidence"]))}
    if rejected := [each for each in seen.pop("rejected", ()) if view.sight.shows_document(each["document"])]:
        seen["rejected"] = Items(rejected)
    for hidden in (each for each in row["evidence"] if each not in seen["evidence"]):
        if (row["note"] or "").startswith(f"{hidden} was "):  # The engine's own, when it is moved or withdrawn.
            seen["note"] = f"A document{row['note'].removeprefix(hidden)}"
    return seen
