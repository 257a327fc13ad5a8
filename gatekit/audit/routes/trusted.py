"""What rests on a role's word, and so cannot be audited. None of it is a finding."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.audit.routes.records import Trusted
from gatekit.audit.routes.state import AuditTarget
from gatekit.model.problems import listed


def trusted(target: AuditTarget) -> list[Trusted]:
    return [*_attestations(target)]


def _attestations(target: AuditTarget) -> Iterator[Trusted]:
    workflow = target.workflow
    for kind in (
        kind for kind in workflow.documents.values() if kind.attested_by and workflow.tools["attest"].built_in
    ):
        message = f"The checks believe what {listed(sorted(kind.attested_by), 'or')} says that a {kind.name} says."
        if deciders := sorted(workflow.case.decided_by):
            message += f" {listed(deciders, 'or')} can also overrule what was read."
        roles = sorted(kind.attested_by | workflow.case.decided_by)
        yield Trusted(
            kind="attestation", tool="attest", subject=kind.name, roles=roles, message=message, source=target.source
        )
