"""The audit of a log in the terminal: the answer first, then the findings, then what was left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path

from rich.console import Console
from rich.table import Table

from gatekit.audit.logs.findings import LogAudit, LogFinding, Occurrence, OverdueClock
from gatekit.model.problems import counted
from gatekit.model.units import row_key
from gatekit.report.terminal.console import indented, table, text

_MOST_FINDINGS = 40
_MOST_UNMAPPED = 30
_MOST_BLOCKERS = 5
_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))


def print_log_audit(out: Console, audit: LogAudit, exported_to: Path | None = None) -> None:
    out.print(text(headline(audit), "bold red" if audit.findings else "bold green"))
    out.print(f"The log has {counted(audit.events, 'event')} in {counted(audit.cases, 'case')}.")
    for line in _summary(audit.findings):
        out.print(text(line))
    if audit.overdue is not None and not audit.starts and not audit.overdue:
        out.print("None ran past its due date.")
    if audit.overdue:
        out.print(text(f"{counted(len(audit.overdue), 'clock')} ran past the due date.", "bold yellow"))
    if audit.findings:
        out.print()
        out.print(_findings(audit.findings[:_MOST_FINDINGS]))
    if len(audit.findings) > _MOST_FINDINGS:
        out.print(f"\n{len(audit.findings) - _MOST_FINDINGS:,} more. --csv FILE and --json have them all.")
    if audit.overdue:
        out.print()
        out.print(_overdue(audit.overdue[:_MOST_FINDINGS]))
        if len(audit.overdue) > _MOST_FINDINGS:
            out.print(f"\n{len(audit.overdue) - _MOST_FINDINGS:,} more. --json has them all.")
    if audit.unmapped:
        out.print(
            text(f"\nUnmapped activities, not audited ({counted(sum(audit.unmapped.values()), 'event')})", "bold")
        )
        out.print(indented(_unmapped(audit.unmapped)))
    out.print(text("\n" + "\n".join(audit.notes), "dim"))
    if exported_to:
        out.print(text(f"\nWrote {counted(len(audit.findings), 'finding')} to {exported_to}."))


def headline(audit: LogAudit) -> str:
    if not audit.starts:
        return f"The log has no start of work{'' if audit.overdue is None else ', so only its clocks were audited'}."
    if not audit.findings:
        return f"No work started under a closed gate, in {counted(audit.starts, 'start')}."
    cases = counted(len({finding.case for finding in audit.findings}), "case")
    return f"{len(audit.findings):,} of {counted(audit.starts, 'start')} came under a closed gate, in {cases}."


def _summary(findings: Sequence[LogFinding]) -> Iterator[str]:
    if not findings:
        return
    definite = sum(finding.definite for finding in findings)
    why = "" if definite == len(findings) else " (the times do not show which came first)"
    yield f"{definite:,} definite, {len(findings) - definite:,} uncertain{why}."
    late = [finding.late_by for finding in findings if finding.late_by is not None]
    longest = f" (by up to {_length(max(late))})" if any(late) else ""
    yield f"{len(late):,} cleared late{longest}, {len(findings) - len(late):,} never."
    blockers = Counter(kind for finding in findings for kind in finding.kinds)
    commonest = ", ".join(f"{kind} ({times:,})" for kind, times in blockers.most_common(_MOST_BLOCKERS))
    yield f"Blocked by {commonest}{' and others' if len(blockers) > _MOST_BLOCKERS else ''}."


def _findings(findings: Sequence[LogFinding]) -> Table:
    grid = table("Case", "Action", "Started", "Blocked by", "Cleared", "Certainty", "Row")
    grid.columns[-1].justify = "right"
    for finding in findings:
        grid.add_row(
            text(_one_line(finding.case)),
            text(_one_line(row_key(finding.action, finding.unit))),
            text(_when(finding.start)),
            text(_one_line(_blockers(finding))),
            text(_cleared(finding), "" if finding.opener else "red"),
            text("definite") if finding.definite else text("uncertain", "yellow"),
            text(finding.start.row),
        )
    return grid


def _one_line(words: str) -> str:
    return words.replace("\n", "\\n")


def _blockers(finding: LogFinding) -> str:
    """A site can have hundreds of units in the way."""
    shown = finding.blocked_by[: max(_MOST_BLOCKERS, len(finding.kinds))]
    more = len(finding.blocked_by) - len(shown)
    return ", ".join(shown) + f" and {more:,} more" * bool(more)


def _overdue(clocks: Sequence[OverdueClock]) -> Table:
    grid = table("Overdue clock", "Of", "Started", "Due", "Stopped", "Certainty")
    for clock in clocks:
        state, started, due, stopped, _ = clock.reading
        grid.add_row(
            text(clock.clock),
            text(_one_line(clock.subject)),
            text(str(started)),
            text(str(due)),
            text(str(stopped)) if stopped else text(f"still {state}", "red"),
            text("definite") if clock.definite else text("uncertain", "yellow"),
        )
    return grid


def _unmapped(counts: dict[str, int]) -> Table:
    grid = table("", "")
    grid.columns[0].justify = "right"
    for activity, times in list(counts.items())[:_MOST_UNMAPPED]:
        grid.add_row(f"{times:,}", text(activity))
    if len(counts) > _MOST_UNMAPPED:
        grid.add_row("", f"and {len(counts) - _MOST_UNMAPPED:,} more, which --json lists")
    return grid


def _when(start: Occurrence) -> str:
    return start.at.date().isoformat() if start.by_day else start.at.isoformat(" ", "minutes")


def _cleared(finding: LogFinding) -> str:
    if finding.late_by is None:
        return "never"
    if not finding.late_by:
        return "the same day" if finding.by_day else "at the same time"
    return f"{_length(finding.late_by)} late"


def _length(span: timedelta) -> str:
    seconds = span.total_seconds()
    return next((counted(round(seconds / size), unit) for unit, size in _UNITS if seconds >= size), f"{seconds:g} s")
