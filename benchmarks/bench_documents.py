"""A digital PDF, read and checked.

The first page is a certificate. Every page has a ruled table of 12 rows and 30 lines of prose, about 3,300 characters
in all. One check is `check_files`: the file is read from disk, sent to the reader's process, and its facts are found
and checked. The process is started beforehand, as it is in a server. Each figure is a median.
"""

from __future__ import annotations

import statistics
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

import gatekit
from benchmarks.figures import HERE, Figure
from gatekit.evidence.check_files import check_files

CERTIFICATE = [
    "Site safety certificate",
    "Connection ref: CONN-1",
    "Inspection date: 9 June 2026",
    "Result: Satisfactory",
    "Signed by: R. Okafor",
]
PROSE = "The installation was inspected and tested as the schedule requires, and its readings are set out above."


def write(path: Path, pages: int) -> None:
    canvas = Canvas(str(path), invariant=True)
    for page in range(pages):
        canvas.setFont("Helvetica", 10)
        for number, line in enumerate(CERTIFICATE if page == 0 else ()):
            canvas.drawString(50, 800 - 18 * number, line)
        canvas.grid([50, 200, 350, 500], [700 - 18 * row for row in range(13)])
        for row in range(12):
            for column, text in enumerate((f"Circuit {row}", f"{row + page}.5 ohm", "Within limits")):
                canvas.drawString(54 + 150 * column, 687 - 18 * row, text)
        for number in range(30):
            canvas.drawString(50, 460 - 13 * number, PROSE)
        canvas.showPage()
    canvas.save()


def milliseconds(path: Path, rounds: int) -> float:
    workflow = gatekit.load_workflow(HERE.parent / "workflows" / "new-connection.yaml")
    evidence, times = workflow.conditions["site_safety"].evidence, []
    assert evidence
    for _ in range(rounds + 1):
        start = time.perf_counter()
        checked = check_files(workflow, evidence, [path], {"id": "CONN-1"}, datetime(2026, 6, 15, tzinfo=UTC))
        times.append(1000 * (time.perf_counter() - start))
        assert not checked.reasons
    return statistics.median(times[1:])


def measure(_peers: Path) -> Iterator[Figure]:
    each = {}
    with tempfile.TemporaryDirectory() as folder:
        for pages, rounds in ((2, 31), (20, 5), (200, 3)):
            write(path := Path(folder, f"{pages}.pdf"), pages)
            each[pages] = milliseconds(path, rounds) / pages
    yield Figure("Two pages, read and checked", 2 * each[2], "ms", at_most=50)
    yield Figure("Each of 20 pages", each[20], "ms")
    yield Figure("Each of 200 pages", each[200], "ms")
    yield Figure("A page among 200, against a page among 2", each[200] / each[2], "times", at_most=1.25)
