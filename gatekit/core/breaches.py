"""Breaches of rules: in the use of a tool, in accepting documents, and of a workflow's own rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gatekit.core.call import Call
from gatekit.core.events import Change
from gatekit.core.reviews import evidence_scope, review_cited
from gatekit.core.sight import shown_documents
from gatekit.evidence.explain import standing_of, tables_lacking_a_row
from gatekit.evidence.facts import reading_of
from gatekit.model.expressions import Scope
from gatekit.model.people import is_same_person
from gatekit.model.problems import listed, quote, suggest
from gatekit.model.tables import APPROVED_MARK, Record
from gatekit.model.tools import Tool


@dataclass(frozen=True)
class Breach:
    rule: str
    subject: str
    message: str
    blocked_by: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    soft: bool = False


def wrong_role(call: Call, subject: str, deed: str, roles: frozenset[str]) -> Breach:
    who = f"Only {listed(sorted(roles), 'or')} may." if roles else "No role may."
    return Breach("role", subject, f"The role {call.actor.role} may not {deed}. {who}")


def tool_breach(call: Call, tool: Tool) -> Breach | None:
    """A built-in tool is judged by its changes alone, which gives the more exact message."""
    role = call.actor.role
    if role not in call.workflow.roles:
        return Breach("role", tool.name, f"There is no role {quote(role)}. {suggest(role, call.workflow.roles)}")
    if not tool.built_in and role not in tool.roles:
        return wrong_role(call, tool.name, f"use {tool.name}", tool.roles)
    return None


def link_breaches(tool: Tool, before: Record, case: Record, links: Sequence[str]) -> Iterator[Breach]:
    """A link says what a case waits for, so once it is approved no tool may change one in passing."""
    changed = [link for link in links if before.get(link) != case.get(link)]
    if changed and APPROVED_MARK in before and tool.name != "amend_case":
        message = f"{case['id']} has been approved, so only amend_case may change its {listed(changed)}."
        yield Breach("role", case["id"], message)


def acceptance_breaches(call: Call, row: Record) -> Iterator[Breach]:
    """For a condition that the call clears, other than by waiver."""
    documents = [call.row("documents", document_id) for document_id in row["evidence"]]
    if "rejected" in row and (overruled := _overruling(call, row, documents)):
        yield overruled
    review = review_cited(call.before, row, row["evidence"])
    named = shown_documents(call.draft, row["evidence"])
    if review and review.reasons:
        cited = f"on {listed(named) or 'what it cites'}" if documents else "without a document"
        message = f"{row['id']} cannot be {row['status']} {cited}: {', '.join(review.reasons)}."
        evidence = call.workflow.condition_of(row).evidence
        for each in review.documents:
            if evidence and each.document["id"] in named and (standing := standing_of(evidence, each)):
                message += f" {each.document['id']} {standing}."
            if evidence and each.document["id"] in named and evidence.own_tables:
                kind, scope = row.get("like") or row["kind"], evidence_scope(call.before, row)
                if tables := sorted({*tables_lacking_a_row(call.workflow, evidence, kind, each, scope)}):
                    message += f" For {each.document['id']}, a check found no matching row in {listed(tables)}."
        yield Breach("evidence", row["id"], message, reasons=tuple(review.reasons))
    if call.workflow.condition_of(row).four_eyes:
        own = [document["id"] for document in documents if is_same_person(document["added_by"], call.actor.id)]
        if own:
            which = listed([each for each in own if each in named]) or "what it cites"
            message = f"{call.actor.id} filed {which}, so somebody else must accept it for {row['id']}."
            yield Breach("four_eyes", row["id"], message)


def _overruling(call: Call, row: Record, documents: Sequence[Record]) -> Breach | None:
    workflow, role = call.workflow, call.actor.role
    if role in workflow.case.decided_by:
        return None
    cited = {reading_of(workflow, document).fingerprint for document in documents}
    for rejection in row["rejected"]:
        rejected = call.row("documents", rejection["document"])
        if rejection["role"] != role and reading_of(workflow, rejected).fingerprint in cited:
            which = listed(shown_documents(call.draft, [rejected["id"]])) or "a document"
            deed = f"accept {which}, or a copy of it, after {rejection['role']} referred it back"
            return wrong_role(call, row["id"], deed, workflow.case.decided_by | {rejection["role"]})
    return None


def own_rule_breaches(call: Call, tool: Tool, changes: list[Change]) -> Iterator[Breach]:
    before = call.before
    for rule in call.workflow.rules:
        if rule.tool == tool.name and rule.that.run(call.scope(before, tool.params)) is not True:
            yield Breach(rule.name, tool.name, rule.says, soft=rule.soft)
        for change in changes:
            if change["table"] == rule.table:
                row = change["after"]
                case_id = str(row["id"] if rule.table == "cases" else row.get("case_id"))
                # A case that this call opens has no earlier self.
                case = before.get("cases", case_id) or call.draft.get("cases", case_id)
                if rule.that.run(Scope(before, before.now, case, row=row, actor=call.actor, condition=row)) is not True:
                    yield Breach(rule.name, change["id"], rule.says, soft=rule.soft)
