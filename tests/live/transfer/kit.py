"""A workflow with everything that an import must think about, and short ways to import into it."""

import contextlib
import copy
import csv
import io

import pytest

import gatekit
from gatekit.live.reader import Reader
from gatekit.live.transfer.importing import import_cases
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from gatekit.report.exports.live import export
from tests.support import shipped, workflow_from

CONNECTION = shipped("new-connection")
BOSS = {"decided_by": ["boss"], "waived_by": ["boss"]}
_ESTATE = {
    "gatekit": 1,
    "workflow": "estate",
    "timezone": "Europe/London",
    "roles": ["boss", "clerk", "loader"],
    "case": {
        "decided_by": ["boss"],
        "fields": {
            "plots": {"type": "list", "of": "text"},
            "feed": {"type": "case", "optional": True},
            "twin": {"type": "case", "optional": True},
            "load": {"type": "quantity", "unit": "kW", "optional": True},
        },
    },
    "lifecycles": {
        "case": {
            "transitions": [
                {"from": "submitted", "to": "waiting"},
                {"from": "waiting", "to": "submitted"},
                {"from": ["approved", "suspended"], "to": "lapsed", "when": "clocks.life.overdue"},
            ]
        },
        "condition": {
            "clears": ["deemed", "ended"],
            "transitions": [
                {"from": "open", "to": "in_review", "for": ["road"]},
                {"from": "in_review", "to": "late", "when": "now >= since + days(28)", "for": ["road"]},
                {"from": "late", "to": "deemed", "when": "now >= since + days(14)", "for": ["road"]},
                {
                    "from": "open",
                    "to": "running",
                    "for": ["defects"],
                    "when": "count(actions, case_id=case.id, kind='lay', status='completed') > 0",
                },
                {"from": "running", "to": "ended", "for": ["defects"], "when": "now >= since + days(30)"},
            ],
        },
    },
    "clocks": {
        "quote": {"of": "case", "runs_in": "submitted", "paused_in": "waiting", "allow": "days(10)"},
        "life": {"of": "case", "runs_in": ["approved", "suspended"], "allow": "years(1)"},
    },
    "conditions": {
        "road": BOSS,
        "main": BOSS,
        "study": {"decided_by": ["clerk"], "applies_if": "present(case.load) and case.load > 50"},
        "wiring": BOSS | {"per": "plots", "after": ["main"]},
        "defects": {},
    },
    "actions": {
        "lay": {"requires": ["road", "study", {"case": "feed", "needs": ["main"]}], "released_by": ["boss"]},
        "connect": {"per": "plots", "requires": ["wiring"], "released_by": ["boss"]},
        "adopt": {"requires": ["wiring", "lay"], "released_by": ["boss"]},
    },
}


def estate(imported_by=(), **top):
    data = copy.deepcopy(_ESTATE) | top
    data["case"]["imported_by"] = list(imported_by)
    return workflow_from(data)


ESTATE = estate()


def table(*rows):
    """CSV from mappings, in which `road_on` stands for the heading `road.on`."""
    named = [{key.replace("_on", ".on").replace("_until", ".until"): row[key] for key in row} for row in rows]
    writer = csv.DictWriter(text := io.StringIO(), [*dict.fromkeys(key for row in named for key in row)])
    writer.writeheader()
    writer.writerows(named)
    return text.getvalue()


class Caseload:
    def __init__(self, folder, clock, workflow=ESTATE, role="boss", db=None):
        self.folder, self.clock, self.workflow, self.role = folder, clock, workflow, role
        self.db = db or str(folder / "cases.db")

    def another(self, name="another.db"):
        return Caseload(self.folder, self.clock, self.workflow, self.role, str(self.folder / name))

    def load(self, content, role=None, **options):
        path = self.folder / "in"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        actor = Actor("dana", role or self.role)
        result = import_cases(self.db, self.workflow, path, actor, clock=self.clock, **options)
        assert options.get("dry_run") or verify(self.db)["problems"] == []
        return result

    def refusal(self, content, **options):
        """Each problem, as its line and its words."""
        with pytest.raises(gatekit.LoadError) as raised:
            self.load(content, **options)
        return [(each.line, f"{each.cause}. {each.suggestion}") for each in raised.value.problems]

    def call(self, tool, role=None, **args):
        with gatekit.Engine(self.workflow, db=self.db, clock=self.clock) as engine:
            return engine.actor("sam", role or self.role).call(tool, **args)

    def reader(self):
        return contextlib.closing(Reader(self.db, clock=self.clock))

    def case(self, case_id):
        with self.reader() as reader:
            return reader.case(case_id)

    def rows(self, case_id):
        case = self.case(case_id)
        return {row["id"].removeprefix(f"{case_id}:"): row for row in case["conditions"] + case["actions"]}

    def statuses(self, case_id, *names):
        rows = self.rows(case_id)
        return [rows[name]["status"] for name in names]

    def ids(self):
        with self.reader() as reader:
            return [case["id"] for case in reader.every_case()]

    def exported(self, what="cases", form="csv"):
        with self.reader() as reader:
            _, self.notes = export(reader, what, form, file := io.BytesIO())
        return file.getvalue()

    def records(self, what="cases"):
        return list(csv.DictReader(io.StringIO(self.exported(what).decode("utf-8-sig"), newline="")))
