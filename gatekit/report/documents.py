"""What people have done to documents, in words that the board, the terminal and the report share."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gatekit.core.draft import Draft
from gatekit.core.reviews import readings_relied_on, relies_on_hidden
from gatekit.evidence.facts import Reading
from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow

_FACT = re.compile(r"(?<![.\w])(?:doc|evidence\.(\w+))\.(\w+)")
_LONGEST_VALUE = 200


def awaits_reading(document: Record) -> bool:
    return "unread" in document and "attested" not in document and "withdrawn" not in document


def attesters(view: Draft, condition: Record, reading: Reading, term: str) -> list[str]:
    """Who attested the facts that a term of a check reads, in its own document or in another condition's."""
    actors, kinds = [], view.workflow.conditions
    for kind, field in _FACT.findall(term):
        is_shown = kind in kinds and not relies_on_hidden(view, condition, [kind])
        readings = [reading] if not kind else readings_relied_on(view, condition, kind) if is_shown else []
        actors += [each.attested[field] for each in readings if field in each.attested]
    return [*dict.fromkeys(actors)]


def document_changes(workflow: Workflow | None, before: Record, after: Record, *, notes: bool = True) -> Iterator[str]:
    """With a workflow, kinds and facts are as an officer knows them. Without, they are as they are stored."""
    if before["case_id"] != after["case_id"]:
        yield f"moved from {before['case_id'] or 'the inbox'} to {after['case_id'] or 'the inbox'}"
    if (attested := after.get("attested")) and attested != before.get("attested"):
        kind = workflow.documents.get(attested["kind"]) if workflow else None
        replaced = f", in place of what {before['attested']['by']} attested" if "attested" in before else ""
        yield f"attested by {attested['by']} as {kind.titles[0] if kind else attested['kind']}{replaced}"
        for name, value in attested["facts"].items():
            declared = kind.fields.get(name) if kind else None
            shown = f"{name.replace('_', ' ')}: {declared.show(value)}" if declared else f"{name}: {value}"
            yield shown[:_LONGEST_VALUE] + "..." * (len(shown) > _LONGEST_VALUE)
        yield from [f"note: {attested['note']}"] if notes and attested.get("note") else ()
    if "withdrawn" in after and "withdrawn" not in before:
        yield f"withdrawn by {after['withdrawn']['by']}" + f": {after['withdrawn']['note']}" * notes
