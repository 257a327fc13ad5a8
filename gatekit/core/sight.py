"""Who sees what. Every call and every look by a role that `sees` lists asks this, and nothing else decides it.

A row that is hidden is treated as one that does not exist. The gate and the rules still judge the whole world.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from gatekit.core.rows import Row
from gatekit.model.expressions import Actor, Scope
from gatekit.model.tables import Record

if TYPE_CHECKING:
    from gatekit.core.draft import Draft


class Sight:
    """Of one caller, in the world as a call found it. So no call can hide its own result from its caller."""

    def __init__(self, view: Draft, actor: Actor) -> None:
        self.actor = actor
        self._view, self._rule = view, view.workflow.sees[actor.role]
        self._cases: dict[str, bool] = {}

    def shows_case(self, case_id: str) -> bool:
        """Unknown shows nothing. A case that is not yet there is one that the caller is opening."""
        if case_id not in self._cases:
            view, case = self._view, self._view.get("cases", case_id)
            self._cases[case_id] = (
                not case or self._rule.that.run(Scope(view, view.now, case, actor=self.actor)) is True
            )
        return self._cases[case_id]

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
        view, finders = self._view, self._rule.finders
        if finders is None:
            found = list(view.cases_after(None))
        else:
            found = [row for index, type_ in finders for row in view.find(index, (type_.key(self.actor.id),))]
        return [case_id for case_id in dict.fromkeys(row["id"] for row in found) if self.shows_case(case_id)]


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
