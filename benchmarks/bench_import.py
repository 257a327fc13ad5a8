"""What importing a case costs beside opening one by a call, and whether memory grows with the file.

Each row of the CSV is a case of new-connection.yaml with two fields, and with dated statuses for the case, both
conditions and the action. In one row of five the certificate has run out, so the work is halted. `gatekit import` is
timed as a whole process, into a new database. The calls are `open_case` with the same fields, each its own transaction
in one running engine, half before the import and half after. The ratio depends on how long the disk
takes to flush: a slow disk flatters it. PostgreSQL is a private server on this machine, and gets a smaller file.
"""

from __future__ import annotations

import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import gatekit
from benchmarks.figures import HERE, Figure, Process, timed
from tests.postgres import shared_server

FEW, MANY, ON_POSTGRES, CALLS = 10_000, 100_000, 10_000, 2_000
WORKFLOW = HERE.parent / "workflows" / "new-connection.yaml"
HEADINGS = "id,status,status.on,site_name,landowner,site_safety,site_safety.on,site_safety.until"
HEADINGS += ",easement,easement.on,install,install.on"


def write_caseload(path: Path, cases: int) -> None:
    rng, today = random.Random(0), date.today()  # noqa: DTZ011
    with path.open("w") as file:
        print(HEADINGS, file=file)
        for number in range(cases):
            approved = today - timedelta(rng.randrange(60, 700))
            inspected, signed, released = (approved + timedelta(rng.randrange(n, n + 10)) for n in (1, 11, 21))
            until = today + timedelta(rng.randrange(-20, 80))
            cells = [f"CONN-{number}", "approved", approved, f"Site {number}", f"Owner {number}"]
            cells += ["satisfied", inspected, until, "satisfied", signed, "released", released]
            print(*cells, sep=",", file=file)


def importing(folder: Path, db: object, cases: int) -> Process:
    write_caseload(path := folder / "caseload.csv", cases)
    who = ("--actor", "dana", "--role", "planning_officer")
    run = timed(sys.executable, "-m", "gatekit", "import", WORKFLOW, path, *who, "--db", db, "--json")
    if json.loads(run.output)["imported"] != cases:
        raise RuntimeError(run.output)
    return run


def opening(db: str | Path, name: str) -> float:
    with gatekit.Engine(gatekit.load_workflow(WORKFLOW), db=db) as engine:
        call, start = engine.actor("dana", "planning_officer").call, time.perf_counter()
        for number in range(CALLS // 2):
            fields = {"site_name": f"Site {number}", "landowner": f"Owner {number}"}
            if not call("open_case", case_id=f"{name}-{number}", fields=fields)["ok"]:
                raise RuntimeError("a case did not open")
        return time.perf_counter() - start


def compared(label: str, folder: Path, dbs: list[str | Path], cases: int) -> tuple[Process, list[Figure]]:
    before, run, after = opening(dbs[0], "A"), importing(folder, dbs[1], cases), opening(dbs[0], "B")
    each, call = run.seconds / cases, (before + after) / CALLS
    return run, [
        Figure(f"{label}: a case, among {cases:,} imported", 1000 * each, "ms"),
        Figure(f"{label}: open_case by a call", 1000 * call, "ms"),
        Figure(f"{label}: imported / opened by a call", each / call, at_most=3),
    ]


def measure(peers: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        few = importing(folder, folder / "few.db", FEW)
        many, figures = compared("SQLite", folder, [folder / "calls.db", folder / "many.db"], MANY)
        yield from figures
        yield Figure(f"memory for {MANY:,} cases", many.megabytes, "MB")
        yield Figure(f"memory for {MANY:,} / for {FEW:,}", many.megabytes / few.megabytes, at_most=1.2)
        yield from compared("PostgreSQL", folder, [shared_server().new_url() for _ in range(2)], ON_POSTGRES)[1]
