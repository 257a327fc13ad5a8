"""How much of a workflow's statuses, clocks and timed moves its mapping lets the audit follow."""

from __future__ import annotations

from collections import defaultdict

from gatekit.model.expressions import Expression
from gatekit.model.lifecycles import APPROVED, OPEN, SATISFIED, SUBMITTED
from gatekit.model.workflow import Case, Condition, Workflow

_KNOWN_OF_A_ROW = frozenset({"id", "case_id", "kind", "unit", "status", "since"})


class Plan:
    """The case goes under the kind "", as in a `Part`."""

    def __init__(self, workflow: Workflow) -> None:
        self.workflow = workflow
        self.owners: dict[str, Case | Condition] = {"": workflow.case, **workflow.conditions}
        activities = workflow.spec.log.activities.values()
        self.logged: dict[str, set[str]] = defaultdict(set)
        """The statuses that the activities can give each kind."""
        for activity in activities:
            for name, status in activity.sets.items():
                self.logged["" if name == "case" else name].add(status)
        with_statuses = {*self.logged}
        for activity in activities:
            for kinds, given in ((activity.clears, SATISFIED), (activity.reopens, OPEN)):
                for kind in kinds:
                    self.logged[kind].add(given)

        self.has_approvals = APPROVED in self.logged[""]
        """Without them every case counts as approved, from a day that is not known, so its own clocks cannot run."""
        self.first_status = (SUBMITTED if self.has_approvals else APPROVED).text
        whens = {kind: [m.when for m in each.lifecycle.moves if m.when] for kind, each in self.owners.items()}
        self.whens = {kind: [w for w in found if not self.lacks(kind, w)] for kind, found in whens.items()}
        """The timed moves that are made."""
        self.waited_for = {
            need for kind, each in workflow.conditions.items() if self.whens[kind] for need in each.after.kinds()
        }
        timed = {kind for kind, each in self.owners.items() if each.clocks or self.whens[kind]}
        self.followed = with_statuses | timed | self.waited_for
        """The kinds whose status matters, beyond whether it is met."""

    def lacks(self, kind: str, when: Expression) -> str | None:
        """Why a timed move of this kind cannot be made, if it cannot."""
        if not when.clocks:
            return "it reads no clock"
        if when.lookups or (kind and when.fields_of("row") - _KNOWN_OF_A_ROW):
            return "it reads rows or values that a log does not hold"
        if missing := self.unmapped(when):
            return f"log.columns.fields names no column for {missing[0]!r}"
        if kind and any(self.workflow.conditions[kind].after.links()):
            return "the condition's 'after' waits for a linked case"
        return None

    def unmapped(self, expression: Expression) -> list[str]:
        """The case's fields that it reads and that no column gives."""
        fields = expression.fields_of("case") & self.workflow.case.fields.keys()
        return sorted(fields - self.workflow.spec.log.columns.fields.keys())
