"""What a workflow implies about the dates of its documents, without `usually`."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator, Mapping
from datetime import date

from gatekit.model.workflow import Evidence, Relation, Workflow
from gatekit.synthesis.relations import goal_for


def date_fact(evidence: Evidence) -> str | None:
    """The fact that says when a document was made: the one that dates it, or from which it lasts a given time."""
    lasts = evidence.valid_until if evidence.valid_until and isinstance(evidence.valid_until.tree, ast.BinOp) else None
    that = evidence.dated_by or lasts
    read = that.fields_of("doc") if that else ()
    dates = [name for name in read if evidence.document.fields[name].is_date]
    return dates[0] if len(dates) == 1 else None


def quotes_the_case(evidence: Evidence) -> bool:
    """Whether a check reads the case's id. If so, the document cannot be older than the case."""
    return any(("case", "id") in check.that.reads for check in evidence.checks)


def not_before(workflow: Workflow, opened: date | None, completed: Mapping[str, date]) -> Iterator[Relation]:
    """A document is no older than its case, or than the completion of an action that its condition comes `after`."""
    for kind, (evidence, name) in _dated(workflow).items():
        days = [completed[each] for each in _before(workflow, kind) if each in completed]
        if days := days or ([opened] if opened and quotes_the_case(evidence) else []):
            yield _relation(workflow, kind, f"doc.{name} >= '{max(days)}'")


@functools.lru_cache(maxsize=64)
def in_order(workflow: Workflow) -> tuple[Relation, ...]:
    """A condition's documents are no older than those of the conditions that it comes `after`.

    Where a check compares the two, it has the say.
    """
    dated = _dated(workflow)
    return tuple(
        _relation(workflow, kind, f"doc.{name} >= evidence.{earlier}.{dated[earlier][1]}")
        for kind, (evidence, name) in dated.items()
        for earlier in _before(workflow, kind)
        if earlier in dated and earlier.isidentifier()
        if not any(earlier in each.that.relies_on and ("doc", name) in each.that.reads for each in evidence.checks)
    )


def _before(workflow: Workflow, kind: str) -> Iterator[str]:
    waiting = [kind]
    for later in waiting:
        for earlier in workflow.requirements[later].kinds():
            if earlier not in waiting:
                waiting.append(earlier)
                yield earlier


def _dated(workflow: Workflow) -> dict[str, tuple[Evidence, str]]:
    return {
        kind: (each.evidence, name)
        for kind, each in workflow.conditions.items()
        if each.evidence and (name := date_fact(each.evidence))
    }


def _relation(workflow: Workflow, kind: str, text: str) -> Relation:
    return Relation(kind, goal_for(workflow, kind, text).that)
