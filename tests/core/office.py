"""A small connections office, for tests that make calls."""

import copy

import gatekit
from gatekit.core.events import reply_to
from gatekit.core.kernel import Kernel
from gatekit.core.world import MemoryWorld
from gatekit.model.expressions import Actor
from tests.support import Clock, workflow_from

OFFICER = {"decided_by": ["officer"], "waived_by": ["chief"]}
WORKFLOW = {
    "gatekit": 1,
    "workflow": "office",
    "timezone": "Europe/London",
    "roles": ["chief", "officer", "clerk"],
    "case": {
        "decided_by": ["chief"],
        "fields": {"site": "text", "inverters": "integer", "capacity": {"type": "quantity", "unit": "kW"}},
    },
    "reasons": {"wrong_case": "", "value_mismatch": ""},
    "documents": {
        "diagram": {"titles": ["Diagram"], "fields": {"ref": "reference", "inverters": "integer", "drawn": "date"}}
    },
    "conditions": {"a": OFFICER, "b": OFFICER},
    "actions": {
        "go": {
            "requires": ["a", "b"],
            "released_by": ["officer"],
            "work": [{"table": "bookings", "except": {"status": "cancelled"}, "at": "date"}],
        }
    },
    "tables": {"bookings": {"fields": {"case_id": "case", "date": "date", "status": "text"}}},
    "tools": {
        "book": {
            "roles": ["officer", "clerk"],
            "params": {"case_id": "case", "date": "date"},
            "effects": [
                {"create": "bookings", "values": {"case_id": "=args.case_id", "date": "=args.date", "status": "booked"}}
            ],
        },
        "edit": {
            "roles": ["officer"],
            "params": {
                "id": "text",
                "case_id": {"type": "case", "optional": True},
                "date": {"type": "date", "optional": True},
                "status": {"type": "text", "optional": True},
            },
            "effects": [
                {
                    "update": "bookings",
                    "id": "=args.id",
                    "set": {"case_id": "=args.case_id", "date": "=args.date", "status": "=args.status"},
                }
            ],
        },
    },
}
WITH_EVIDENCE = {
    **OFFICER,
    "decided_by": ["officer", "clerk", "chief"],
    "four_eyes": True,
    "evidence": {
        "document": "diagram",
        "dated_by": "doc.drawn",
        "valid_until": "doc.drawn + days(30)",
        "checks": [
            {"that": "doc.ref == case.id", "reason": "wrong_case"},
            {"that": "doc.inverters == case.inverters", "reason": "value_mismatch"},
        ],
    },
}
DAY = "2026-06-22"


def diagram(ref="C-1", inverters=10, drawn="2026-06-01"):
    return f"Diagram\nRef: {ref}\nInverters: {inverters}\nDrawn: {drawn}"


def written(requires=None, **sections):
    """The office's workflow, with entries added to or replaced in its sections."""
    data = copy.deepcopy(WORKFLOW)
    for name, section in sections.items():
        data[name] = data.get(name, {}) | section
    if requires is not None:
        data["actions"]["go"]["requires"] = requires
    return data


class Office:
    """Starts with the approved case C-1. Each role's actor has the role's name."""

    def __init__(self, requires=None, unenforced=(), approve=True, **sections):
        self.workflow = workflow_from(written(requires, **sections))
        self.clock, self.world, self.events = Clock(), MemoryWorld(self.workflow), []
        self._kernel = Kernel(self.workflow, self.world, frozenset(unenforced))
        self.open("C-1", approve=approve)

    def call(self, tool, /, role="officer", actor=None, **args):
        self.events.append(self._kernel.call(Actor(actor or role, role), tool, args, self.clock()))
        return reply_to(self.events[-1])

    def ok(self, tool, /, **args):
        reply = self.call(tool, **args)
        assert reply["ok"], reply
        return reply["result"]

    def error(self, tool, /, **args):
        reply = self.call(tool, **args)
        assert not reply["ok"], reply
        assert all(change["auto"] for change in self.events[-1]["changes"])
        assert self.events[-1]["starts"] == []
        return reply["error"]

    def open(self, case_id, approve=True):
        self.ok("open_case", role="chief", case_id=case_id, fields={"site": "Kiln", "inverters": 10, "capacity": 600})
        if approve:
            self.ok("set_case", role="chief", case_id=case_id, status="approved")

    def set(self, kinds, status="satisfied", case_id="C-1", **args):
        for kind in kinds.split():
            self.ok("set_condition", condition_id=f"{case_id}:{kind}", status=status, **args)

    def file(self, text=None, case_id="C-1", actor="post"):
        return self.ok("add_document", actor=actor, filename="d.pdf", text=text or diagram(), case_id=case_id)["id"]

    def amend(self, **fields):
        self.ok("amend_case", role="chief", case_id="C-1", fields=fields)

    def show(self, kind, case_id="C-1"):
        case = self.ok("get_case", case_id=case_id)
        return next(row for row in case["conditions"] + case["actions"] if row["id"] == f"{case_id}:{kind}")

    def status(self, kind, case_id="C-1"):
        return self.show(kind, case_id)["status"]

    def blockers(self, kind="go"):
        return [row_id.removeprefix("C-1:") for row_id in self.show(kind)["blocked_by"]]

    def broken(self):
        return [(violation["rule"], violation["enforced"]) for violation in self.events[-1]["violations"]]


def engine(**sections):
    return gatekit.Engine(workflow_from(written(**sections)), clock=Clock())
