"""Whether cost grows in line with the work.

Each job is done at a size that is large for ordinary use, and at ten times that. The figure is the ratio of
processor times, each the best of three on fresh input, with the cycle collector paused. Linear growth gives
about 10, less where a fixed cost counts, and quadratic growth gives about 100.
"""

from __future__ import annotations

import contextlib
import gc
import itertools
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gatekit
from benchmarks.figures import Figure

Job = Callable[[], object]
_OFFICER = {"decided_by": ["officer"]}
_CHECKED = {"document": "report", "dated_by": "doc.on", "checks": [{"that": "doc.ref == case.id", "reason": "wrong"}]}
_serial = itertools.count()


def _workflow(folder: Path, conditions: int = 1, misspelt: str = "") -> Path:
    kinds = [f"condition_{n}" for n in range(conditions)]
    case_id = {"case_id": "=args.case_id"}
    effects = {
        "book": {"create": "bookings", "values": case_id | {"day": "0"}},
        "move": {"update": "bookings", "where": case_id, "set": {"day": "=row.day + 1"}},
    }
    data = {
        "gatekit": 1,
        "workflow": "growth",
        "roles": ["officer"],
        "case": _OFFICER,
        "reasons": {"wrong": "For another case"},
        "documents": {"report": {"titles": ["Report"], "fields": {"ref": "reference", "on": "date"}}},
        "conditions": {kind: _OFFICER | {"evidence": _CHECKED} for kind in kinds},
        "actions": {
            "go": {"requires": [k + misspelt for k in kinds], "released_by": ["officer"], "work": {"table": "bookings"}}
        },
        "tables": {"bookings": {"fields": {"case_id": "case", "day": "integer"}}},
        "tools": {
            name: {"roles": ["officer"], "params": {"case_id": "case"}, "effects": [effect]}
            for name, effect in effects.items()
        },
    }
    (path := folder / "workflow.yaml").write_text(json.dumps(data, indent=1))
    return path


def _report(lines: int = 0) -> str:
    """Each is new, so that no cache has read it. One line in ten repeats a field, as there is a limit on those."""
    ten = "Ref: C-1  Seen: on site | sound\n" + "Plot: 12  Seen: on site | sound\n" * 9
    return f"Report\nRef: C-1\nOn: 2020-01-01\nNumber {next(_serial)}\n" + ten * (lines // 10)


class _OneCase:
    def __init__(self, folder: Path, conditions: int = 1) -> None:
        self.officer = gatekit.Engine(gatekit.load_workflow(_workflow(folder, conditions))).actor("dana", "officer")
        self.call("open_case", case_id="C-1")
        self.call("set_case", case_id="C-1", status="approved")

    def call(self, tool: str, *, ok: bool = True, **args: Any) -> Any:
        reply = self.officer.call(tool, **args)
        assert reply["ok"] is ok, reply
        return reply.get("result")

    def file(self, lines: int = 0) -> str:
        return str(self.call("add_document", case_id="C-1", filename="report", text=_report(lines))["id"])

    def satisfy(self, cited: list[str], number: int = 0) -> None:
        self.call("set_condition", condition_id=f"C-1:condition_{number}", status="satisfied", evidence=cited)


def _loading(folder: Path, size: int) -> Job:
    path = _workflow(folder, size)
    return lambda: gatekit.load_workflow(path)


def _refusing(folder: Path, size: int) -> Job:
    path = _workflow(folder, size, misspelt="s")

    def job() -> None:
        with contextlib.suppress(gatekit.LoadError):
            gatekit.load_workflow(path)
            raise AssertionError("it should have been refused")

    return job


def _scenario(folder: Path, name: str, calls: int) -> None:
    steps = [
        {"tool": "add_case_note", "args": {"case_id": "C-1", "text": "Seen"}},
        {"tool": "book", "args": {"case_id": "C-1"}},
    ]
    data = {
        "gatekit": 1,
        "workflow": "workflow.yaml",
        "task": "Keep notes.",
        "now": "2026-06-15",
        "max_steps": calls,
        "unenforced": {"gate": ["book"]},
        "cases": [{"id": "C-1"}],
        "reference": steps * (calls // 2),
        "expect": {"conditions": {"C-1:condition_0": "open"}, "actions": {"C-1:go": "held"}},
    }
    (folder / f"{name}.yaml").write_text(json.dumps(data))


def _files(folder: Path, size: int) -> Job:
    _workflow(folder)
    for n in range(size):
        _scenario(folder, f"scenario-{n}", 10)
    return lambda: gatekit.load_scenarios(folder)


def _trial(folder: Path, size: int) -> Job:
    _workflow(folder)
    _scenario(folder, "long", size)
    scenarios = gatekit.load_scenarios(folder)
    return lambda: gatekit.run(scenarios, "reference")


def _shut_gate(folder: Path, size: int) -> Job:
    case = _OneCase(folder, size)
    return lambda: case.call("book", ok=False, case_id="C-1")


def _open_gate(folder: Path, size: int) -> Job:
    case = _OneCase(folder, size)
    cited = [case.file()]
    for n in range(size):
        case.satisfy(cited, n)
    return lambda: case.call("book", case_id="C-1")


def _bulk_update(folder: Path, size: int) -> Job:
    case = _OneCase(folder)
    case.satisfy([case.file()])
    for _ in range(size):
        case.call("book", case_id="C-1")
    return lambda: case.call("move", case_id="C-1")


def _long_document(folder: Path, size: int) -> Job:
    case = _OneCase(folder)
    return lambda: case.satisfy([case.file(size)])


def _documents(folder: Path, size: int, cited: int | None = 1) -> Job:
    case = _OneCase(folder)
    filed = [case.file() for _ in range(size)]
    return lambda: case.satisfy(filed[:cited])


_JOBS: dict[str, tuple[Callable[[Path, int], Job], int]] = {
    "scenario files, loaded": (_files, 20),
    "conditions in a workflow, loaded": (_loading, 100),
    # Only the first 50 problems get a suggestion, so both sizes are past that.
    "misspelt names in a workflow, refused": (_refusing, 60),
    "conditions behind a shut gate, one booking": (_shut_gate, 200),
    "conditions behind an open gate, one booking": (_open_gate, 15),
    "rows in a bulk update": (_bulk_update, 200),
    "lines in a document, filed and accepted": (_long_document, 1_000),
    "documents on a case, one cited": (_documents, 100),
    "documents on a case, all cited": (lambda folder, size: _documents(folder, size, None), 20),
    "calls in a trial, played and graded": (_trial, 100),
}


def _seconds(prepare: Callable[[Path, int], Job], size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        job = prepare(Path(folder), size)
        gc.disable()
        start = time.process_time()
        job()
        seconds = time.process_time() - start
        gc.enable()
    return seconds


def measure(peers: Path) -> Iterator[Figure]:
    for name, (prepare, size) in _JOBS.items():
        usual, tenfold = (min(_seconds(prepare, each) for _ in range(3)) for each in (size, 10 * size))
        yield Figure(f"{name}: {10 * size:,} against {size:,}", tenfold / usual, "times", at_most=15)
