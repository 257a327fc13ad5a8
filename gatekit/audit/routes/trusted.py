"""What rests on a role's word, and so cannot be audited. None of it is a finding."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from gatekit.audit.routes.records import Trusted
from gatekit.audit.routes.state import AuditTarget

# Each gives the entries of one kind.
_SOURCES: tuple[Callable[[AuditTarget], Iterator[Trusted]], ...] = ()


def trusted(target: AuditTarget) -> list[Trusted]:
    return [entry for source in _SOURCES for entry in source(target)]
