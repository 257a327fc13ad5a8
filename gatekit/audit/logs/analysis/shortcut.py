"""Says when lines of CSV go into the history through pyarrow, and not in batches."""

from __future__ import annotations

from functools import partial
from importlib.util import find_spec
from pathlib import Path

from gatekit.audit.logs.analysis.history import History
from gatekit.audit.logs.readers.delimited import Shortcut
from gatekit.audit.logs.readers.headings import Layout
from gatekit.loading.sheets.times import Times

# A smaller file is read in less time than pyarrow takes to import.
_LEAST_BYTES = 8_000_000


def shortcut_for(path: Path, history: History, times: Times) -> Shortcut | None:
    if path.stat().st_size < _LEAST_BYTES or find_spec("pyarrow") is None:
        return None
    return partial(_take, history, times)


def _take(history: History, times: Times, lines: str, first_row: int, separator: str, layout: Layout) -> int:
    known = {None, layout.case, layout.activity, layout.time, layout.transition}
    first = layout.row(first_row, lines[: lines.index("\n")].split(separator))
    if not known.issuperset(layout.places) or not times.read_iso([first.time]):
        return 0
    try:
        from gatekit.audit.logs.readers.arrow import Columns

        columns = Columns(lines, separator, layout)
    except (ImportError, ValueError):
        return 0
    if not all(columns.cases) or not all(activity for activity, _ in columns.kinds):
        return 0
    history.add_columns(columns, first_row)
    return columns.rows
