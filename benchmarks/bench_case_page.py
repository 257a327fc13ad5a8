"""The board's page of one case, with 7, 70 and 700 documents, on SQLite and on PostgreSQL.

The case is of new-connection.yaml. All its documents are safety certificates with the same reference, so each can
supersede any other, which is the costly way to hold them. They share 30 dates, and one in three fails a check. The page
is asked for in this process, by an officer who may decide it, and the figure is the least time of five.
"""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from tests.live.office import certificate, ok
from tests.postgres import shared_server
from tests.serve.http.site import Site

SIZES = (7, 70, 700)


def seconds_by_size(db: str | Path) -> Iterator[float]:
    with Site(db) as site:
        sam, dana, filed = site.office.approved().sam, site.signed_in("dana"), 0
        for size in SIZES:
            for n in range(filed, size):
                text = certificate("CONN-1", f"2026-05-{n % 30 + 1:02}", "Satisfactory" if n % 3 else "Poor")
                ok(sam.call("add_document", case_id="CONN-1", filename=f"{n}.txt", text=f"{text}Serial: {n}\n"))
            filed, taken = size, []
            for _ in range(5):
                start = time.perf_counter()
                page = dana.get("/case?id=CONN-1")
                taken.append(time.perf_counter() - start)
                if not all(f">{n}.txt<" in page.text for n in range(size)):
                    raise RuntimeError(f"the page does not list all {size} documents")
            yield min(taken)


def measure(peers: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for name, db in (("SQLite", Path(folder, "cases.db")), ("PostgreSQL", shared_server().new_url())):
            times = list(seconds_by_size(db))
            for size, seconds in zip(SIZES, times, strict=True):
                yield Figure(f"{name}: a case's page with {size} documents", seconds * 1000, "ms")
            yield Figure(f"{name}: 700 documents over 70", times[2] / times[1], "times", at_most=12)
