"""What a document's page shows, and what it offers. The engine judges each form when it is sent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gatekit.core import sight, views
from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope
from gatekit.evidence.checks import superseding
from gatekit.evidence.facts import Reading, as_filed, reading_of
from gatekit.live.reader import Reader
from gatekit.model.expressions import Actor
from gatekit.model.tables import Record
from gatekit.model.values import Type
from gatekit.model.workflow import DocumentKind, Workflow
from gatekit.report.documents import awaits_reading
from gatekit.report.units import FEW, by_kind, titled
from gatekit.serve.board.checks import CheckedDocument, check_document, facts_in, is_about_another_unit
from gatekit.serve.board.places import marks_in


@dataclass(frozen=True)
class Entry:
    """One fact in the form for attesting."""

    name: str
    declared: Type
    value: Any
    is_proposed: bool
    as_read: str | None
    """What digital text gives, which an entry would contradict."""


def may(workflow: Workflow, name: str, role: str) -> bool:
    """False if a tool of the workflow's own has taken the built-in one's name."""
    tool = workflow.tools.get(name)
    return bool(tool and tool.built_in and role in tool.roles)


def document_page(reader: Reader, document_id: str, case_id: str | None, actor: Actor) -> dict[str, Any]:
    """A document, with what each of a case's conditions that asks for its kind makes of it."""
    row, workflow = reader.document(document_id), reader.workflow
    reading, case_id, verdicts, unread = reading_of(workflow, row), case_id or row["case_id"], [], []
    ended_as = None
    if case_id:
        with reader.at_case(case_id) as (view, case):
            ended_as = case["status"] if case["status"] in workflow.case.lifecycle.ended else None
            verdicts = [] if "withdrawn" in row else list(_verdicts(view, case_id, row, reading))
            others = (each for each in case["documents"] if each["id"] != row["id"])
            unread = [] if ended_as else [each for each in others if "unread" in each]
    decides, stands = actor.role in workflow.case.decided_by, "withdrawn" not in row
    entries, why_not = attestable(reader, row, actor)
    return {
        "row": row,
        "document_id": row["id"],
        "reading": reading,
        "facts": facts_in(reading),
        "proposed": facts_in(reading.proposed) if reading.proposed and awaits_reading(row) else [],
        "marks_made": marks_in(reading, (check for _, checked, _ in verdicts for check in checked.failures)),
        "case_id": case_id,
        "ended_as": ended_as,
        "verdicts": verdicts,
        "other_unread": unread,
        "entries": entries,
        "why_not": why_not,
        "can_move": may(workflow, "move_document", actor.role) and (decides or not row["case_id"]),
        "can_withdraw": stands and may(workflow, "withdraw_document", actor.role) and decides,
    }


def _verdicts(
    view: Draft, case_id: str, row: Record, reading: Reading
) -> Iterator[tuple[str, CheckedDocument, Sequence[Record]]]:
    asking = []
    for condition in view.case_file(case_id).conditions.values():
        evidence = view.workflow.condition_of(condition).evidence
        if evidence and evidence.document is reading.kind and not is_about_another_unit(view, condition, reading):
            asking.append(views.condition(view, condition) | {"row": condition})
    # A document that names no unit is shown against the first few.
    for each in (each for group in by_kind(asking) for each in group[:FEW]):
        checked = check_document(view, each["row"], row)
        later = _superseding(view, each["row"], row) if "superseded_evidence" in checked.reasons else []
        yield titled(view.workflow, [each]), checked, later


def _superseding(view: Draft, condition: Record, row: Record) -> Sequence[Record]:
    """Only those that the viewer may see."""
    evidence = view.workflow.condition_of(condition).evidence
    ids = superseding(view.workflow, evidence, row, evidence_scope(view, condition)) if evidence else []
    return [later for each in ids if (later := sight.shown(view, "documents", each))][:FEW]


def attestable(reader: Reader, row: Record, actor: Actor) -> tuple[list[tuple[DocumentKind, list[Entry]]], str]:
    """The kinds that this person may attest a document as, with the facts that are theirs to give. If none, why."""
    workflow, offered, refusals = reader.workflow, [], {}
    if "withdrawn" in row or not workflow.has_built_in("attest"):
        return [], ""
    for kind in workflow.documents.values():
        entries = list(_entries(workflow, row, kind))
        # The engine is asked about giving nothing new, and about denying all that was read.
        denied = {each.name: None for each in entries if each.as_read is not None}
        supplying, contradicting = (reader.bars_to_attesting(row, actor, kind.name, each) for each in ({}, denied))
        theirs = [each for each in entries if not (contradicting if each.name in denied else supplying)]
        if theirs or not (entries or supplying):
            offered.append((kind, theirs))
        elif supplying and kind.attested_by:
            refusals[kind.name] = supplying[0].message
    reading = reading_of(workflow, row)
    if offered or (reading.kind and None not in reading.facts.values()):
        return offered, ""
    likely = reading.kind or (reading.proposed.kind if reading.proposed else None)
    why = refusals.get(likely.name) if likely else next(iter(refusals.values()), None)
    return [], why or ("The workflow lets nobody attest it." if awaits_reading(row) else "")


def _entries(workflow: Workflow, row: Record, kind: DocumentKind) -> Iterator[Entry]:
    filed, earlier = as_filed(workflow, row), row.get("attested")
    read = filed.facts if filed.kind is kind else {}
    attested = earlier["facts"] if earlier and earlier["kind"] == kind.name else {}
    # Somebody has been through the proposals already, so one that they left out must not come back by itself.
    proposed = filed.proposed.facts if filed.proposed and filed.proposed.kind is kind and not attested else {}
    for name, declared in kind.fields.items():
        as_read = None if read.get(name) is None else declared.show(read[name])
        value = attested.get(name, proposed.get(name))
        yield Entry(name, declared, value, proposed.get(name) is not None, as_read)
