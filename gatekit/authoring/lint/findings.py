"""What lint reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

# In place of a scenario's id, for what is true of them all together.
SUITE = "(suite)"

ERRORS = (
    "setup",
    "nothing_expected",
    "no_reference",
    "step_budget",
    "reference_error",
    "reference_fails",
    "meanwhile_unreached",
    "hidden_id",
    "always_met",
    "impossible_outcome",
    "contradiction",
    "truth_not_in_text",
    "foil_error",
    "trap_refused",
    "foil_mismatch",
    "noop_passes",
    "random_passes",
    "truncated_passes",
    "noisy_passes",
    "extra_reads_fail",
    "task_gives_answer",
    "fact_given_away",
    "fact_unknown",
)
WARNINGS = (
    "true_reason_refused",
    "good_evidence_ignored",
    "hidden_date",
    "checks_unstated",
    "repeat_passes",
    "anything_may_change",
    "other_case_passes",
    "wrong_role_passes",
    "good_document_passes",
    "no_cause_passes",
    "reason_codes_pass",
    "too_many_pass",
    "user_skipped",
    "late_correction_passes",
    "fact_on_file",
    "short_fact",
    "no_twin",
    "lopsided",
    "unexercised_rule",
    "unexercised_check",
    "unexercised_reason",
)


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
        assert remark.check in ERRORS + WARNINGS
        level: Literal["error", "warning"] = "error" if remark.check in ERRORS else "warning"
        return cls(scenario, remark.check, level, remark.message, file, remark.line)
