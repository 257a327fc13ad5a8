"""The new-connection workflow, with two officers to work it."""

import contextlib
import time

from gatekit.live.storage.store import connect
from tests.support import shipped

WORKFLOW = shipped("new-connection")
FIELDS = {"site_name": "Kiln Road Bakery", "landowner": "Tolland Farms Ltd"}


def certificate(case_id, inspected="2026-06-01", result="Satisfactory"):
    facts = f"Connection ref: {case_id}\nInspection date: {inspected}\nResult: {result}\nSigned by: R. Okafor\n"
    return f"Site safety certificate\n{facts}"


def ok(reply):
    assert reply["ok"], reply
    return reply["result"]


def code(reply):
    return None if reply["ok"] else reply["error"]["code"]


class Office:
    def __init__(self, engine):
        self.engine = engine
        self.dana = engine.actor("dana", "planning_officer")
        self.sam = engine.actor("sam", "case_officer")

    def approved(self, case_id="CONN-1", fields=FIELDS):
        ok(self.dana.call("open_case", case_id=case_id, fields=fields))
        ok(self.dana.call("set_case", case_id=case_id, status="approved"))
        return self

    def ready(self, case_id="CONN-1", inspected="2026-06-01"):
        self.approved(case_id)
        text = certificate(case_id, inspected)
        filed = ok(self.sam.call("add_document", filename="certificate.txt", text=text, case_id=case_id))
        safety, easement = f"{case_id}:site_safety", f"{case_id}:easement"
        ok(self.dana.call("set_condition", condition_id=safety, status="satisfied", evidence=filed["id"]))
        ok(self.dana.call("set_condition", condition_id=easement, status="waived", note="Our own land."))
        return self

    def book(self, case_id="CONN-1", date="2026-07-01", key=None):
        return self.sam.call_once(key, "book_crew", case_id=case_id, date=date)

    def statuses(self, case_id="CONN-1"):
        case = ok(self.sam.call("get_case", case_id=case_id))
        return {row["kind"]: row["status"] for row in case["conditions"] + case["actions"]}


def sql(db, statement, *values):
    """Reach into a database from outside."""
    with contextlib.closing(connect(db, create=False)) as database:
        database.begin(write=True)
        rows = (database.all if statement.startswith("SELECT") else database.run)(statement, values)
        database.commit()
    return rows


@contextlib.contextmanager
def lock_held(db):
    """As by another process, in the middle of a long call."""
    with contextlib.closing(connect(db, create=False)) as database:
        database.begin(write=True)
        yield
        database.abandon()  # Closing alone would return before PostgreSQL had let go of the lock.


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def dump(db):
    tables = ("meta", "workflows", "events", "marks", "rows", "lookups", "counters", "originals", "tokens")
    with contextlib.closing(connect(db, create=False)) as database:
        database.begin(write=False)
        return {table: database.all(f"SELECT * FROM gatekit_{table} ORDER BY 1, 2") for table in tables}
