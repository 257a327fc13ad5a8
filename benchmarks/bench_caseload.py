"""What an officer waits for with 100,000 cases, over what they wait for with 1,000, on SQLite and on PostgreSQL.

The cases are of workflows/new-connection.yaml with a clock added, opened evenly over 400 days and left at one of ten
stages, so each list is the same share of both caseloads. They are made by real calls, many to a transaction, in
SQLite, whose tables are then copied to PostgreSQL. Each address is fetched whole from the application in this process,
signed in, and the two sizes take turns. Each ratio is of the two medians, once the index is up to date. A case is
amended before each fetch, so every fetch also has to follow the journal.

Building the index from nothing, as after an upgrade, is timed once.
"""

from __future__ import annotations

import contextlib
import itertools
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from starlette.testclient import TestClient

import gatekit
from benchmarks.figures import HERE, Figure
from gatekit.core.kernel import Kernel
from gatekit.live.storage.store import Store
from gatekit.model.expressions import Actor
from gatekit.model.workflow import Workflow
from gatekit.serve.http.app import make_app
from gatekit.serve.http.service import Service
from tests.postgres import shared_server

SIZES, TURNS, DAYS = (1_000, 100_000), 9, 400
NOW = datetime(2026, 6, 15, 9, tzinfo=UTC)
DANA, SAM = Actor("dana", "planning_officer"), Actor("sam", "case_officer")
CLOCK = "clocks:\n  decision: {of: case, runs_in: [submitted], allow: days(150)}\n"
WORDS = ["Kiln", "Harrow", "Pennant", "Orchard", "Mill", "Quarry", "Station", "Abbey", "Forge", "Wharf"]
VIEWS = ("all", "blocked", "ready", "at_risk", "expiring", "expired", "due", "overdue", "questions")
ADDRESSES = {
    "the worklist": ["/", "/?mine=1", "/api/v1/worklist"],
    "a filter, with the counts": [
        *(f"/cases?view={view}" for view in VIEWS),
        *(f"/cases?{each}" for each in ("waits_for=easement", "status=submitted", "owner=dana")),
        *(f"/api/v1/cases?{each}" for each in ("expiring=60", "due=7", "at_risk=true")),
    ],
    "a search": [
        *(f"/cases?q={each}" for each in ("conn+777", "0777+Ltd", "wayleave", "arrow", "nowhere", "quarry+okafor")),
        "/cases?q=mill&view=expired",
    ],
    "the reports": ["/reports"],
}


def calls(number: int, day: datetime, chance: random.Random) -> Iterator[tuple[Actor, str, dict[str, object]]]:
    case, stage, site = {"case_id": f"CONN-{number}"}, number % 10, f"{chance.choice(WORDS)} Road"
    yield DANA, "open_case", case | {"fields": {"site_name": site, "landowner": f"Estate {number:05} Ltd"}}
    if number % 7 == 0:
        yield DANA, "assign_case", case | {"to": "dana"}
    if stage < 2:
        return
    yield DANA, "set_case", case | {"status": "approved"}
    if stage == 2:
        yield SAM, "ask", case | {"to": DANA.role, "text": "Whose land is it?"}
        return
    # Some run out in each of the coming weeks.
    inspected = min(day, NOW - timedelta(340 + number % 23)) if stage == 9 else day
    text = f"Site safety certificate\nConnection ref: CONN-{number}\nInspection date: {inspected:%Y-%m-%d}\n"
    text += "Result: Satisfactory\nSigned by: R. Okafor\n" + "The wayleave crosses the yard." * (number == 555)
    yield SAM, "add_document", case | {"filename": "certificate.txt", "text": text, "document_id": f"D-{number}"}
    safety, easement = ({"condition_id": f"CONN-{number}:{kind}"} for kind in ("site_safety", "easement"))
    if stage == 4:
        yield DANA, "set_condition", safety | {"status": "referred_back", "reason": "unsigned"}
    if stage > 4:
        yield DANA, "set_condition", safety | {"status": "satisfied", "evidence": f"D-{number}"}
    if stage > 5:
        yield DANA, "set_condition", easement | {"status": "waived", "note": "Our own land."}
    if stage in (7, 8):
        yield SAM, "attempt_action", {"action_id": f"CONN-{number}:install"}
    if stage == 8:
        yield DANA, "set_case", case | {"status": "suspended"}


def fill(db: Path, workflow: Workflow, size: int) -> None:
    chance = random.Random(1)
    with contextlib.closing(Store(db, workflow)) as store:
        kernel = Kernel(workflow, store.world)
        for first in range(0, size, 500):
            with store.writing:
                for number in range(first, first + 500):
                    day = NOW - timedelta(DAYS * (1 - number / size))
                    for actor, tool, args in calls(number, day, chance):
                        if not (event := kernel.call(actor, tool, args, day))["ok"]:
                            raise RuntimeError(event["error"])
                        store.append(event)


def copied(path: Path, workflow: Workflow) -> str:
    url = shared_server().new_url()
    with contextlib.closing(Store(path)) as source, contextlib.closing(Store(url, workflow)) as target:
        for table in ("events", "marks", "rows", "lookups", "counters"):
            with source.unchecked as origin, target.writing_unchecked as copy:
                rows = origin.stream(f"SELECT * FROM gatekit_{table}")
                while some := list(itertools.islice(rows, 5_000)):
                    values = ", ".join("?" * len(some[0]))
                    copy.run_many(f"INSERT INTO gatekit_{table} OVERRIDING SYSTEM VALUE VALUES ({values})", some)
                copy.run(f"ANALYZE gatekit_{table}")
    return url


def compare(name: str, workflow: Workflow, places: list[str]) -> Iterator[Figure]:
    with contextlib.ExitStack() as stack:
        sites = []
        for place in places:
            service = stack.enter_context(Service(workflow, place, rate=10**6, clock=lambda: NOW))
            start = time.perf_counter()
            service.reader.caseload.update()
            building = time.perf_counter() - start
            headers = {"Authorization": f"Bearer {service.tokens.add(*DANA)[1]}"}
            sites.append(
                (service.engine.actor(*DANA), stack.enter_context(TestClient(make_app(service), headers=headers)))
            )
        yield Figure(f"{name}: building the index of {SIZES[-1]:,} cases", building, "s")
        for job, addresses in ADDRESSES.items():
            medians = {address: _medians(sites, address) for address in addresses}
            worst = max(medians, key=lambda address: medians[address][1] / medians[address][0])
            yield Figure(f"{name}, {job}: slowest", 1000 * max(large for _, large in medians.values()), "ms")
            yield Figure(f"  worst ratio, at {worst}", medians[worst][1] / medians[worst][0], at_most=3)


def _medians(sites: list[tuple[gatekit.Caller, TestClient]], address: str) -> list[float]:
    taken: list[list[float]] = [[] for _ in sites]
    for turn in range(TURNS):
        for times, (caller, client) in zip(taken, sites, strict=True):
            caller.call("amend_case", case_id="CONN-1", fields={"site_name": f"Depot {turn}"})
            start = time.perf_counter()
            client.get(address).raise_for_status()
            times.append(time.perf_counter() - start)
    return [statistics.median(times) for times in taken]


def measure(peers: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "w.yaml")).write_text((HERE.parent / "workflows/new-connection.yaml").read_text() + CLOCK)
        workflow, files = gatekit.load_workflow(path), [Path(folder, f"{size}.db") for size in SIZES]
        for file, size in zip(files, SIZES, strict=True):
            fill(file, workflow, size)
        urls = [copied(file, workflow) for file in files]
        yield from compare("SQLite", workflow, list(map(str, files)))
        yield from compare("PostgreSQL", workflow, urls)
