"""Plans what people do to a filed document, and says who may: attesting, moving and withdrawing it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gatekit.core.breaches import Breach, wrong_role
from gatekit.core.call import Call
from gatekit.core.dependants import conditions_citing, documents_by_series
from gatekit.core.draft import Draft
from gatekit.core.reviews import review_cited
from gatekit.core.rows import Row, freeze
from gatekit.evidence.facts import as_filed, reading_of
from gatekit.evidence.finder.values import denies_signing, is_about_signing, is_no_signature
from gatekit.evidence.series import SeriesRead
from gatekit.model.lifecycles import OPEN, SATISFIED
from gatekit.model.matching import is_present
from gatekit.model.people import is_same_person
from gatekit.model.problems import Fault, listed
from gatekit.model.tables import DOCUMENTS_BY_PLACE, FILED_MARK, Record
from gatekit.model.values import read_fields
from gatekit.model.workflow import DocumentKind, Workflow


def next_place(draft: Draft) -> Record:
    """The mark of a document that is filed now. One that is given an id takes no number, so those are counted."""
    numbered = draft.numbered("documents")
    return {FILED_MARK: freeze([numbered, draft.count(DOCUMENTS_BY_PLACE, (numbered,))])}


def attest(call: Call, document: Row, kind_name: str, given: Record, note: str | None) -> None:
    if (kind := call.workflow.documents.get(kind_name)) is None:
        raise Fault.unknown("kind of document", kind_name, call.workflow.documents)
    _need_standing(document)
    optional = {name: replace(declared, optional=True) for name, declared in kind.fields.items()}
    facts = {
        name: _fact(kind, name, value) for name, value in read_fields(optional, given, "fact", whole=False).items()
    }
    attested = {"by": call.actor.id, "role": call.actor.role, "kind": kind.name, "facts": facts, "note": note}
    after = call.update("documents", document, {"attested": freeze(attested)})
    contradicted = _contradicted(call.workflow, after)
    if contradicted and kind.attested_by and call.actor.role in call.workflow.case.decided_by and not is_present(note):
        raise Fault(f"contradicting what was read of {listed(contradicted)} needs a note", "Say why it was misread.")


def _fact(kind: DocumentKind, name: str, value: Any) -> Any:
    """A blank, or words such as "not signed", are no more a fact from a person than from the page."""
    if not is_present(value):
        return None
    return None if isinstance(value, str) and _signs(kind, name) and is_no_signature(value) else value


def _signs(kind: DocumentKind, name: str) -> bool:
    return name in kind.fields and is_about_signing(name, kind.fields[name], kind.labels[name])


def _contradicted(workflow: Workflow, document: Record) -> list[str]:
    """What the program read from digital text, and the attestation says otherwise."""
    read, attested = as_filed(workflow, document), document["attested"]
    if read.kind is None:
        return []
    if read.kind.name != attested["kind"]:
        return ["its kind"]
    keys = {name: read.kind.fields[name].key for name in attested["facts"] if read.facts[name] is not None}
    unsigned = [
        name
        for name, _, written in read.mentions
        if read.facts.get(name) is None
        and attested["facts"].get(name) is not None
        and _signs(read.kind, name)
        and denies_signing(written)
    ]
    differing = [name for name, key in keys.items() if key(read.facts[name]) != key(attested["facts"][name])]
    return [*dict.fromkeys([*differing, *unsigned])]


def move(call: Call, document: Row, case_id: str) -> None:
    if document["case_id"] == case_id:
        raise Fault(f"{document['id']} is already on {case_id}", "Give another case.")
    call.update("documents", document, {"case_id": case_id})
    where = "another case" if call.workflow.sees else case_id  # Whoever reads the note may not see that one.
    _reopen(call, document, f"{document['id']} was moved to {where}.", sparing=case_id)


def withdraw(call: Call, document: Row, note: str) -> None:
    _need_standing(document)
    call.update("documents", document, {"withdrawn": Row(by=call.actor.id, note=note)})
    _reopen(call, document, f"{document['id']} was withdrawn.", sparing=None)


def _need_standing(document: Record) -> None:
    if "withdrawn" in document:
        raise Fault(f"{document['id']} has been withdrawn", "File it again if it is wanted after all.")


def _reopen(call: Call, document: Record, note: str, *, sparing: str | None) -> None:
    for row in _resting_on(call.draft, document):
        if row["case_id"] != sparing:
            call.decide_condition(row, OPEN.text, row["evidence"], None, note)


def _resting_on(view: Draft, document: Record) -> list[Row]:
    return [row for row in conditions_citing(view.workflow, view, document["id"]) if row["status"] == SATISFIED]


def document_breaches(call: Call, tool: str, before: Record, after: Record) -> Iterator[Breach]:
    """For a change to a document that was already filed."""
    deciders, row_id = call.workflow.case.decided_by, after["id"]
    if tool == "attest":
        yield from _attesting_breaches(call, before, after)
    elif call.actor.role in deciders:
        return
    elif tool == "withdraw_document":
        yield wrong_role(call, row_id, f"withdraw {row_id}", deciders)
    elif before["case_id"] is not None:
        yield wrong_role(call, row_id, f"move {row_id} from {before['case_id']}", deciders)
    elif _bears_on_another_case(call, before, after["case_id"]):
        yield wrong_role(call, row_id, f"move {row_id}, which bears on another case", deciders)


def _attesting_breaches(call: Call, before: Record, after: Record) -> Iterator[Breach]:
    workflow, row_id, earlier = call.workflow, after["id"], before.get("attested")
    kind, deciders = workflow.documents[after["attested"]["kind"]], workflow.case.decided_by
    roles, deed = kind.attested_by, f"attest {row_id}"
    if roles and (contradicted := _contradicted(workflow, after)):
        roles, deed = deciders, f"contradict what was read of {listed(contradicted)} in {row_id}"
    elif roles and earlier and earlier["by"] != call.actor.id:
        roles, deed = deciders, f"replace what {earlier['by']} attested of {row_id}"
    elif roles and earlier:
        roles |= deciders
    if call.actor.role not in roles:
        yield wrong_role(call, row_id, deed, roles)
    guarded = any(
        each.four_eyes and each.evidence and each.evidence.document is kind for each in workflow.conditions.values()
    )
    if guarded and is_same_person(after["added_by"], call.actor.id):
        yield Breach("four_eyes", row_id, f"{call.actor.id} filed {row_id}, so somebody else must attest it.")


def _bears_on_another_case(call: Call, document: Record, dest: str) -> bool:
    """Whether another case rests on this inbox document, or has one that it supersedes. Moving it would undo that."""
    workflow, view = call.workflow, call.before
    if any(row["case_id"] != dest for row in _resting_on(view, document)):
        return True
    series = reading_of(workflow, document).series if workflow.dates_evidence else None
    read: dict[tuple[Draft, str], SeriesRead] = defaultdict(SeriesRead)
    for other in view.find(documents_by_series(workflow), (series,)) if series else ():
        for row in view.case_file(other["case_id"]).conditions.values() if other["case_id"] not in (None, dest) else ():
            was, now = (review_cited(each, row, [other["id"]], read[each, row["id"]]) for each in (view, call.draft))
            if was and now and was.reasons != now.reasons:
                return True
    return False
