"""Checks a workflow's letters."""

from __future__ import annotations

import re

from gatekit.loading.source import Place
from gatekit.model.notices import NoticeKind
from gatekit.model.workflow import Workflow

_STARTS_A_BLOCK = re.compile(r":\s+\|[-+\d]*\s*(#.*)?$")


def check_letters(place: Place, workflow: Workflow) -> None:
    if not workflow.spec.letters:
        return
    from gatekit.model.letters import faults_in, values_of  # Jinja is slow to import.

    source, lines = place.source, place.source.text.split("\n")
    for kind, letter in workflow.spec.letters.items():
        values = values_of(NoticeKind(kind), workflow.case.fields)
        for part, template in (("subject", letter.subject), ("body", letter.body)):
            start = (place / kind / part).line
            # Only a literal block keeps its lines.
            is_block = bool(_STARTS_A_BLOCK.search("".join(lines[start - 1 : start])))
            for fault in faults_in(template, values):
                if fault.name not in source.dropped:
                    source.report(start + fault.line * is_block, fault.cause, fault.suggestion)
