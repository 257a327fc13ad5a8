"""What lint reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from gatekit.authoring.lint.codes import ERRORS, WARNINGS

# In place of a scenario's id, for what is true of them all together.
SUITE = "(suite)"


class Remark(NamedTuple):
    """A finding, before it is given its scenario."""

    check: str
    message: str
    line: int | None = None


@dataclass(frozen=True)
class LintFinding:
    scenario: str
    check: str
    level: Literal["error", "warning"]
    message: str
    file: str | None = None
    line: int | None = None

    @classmethod
    def of(cls, scenario: str, file: str | None, remark: Remark) -> LintFinding:
        assert remark.check in ERRORS or remark.check in WARNINGS
        level: Literal["error", "warning"] = "error" if remark.check in ERRORS else "warning"
        return cls(scenario, remark.check, level, remark.message, file, remark.line)
