"""Ways round the gate through a plot, a linked case or a clock."""

import json

import pytest
import yaml

import gatekit
from gatekit.audit.routes.audit import audit_routes
from tests.audit.routes.replaying import check_witness
from tests.audit.routes.test_emit import check_emitted

SITE = """
gatekit: 1
workflow: site
timezone: Europe/London
calendar: {holidays: [2026-08-31]}
roles: [engineer, officer]
case:
  decided_by: [engineer]
  fields:
    received_on: {type: date, examples: [2026-06-01]}
    plots: {type: list, of: text, examples: [["1"]]}
    scheme: {type: case, optional: true}
lifecycles:
  case:
    transitions:
      - {from: submitted, to: more_info}
      - {from: more_info, to: submitted}
      - {from: approved, to: lapsed, when: clocks.validity.overdue}
  condition:
    clears: [deemed]
    transitions:
      - {from: [open, queried], to: under_review, for: [drainage]}
      - {from: under_review, to: [queried, referred_back], for: [drainage]}
      - {from: under_review, to: deemed, for: [drainage], when: clocks.reply.overdue}
clocks:
  quote: {of: case, runs_in: [submitted], paused_in: [more_info], allow: working_days(15), from: case.received_on}
  validity: {of: case, runs_in: [approved], allow: years(3)}
  reply: {of: [drainage], runs_in: [under_review], paused_in: [queried], allow: working_days(60)}
reasons: {wrong: It will not do.}
documents:
  test: {titles: [Test], fields: {day: {type: date, labels: [Date]}}}
  sample: {titles: [Sample], fields: {day: {type: date, labels: [Date]}}}
  certificate: {titles: [Certificate], fields: {plot: {type: text, labels: [Plot]}}}
conditions:
  drainage: {decided_by: [officer]}
  tested: {decided_by: [officer], four_eyes: true, evidence: {document: test}}
  sampled:
    decided_by: [officer]
    four_eyes: true
    evidence: {document: sample, checks: [{that: doc.day > evidence.tested.day, reason: wrong}]}
  plumbing:
    per: plots
    decided_by: [officer]
    four_eyes: true
    evidence: {document: certificate, checks: [{that: doc.plot == unit, reason: wrong}]}
actions:
  lay:
    requires: [drainage, {case: scheme, needs: [tested]}]
    released_by: [officer]
    work: {table: digs}
  connect: {per: plots, requires: [sampled, plumbing], released_by: [officer], work: {table: fits, unit: plot, at: day}}
  adopt: {requires: [connect], released_by: [engineer]}
tables:
  digs: {fields: {case_id: case}}
  fits: {fields: {case_id: case, plot: text, day: date}}
tools:
  dig:
    roles: [officer]
    params: {case_id: case}
    checks:
      - that: >
          case.status == 'approved' and count(conditions, case_id=case.id, kind='drainage', status='satisfied') == 1
    effects: [{create: digs, values: {case_id: =args.case_id}}]
  book:
    roles: [officer]
    params: {case_id: case, plot: text, day: date}
    checks:
      - that: args.day >= today + working_days(3)
      - that: count(actions, case_id=case.id, kind='connect', status='ready') > 0
    effects: [{create: fits, values: {case_id: =args.case_id, plot: =args.plot, day: =args.day}}]
  swap:
    roles: [officer]
    params: {id: text, plot: text}
    checks: [{that: "fits[args.id].plot != args.plot"}]
    effects: [{update: fits, id: =args.id, set: {plot: =args.plot}}]
  refeed:
    roles: [engineer]
    params: {case_id: case, scheme: case}
    effects: [{update: cases, id: =args.case_id, set: {scheme: =args.scheme}}]
  detach:
    roles: [engineer]
    params: {case_id: case}
    effects: [{update: cases, id: =args.case_id, set: {scheme: null}}]
"""


@pytest.fixture
def site(tmp_path):
    def load(change=None, **unenforced):
        data = json.loads(json.dumps(yaml.safe_load(SITE), default=str))
        if change:
            change(data)
        (tmp_path / "site.json").write_text(json.dumps(data | {"unenforced": unenforced}))
        return gatekit.load_workflow(tmp_path / "site.json")

    return load


def findings(workflow):
    found = audit_routes(workflow).audit["findings"]
    for finding in found:
        assert finding["witness"], finding["message"]
        check_witness(workflow, finding)
    return found


def test_every_gate_can_open_and_nothing_is_idle(site):
    assert findings(site()) == []


def test_a_gate_that_only_a_linked_case_or_a_clock_can_open(site):
    def change(data):
        data["actions"]["lay"]["requires"][1] = {"any_of": [{"case": "scheme", "needs": ["connect"]}]}
        data["conditions"]["drainage"] = {}
        data["lifecycles"]["condition"]["transitions"][0]["by"] = ["officer"]

    assert findings(site(change)) == []


def test_a_gate_behind_a_linked_condition_that_nobody_can_clear(site):
    def change(data):
        data["conditions"]["main"] = {}
        data["actions"]["lay"]["requires"][1] = {"any_of": [{"case": "scheme", "needs": ["main"]}]}

    [finding] = audit_routes(site(change)).audit["findings"]
    assert finding["message"] == "No calls can release lay: no role may clear main."


@pytest.mark.parametrize("tool", ["book", "swap"])
def test_one_plot_booked_on_anothers_gate(site, tool):
    [finding] = findings(site(gate=[tool]))
    assert (finding["level"], finding["kind"], finding["role"]) == ("error", "ungated_route", "officer")
    assert finding["recorded"].startswith("This would start CASE-1:connect:2")


def test_a_tool_that_forgets_only_the_link(site):
    def change(data):
        data["tools"]["dig"]["checks"].append({"that": "count(conditions, case_id=case.id) == 5"})

    [finding] = findings(site(change, gate=["dig"]))
    assert "blocked by CASE-2" in finding["recorded"]


@pytest.mark.parametrize(
    ("tool", "role", "deeds"),
    [
        ("refeed", None, ["amend a case", "change the link scheme"]),
        ("detach", None, ["amend a case", "change the link scheme"]),
        ("amend_case", "officer", ["amend a case", "change the link scheme", "change what the clock quote is dated"]),
        ("drop_unit", "officer", ["drop one of a case's plots"]),
        ("set_clock", None, ["extend the clock quote", "extend the clock validity", "extend the clock reply"]),
        ("set_case", "officer", ["approve a case", "pause the clock quote", "restart the clock validity"]),
        ("set_condition", "engineer", ["clear", *["waive"] * 3, "pause the clock reply", "restart the clock reply"]),
    ],
)
def test_a_change_without_the_right(site, tool, role, deeds):
    found = findings(site(role=[tool]))
    assert {(each["level"], each["kind"]) for each in found} == {("error", "unauthorised_change")}
    assert len(found) == len(deeds)
    for finding, deed in zip(found, deeds, strict=True):
        assert f"lets {role or finding['role']} {deed}" in finding["message"]


def test_a_link_that_every_role_may_amend_is_still_fixed_by_approval(site):
    def change(data):
        data["case"]["decided_by"] = data["tools"]["detach"]["roles"] = data["roles"]

    [finding] = findings(site(change, role=["detach"]))
    assert finding["recorded"] == "CASE-1 has been approved, so only amend_case may change its scheme."


def test_one_plots_certificate_that_serves_another(site):
    [finding] = findings(site(lambda data: data["conditions"]["plumbing"]["evidence"].pop("checks")))
    assert (finding["level"], finding["kind"], finding["subject"]) == ("warning", "shared_evidence", "plumbing")
    assert finding["recorded"] == "CASE-1:plumbing:1 and CASE-1:plumbing:2 both rest on documents-1."


def test_a_finding_names_a_role_that_breaks_only_that_rule(site):
    found = findings(site(role=["set_condition"], evidence=["set_condition"]))
    assert {(each["rule"], each["role"]) for each in found} == {("role", "engineer"), ("evidence", "officer")}


def test_each_witness_becomes_a_scenario(site, tmp_path):
    workflow = site(gate=["swap"], role=["detach", "drop_unit", "set_clock", "set_case"])
    assert len(check_emitted(workflow, tmp_path / "out")) == 10
