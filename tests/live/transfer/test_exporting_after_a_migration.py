"""An event log has today's names throughout, so that a renaming neither makes a finding nor hides a release."""

import copy
import csv
import json

import pytest

import gatekit
from gatekit.live.migration.migrate import migrate
from gatekit.model.expressions import Actor
from tests.support import Clock, cli, workflow_from

FAIR = {
    "gatekit": 1,
    "workflow": "fair",
    "roles": ["officer"],
    "case": {"decided_by": ["officer"], "fields": {"stalls": {"type": "list", "of": "text"}}},
    "conditions": {"gas": {"decided_by": ["officer"]}, "hygiene": {"decided_by": ["officer"], "per": "stalls"}},
    "actions": {"trade": {"requires": ["gas", "hygiene"], "released_by": ["officer"], "per": "stalls"}},
}


def renamed(data, **names):
    text = json.dumps(data)
    for old, new in names.items():
        text = text.replace(f'"{old}"', f'"{new}"')
    data = json.loads(text)
    for old, new in names.items():
        for parts in (data["conditions"], data["actions"], data["case"]["fields"]):
            if new in parts:
                parts[new] |= {"renamed_from": old}
    return data


class Fair:
    def __init__(self, folder, ids=None):
        self.folder, self.db, self.clock = folder, folder / "live.db", Clock()
        with gatekit.Engine(workflow_from(FAIR), db=self.db, clock=self.clock) as engine:
            for tool, args in (
                ("open_case", {"case_id": "A", "fields": {"stalls": ["1"]}, "ids": ids}),
                ("set_case", {"case_id": "A", "status": "approved"}),
                ("set_condition", {"condition_id": (ids or {}).get("gas", "A:gas"), "status": "satisfied"}),
                ("set_condition", {"condition_id": "A:hygiene:1", "status": "satisfied"}),
                ("attempt_action", {"action_id": "A:trade:1"}),
            ):
                assert engine.actor("dana", "officer").call(tool, **args)["ok"]
                self.clock.advance(hours=1)

    def migrate(self, data):
        self.clock.advance(days=1)
        return migrate(self.db, workflow_from(data), Actor("root", "migration"), dry_run=False, clock=self.clock)

    def export(self):
        assert cli("export", "events", "--db", self.db, "--out", self.folder / "log.csv").returncode == 0
        with (self.folder / "log.csv").open(encoding="utf-8-sig") as file:
            return [row["concept:name"] for row in csv.DictReader(file)]

    def audit(self, data):
        (path := self.folder / "workflow.json").write_text(json.dumps(data))
        return json.loads(cli("audit", "log", path, self.folder / "log.csv", "--json").stdout)


@pytest.mark.parametrize("ids", [None, {"gas": "G-1"}])
def test_a_log_follows_every_renaming(tmp_path, ids):
    fair = Fair(tmp_path, ids)
    first = renamed(FAIR, gas="propane", trade="sell", stalls="pitches")
    assert fair.migrate(first)["differences"] == [
        "renamed case field stalls to pitches",
        "renamed condition gas to propane",
        "renamed action trade to sell",
        "changed condition hygiene",
        "changed action sell",
    ]
    fair.migrate(last := renamed(first, propane="lpg"))
    assert fair.export() == [
        *("case submitted", "pitches: unit added", "case approved", "lpg satisfied", "hygiene satisfied"),
        *("sell ready", "sell released", "migrate", "migrate"),
    ]
    audit = fair.audit(last)
    assert (audit["starts"], audit["findings"], audit["warnings"]) == (1, [], [])


def test_an_audit_says_why_a_release_that_the_gate_allowed_is_a_finding(tmp_path):
    fair, stricter = Fair(tmp_path), copy.deepcopy(FAIR)
    stricter["conditions"]["fee"] = {"decided_by": ["officer"]}
    stricter["actions"]["trade"]["requires"].append("fee")
    fair.migrate(stricter)
    fair.export()
    audit = fair.audit(stricter)
    assert [finding["blocked_by"] for finding in audit["findings"]] == [["fee"]]
    assert "migration" in audit["warnings"][0]


def test_an_audit_names_the_releases_of_an_action_that_the_workflow_lacks(tmp_path):
    fair = Fair(tmp_path)
    fair.export()
    audit = fair.audit(renamed(FAIR, trade="sell"))
    assert audit["warnings"] == [
        "These releases were not judged, as the workflow has no such action: 'trade released'."
    ]
