"""What rests on a role's word, and so cannot be audited. None of it is a finding."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.audit.routes.codes import TRUSTED
from gatekit.audit.routes.records import Trusted
from gatekit.audit.routes.state import AuditTarget
from gatekit.core.import_rules import importers
from gatekit.model.problems import listed


def trusted(target: AuditTarget) -> list[Trusted]:
    found = [*_attestations(target), *_imports(target), *_sights(target)]
    assert all(each["kind"] in TRUSTED for each in found)
    return found


def _attestations(target: AuditTarget) -> Iterator[Trusted]:
    workflow = target.workflow
    for kind in (
        kind for kind in workflow.documents.values() if kind.attested_by and workflow.tools["attest"].built_in
    ):
        message = f"The checks believe whatever {listed(sorted(kind.attested_by), 'or')} attests of any {kind.name}."
        if deciders := sorted(workflow.case.decided_by):
            message += f" {listed(deciders, 'or')} can also overrule what was read."
        roles = sorted(kind.attested_by | workflow.case.decided_by)
        yield Trusted(
            kind="attestation", tool="attest", subject=kind.name, roles=roles, message=message, source=target.source
        )


def _imports(target: AuditTarget) -> Iterator[Trusted]:
    """Only live cases can be imported, so a scenario has no such route."""
    case = target.workflow.case
    if target.scenario is None and (roles := sorted(importers(target.workflow))):
        message = f"The gate believes the statuses and dates that {listed(roles, 'or')} imports."
        message += " No document, second person or rule on a tool is asked for."
        if case.imported_by:
            message += f" {listed(sorted(case.imported_by), 'or')} can import what only other roles could decide."
        yield Trusted(kind="import", tool="import", subject="case", roles=roles, message=message, source=target.source)


def _sights(target: AuditTarget) -> Iterator[Trusted]:
    for role, sees in target.workflow.sees.items():
        message = (
            f"{role} sees only cases for which {sees.that}. Any case could be one, so it is audited as seeing all."
        )
        yield Trusted(kind="sight", tool="", subject="sees", roles=[role], message=message, source=target.source)
