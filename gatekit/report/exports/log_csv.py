"""Findings as CSV for a spreadsheet, in which users' text stays text."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from pathlib import Path

from gatekit.audit.logs.findings import LogFinding
from gatekit.loading.sheets.text import is_like_formula
from gatekit.model.problems import LoadError

COLUMNS = (
    *("case", "action", "at", "blocked_by", "cleared", "certainty"),
    *("activity", "row", "cleared_at", "cleared_row", "late_by_seconds"),
)


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    """Refuses a path that cannot be written, before the audit, which may be long."""
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise LoadError.of(path, "cannot be written", "Give --csv a file in a folder that exists.")
        if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            raise LoadError.of(path, "--csv would overwrite this input", "Give it another name.")
    except OSError as error:
        raise _unwritable(path, error) from None


def write_findings(path: Path, findings: Iterable[LogFinding], *, with_units: bool = False) -> None:
    columns = (*COLUMNS, "unit") if with_units else COLUMNS
    try:
        # Without the byte order mark, Excel does not read UTF-8.
        with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
            csv.writer(file).writerow(columns)
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)
            for finding in findings:
                values = finding.as_json()
                for column, event in (("at", finding.start), ("cleared_at", finding.opener)):
                    if event and event.by_day:
                        values[column] = event.at.date()
                writer.writerow(_cell(values.get(column)) for column in columns)
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> LoadError:
    return LoadError.of(path, f"cannot be written: {error.strerror or error}")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:f}".rstrip("0").rstrip(".")
    words = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return f"'{words}" if is_like_formula(words) else words
