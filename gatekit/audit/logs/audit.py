"""Audits one log against one workflow."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from gatekit.audit.logs.analysis import coverage
from gatekit.audit.logs.analysis.cases import CaseAuditor
from gatekit.audit.logs.analysis.details import Details
from gatekit.audit.logs.analysis.history import History
from gatekit.audit.logs.analysis.meanings import Meanings
from gatekit.audit.logs.analysis.shortcut import shortcut_for
from gatekit.audit.logs.findings import LogAudit, LogFinding
from gatekit.audit.logs.journal import SEQ, for_own_log, own_log_warnings
from gatekit.audit.logs.readers.formats import LogFile
from gatekit.loading.sheets.remarks import Remarks
from gatekit.loading.sheets.stream import Progress, check_encoding, rereadable
from gatekit.loading.sheets.times import Times
from gatekit.loading.workflow_schema import ColumnsSpec
from gatekit.model.dates import Calendar
from gatekit.model.problems import LoadError, counted, listed, quote
from gatekit.model.workflow import Workflow

T = TypeVar("T")
_CASES_BETWEEN_REPORTS = 4096
_MOST_NAMED = 20


def audit_log(
    workflow: Workflow,
    path: Path,
    *,
    file_order: bool = False,
    dates: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Callable[[str, float], None] = lambda stage, done: None,
) -> LogAudit:
    """Finds the work in a log that started under a closed gate.

    Raises `LoadError` unless every row was read and at least one start was judged, or one clock ran.
    """
    if encoding is not None:
        check_encoding(encoding, "--encoding")
    calendar = replace(workflow.calendar, order=dates or workflow.calendar.order)
    with rereadable(path) as readable:
        file = LogFile(readable, workflow.spec.log.columns, sheet, encoding)
        try:
            return _audit(workflow, file, path, calendar, progress, file_order=file_order)
        except LoadError:
            if not _is_own_log(file):
                raise
        own = for_own_log(workflow)
        file = replace(file, columns=own.spec.log.columns)
        return _audit(own, file, path, calendar, progress, file_order=True, is_own=True)


def _is_own_log(file: LogFile) -> bool:
    """Whether `gatekit export events` wrote it."""
    with suppress(LoadError):
        for batch in replace(file, columns=ColumnsSpec(due=SEQ)).batches(Remarks(file.path)):
            return bool(batch.further[0][0])
    return False


def _audit(
    workflow: Workflow,
    file: LogFile,
    path: Path,
    calendar: Calendar,
    progress: Callable[[str, float], None],
    *,
    file_order: bool,
    is_own: bool = False,
) -> LogAudit:
    meanings, remarks = Meanings(workflow), Remarks(path)
    if replayed := _needs_replay(workflow):
        # Imported only here, as it brings in the engine's core, which a plain audit has no time to load.
        from gatekit.audit.logs.replay.gaps import check_columns
        from gatekit.audit.logs.replay.judge import Replay

        check_columns(workflow)
    times = Times(calendar, partial(_time_column, file, path), remarks)
    details = Details(workflow, times, remarks, is_own=is_own) if replayed else None
    history = History(meanings, times, remarks, details)
    shortcut = None if details else shortcut_for(file.path, history, times)
    for batch in replace(file, shortcut=shortcut).batches(remarks, partial(progress, "Reading")):
        history.add(batch)
    remarks.raise_faults()

    unmapped = coverage.unmapped(workflow, history)
    if not is_own and not any(
        each.starts or (each.sets and workflow.clocks) for each in workflow.spec.log.activities.values()
    ):
        advice = "Under 'log.activities', map the log's name for it, as in 'Crew on site: {starts: install}'."
        cause = "no activity starts an action, so there is nothing to audit"
        raise LoadError.of(workflow.path, cause, " ".join([advice, *_commonest(unmapped)]))
    auditor, judging = CaseAuditor(history, meanings, file_order=file_order), partial(progress, "Judging")
    replay = Replay(workflow, history, details, auditor) if details else None
    starts, found = replay.judge(_reporting(history.cases, judging)) if replay else _judge(history, auditor, judging)
    findings = [found[start] for start in sorted(sorted(found), key=history.written.__getitem__)]
    warnings = [*coverage.warnings(workflow, history, unmapped), *coverage.perhaps_not_imposed(workflow, findings)]
    warnings += replay.warnings() if replay else ()
    events = history.activities.total()
    if is_own:  # Its mapping has no gaps, and need not be used in full.
        notes = [
            "This is gatekit's own log, so it was read in the order of its rows, and log.activities was not needed."
        ]
        warnings = [*own_log_warnings(starts, len(findings), unmapped)]
        return LogAudit(len(history.cases), events, starts, {}, findings, warnings, notes, None)
    if not events:
        raise LoadError.of(path, "the log has no events, so no start was audited", "Export it again.")
    if not starts and not (replay and replay.has_run_a_clock):
        cause = f"no start of work occurs in {counted(events, 'event')}, so nothing was audited"
        raise LoadError.of(path, cause, " ".join([*warnings, *_commonest(unmapped)]))
    notes = [*remarks.notes, *(replay.notes() if replay else ())]
    overdue = replay.overdue() if replay and workflow.clocks else None
    return LogAudit(len(history.cases), events, starts, unmapped, findings, warnings, notes, overdue)


def _needs_replay(workflow: Workflow) -> bool:
    has_statuses = any(activity.sets for activity in workflow.spec.log.activities.values())
    return bool(workflow.per or workflow.links or workflow.clocks or has_statuses)


def _reporting(cases: Collection[T], progress: Progress) -> Iterator[T]:
    """Gives each case, and reports now and then how far it has come."""
    left = iter(cases)

    def some(done: int) -> Iterator[T]:
        progress(done / len(cases))
        return islice(left, _CASES_BETWEEN_REPORTS)

    return chain.from_iterable(map(some, range(0, len(cases), _CASES_BETWEEN_REPORTS)))


def _commonest(unmapped: dict[str, int]) -> Iterator[str]:
    if names := [f"{quote(name)} ({times:,})" for name, times in islice(unmapped.items(), _MOST_NAMED)]:
        yield f"Unmapped activities include {listed(names)}."


def _time_column(file: LogFile, name: Path) -> Iterator[tuple[int, str]]:
    for batch in file.batches(Remarks(name)):
        yield from zip(batch.numbers, batch.times, strict=True)
        yield from zip(batch.numbers, batch.began, strict=False)


def _judge(history: History, judge: CaseAuditor, progress: Progress) -> tuple[int, dict[int, LogFinding]]:
    """How many starts there are, and the early ones by their events."""
    starts, found = 0, {}
    for case, in_file in _reporting(history.cases.items(), progress):
        events, verdict = judge.verdict(in_file)
        starts += verdict.starts
        for early in verdict.early:
            start = events[early.start]
            opener = None if early.opener is None else history.occurrence(events[early.opener])
            found[start] = LogFinding(
                case, early.gate.action, early.blocked_by, early.definite, history.occurrence(start), opener
            )
    return starts, found
