"""An estate with plots, a feeding scheme and clocks, for tests that make calls."""

import copy
from datetime import UTC, datetime

import gatekit
from tests.support import Clock, workflow_from

OFFICER = {"decided_by": ["officer"], "waived_by": ["chief"]}
OWN = {"that": "doc.ref == case.id", "reason": "wrong"}
ESTATE = {
    "gatekit": 1,
    "workflow": "estate",
    "timezone": "Europe/London",
    "calendar": {"holidays": "GB-ENG", "closed": ["2026-12-29"]},
    "roles": ["chief", "officer"],
    "reasons": {"wrong": "", "early": ""},
    "case": {
        "decided_by": ["chief"],
        "fields": {
            "plots": {"type": "list", "of": "text"},
            "feed": {"type": "case", "optional": True},
            "received": {"type": "date", "optional": True},
        },
    },
    "lifecycles": {
        "case": {
            "before_approval": ["waiting"],
            "transitions": [
                {"from": ["submitted", "approved"], "to": "waiting"},
                {"from": "waiting", "to": ["submitted", "approved"]},
                {"from": ["approved", "suspended"], "to": "lapsed", "when": "clocks.life.overdue"},
            ],
        },
        "condition": {
            "clears": ["deemed"],
            "transitions": [
                {"from": ["open", "queried", "referred_back"], "to": "in_review"},
                {"from": "in_review", "to": ["queried", "satisfied", "referred_back"]},
                {"from": "in_review", "to": "deemed", "when": "clocks.review.overdue"},
            ],
        },
    },
    "clocks": {
        "quote": {
            "of": "case",
            "runs_in": "submitted",
            "paused_in": "waiting",
            "allow": "working_days(15)",
            "from": "case.received",
        },
        "life": {"of": "case", "runs_in": ["approved", "suspended"], "allow": "years(3)"},
        "review": {"of": ["road", "wiring"], "runs_in": "in_review", "paused_in": "queried", "allow": "weeks(8)"},
    },
    "documents": {
        "test": {"titles": ["Test"], "fields": {"ref": "reference", "on": "date"}},
        "certificate": {"titles": ["Certificate"], "fields": {"ref": "reference", "plot": "text", "on": "date"}},
    },
    "conditions": {
        "road": OFFICER,
        "main": {**OFFICER, "evidence": {"document": "test", "valid_until": "doc.on + months(6)", "checks": [OWN]}},
        "wiring": {
            **OFFICER,
            "per": "plots",
            "four_eyes": True,
            "evidence": {
                "document": "certificate",
                "dated_by": "doc.on",
                "checks": [
                    OWN,
                    {"that": "doc.plot == unit", "reason": "wrong"},
                    {"that": "doc.on > evidence.main.on", "reason": "early"},
                ],
            },
        },
    },
    "actions": {
        "lay": {"requires": ["road", {"case": "feed", "needs": ["main"]}], "released_by": ["officer"]},
        "connect": {
            "per": "plots",
            "requires": ["road", "wiring"],
            "released_by": ["officer"],
            "work": {"table": "fits", "unit": "plot", "at": "day", "except": {"plot": "cancelled"}},
        },
        "adopt": {"requires": ["connect"], "released_by": ["officer"]},
    },
    "tables": {"fits": {"fields": {"case_id": "case", "plot": {"type": "text", "optional": True}, "day": "date"}}},
    "tools": {
        "fit": {
            "roles": ["officer"],
            "params": {"case_id": "case", "plot": {"type": "text", "optional": True}, "day": "date"},
            "effects": [
                {"create": "fits", "values": {"case_id": "=args.case_id", "plot": "=args.plot", "day": "=args.day"}}
            ],
        },
        "refeed": {
            "roles": ["chief"],
            "params": {"case_id": "case", "feed": "case"},
            "effects": [{"update": "cases", "id": "=args.case_id", "set": {"feed": "=args.feed"}}],
        },
    },
}


def written(**changes):
    """With entries replaced, each named by its path, as in `actions__lay__requires`."""
    data = copy.deepcopy(ESTATE)
    for path, value in changes.items():
        *above, last = path.split("__")
        place = data
        for key in above:
            place = place.setdefault(key, {})
        place[last] = value
    return data


class Estate:
    """It starts on Monday 14 December 2026."""

    def __init__(self, db=None, **changes):
        self.clock = Clock(datetime(2026, 12, 14, 9, tzinfo=UTC))
        self.engine = gatekit.Engine(workflow_from(written(**changes)), db=db, clock=self.clock)

    def on(self, day):
        self.clock.now = datetime.fromisoformat(f"{day}T12:00Z" if len(day) == 10 else day)
        return self

    def call(self, tool, role=None, **args):
        roles = self.engine._workflow.tools[tool].roles
        role = role or ("officer" if "officer" in roles and args.get("status") != "waived" else "chief")
        return self.engine.actor(role, role).call(tool, **args)

    def ok(self, tool, **args):
        reply = self.call(tool, **args)
        assert reply["ok"], reply
        return reply["result"]

    def error(self, tool, **args):
        reply = self.call(tool, **args)
        assert not reply["ok"], reply
        return reply["error"]

    def open(self, case_id="E", *statuses, plots=("1", "2"), **fields):
        self.ok("open_case", case_id=case_id, fields={"plots": [*plots], **fields})
        for status in statuses:
            self.ok("set_case", case_id=case_id, status=status)
        return self

    def set(self, row_id, status="satisfied", **args):
        return self.ok("set_condition", condition_id=row_id, status=status, note="Why.", **args)

    def file(self, title, case_id="E", **facts):
        text = "\n".join([title, f"Ref: {case_id}", *(f"{name}: {value}" for name, value in facts.items())])
        return self.engine.actor("post", "officer").call("add_document", filename="d", text=text, case_id=case_id)[
            "result"
        ]["id"]

    def test_main(self, case_id="E", on="2026-12-01"):
        self.set(f"{case_id}:main", evidence=self.file("Test", case_id, on=on))

    def wire(self, plot, on="2026-12-10"):
        self.set(f"E:wiring:{plot}", evidence=self.file("Certificate", plot=plot, on=on))

    def rows(self, case_id="E"):
        case = self.ok("get_case", case_id=case_id)
        return {row["id"]: row for row in case["conditions"] + case["actions"]}

    def status(self, row_id):
        return self.rows(row_id.partition(":")[0])[row_id]["status"]

    def blockers(self, row_id):
        return self.rows(row_id.partition(":")[0])[row_id]["blocked_by"]

    def timing(self, name, subject="E"):
        clocks = self.ok("get_case", case_id=subject.partition(":")[0])["clocks"]
        (found,) = (each for each in clocks if (each["clock"], each["subject"]) == (name, subject))
        return found["state"], found["started"], found["due"], found["overdue"]
