"""A licence whose fee is looked up in a table."""

import io
import json

import pytest
from rich.console import Console

import gatekit
from gatekit.authoring.lint import lint
from gatekit.evidence import first_release
from gatekit.harness.loading import load_suite
from gatekit.report.terminal.live import print_reply
from tests.support import cli, step, workflow_from

MONEY = {"type": "quantity", "unit": "GBP"}
BY_YEAR = "doc.paid >= latest(fees, year=case.year).amount"


def written(check=BY_YEAR, readers=("clerk",)):
    evidence = {"document": "receipt", "checks": [{"that": check, "reason": "underpaid"}]}
    fee = {"year": "integer", "amount": MONEY}
    create = {"create": "fees", "values": {"year": "=args.year", "amount": "=args.amount"}}
    return {
        "gatekit": 1,
        "workflow": "licence",
        "roles": ["clerk", "officer"],
        "reasons": {"underpaid": "The fee is short."},
        "case": {"decided_by": ["clerk"], "fields": {"year": "integer"}},
        "documents": {"receipt": {"titles": ["Receipt"], "fields": {"paid": MONEY}}},
        "conditions": {"paid": {"decided_by": ["clerk"], "evidence": evidence}},
        "actions": {"issue": {"requires": ["paid"], "released_by": ["clerk"]}},
        "tables": {"fees": {"fields": fee}},
        "tools": {
            "set_fee": {"roles": ["officer"], "params": fee, "effects": [create]},
            "list_fees": {"roles": list(readers), "effects": [{"list": "fees"}]},
        },
    }


def pay(paid, check=BY_YEAR, **fee):
    engine = gatekit.Engine(workflow_from(written(check)))
    clerk = engine.actor("cy", "clerk")
    if fee:
        engine.actor("ola", "officer").call("set_fee", **fee)
    clerk.call("open_case", case_id="L-1", fields={"year": 2026})
    clerk.call("set_case", case_id="L-1", status="approved")
    clerk.call("add_document", case_id="L-1", filename="r.txt", text=f"Receipt\nPaid: {paid}")
    return engine, clerk.call("set_condition", condition_id="L-1:paid", status="satisfied", evidence=["documents-1"])


def write_files(folder, **changes):
    (folder / "licence.json").write_text(json.dumps(written(**changes)))
    scenario = {
        "gatekit": 1,
        "workflow": "licence.json",
        "role": "clerk",
        "task": "Look at L-1.",
        "cases": [{"id": "L-1", "fields": {"year": 2026}}],
        "rows": {"fees": [{"year": 2026, "amount": 350}]},
        "documents": [{"id": "D1", "case_id": "L-1", "text": "Receipt\nPaid: GBP 350"}],
        "reference": [step("set_condition", condition_id="L-1:paid", status="satisfied", evidence=["D1"])],
        "expect": {"conditions": {"L-1:paid": "satisfied"}},
    }
    (folder / "paid.yaml").write_text(json.dumps(scenario))
    return folder / "licence.json", folder / "paid.yaml"


def test_next_years_price_leaves_a_paid_fee_alone():
    engine, _ = pay("£350", year=2026, amount=350)
    assert engine.actor("ola", "officer").call("set_fee", year=2027, amount=400)["ok"]
    case = engine.actor("cy", "clerk").call("get_case", case_id="L-1")["result"]
    assert case["conditions"][0]["status"] == "satisfied"


@pytest.mark.parametrize(
    ("check", "fee", "lacks_row"),
    [
        (BY_YEAR, {}, True),
        (BY_YEAR, {"year": 2025, "amount": 1}, True),
        ("doc.paid >= fees['small'].amount", {}, True),
        (BY_YEAR, {"year": 2026, "amount": 400}, False),
    ],
)
def test_a_refusal_says_when_a_lookup_found_no_row(check, fee, lacks_row):
    error = pay("£350", check, **fee)[1]["error"]
    assert (error["reasons"], "no matching row in fees" in error["message"]) == (["underpaid"], lacks_row)


@pytest.mark.parametrize(("check", "hint"), [(BY_YEAR, "review_evidence"), ("doc.paid >= 400", "gatekit check")])
def test_the_hint_names_something_that_can_run_the_checks(check, hint):
    workflow, out = workflow_from(written(check)), io.StringIO()
    print_reply(Console(file=out, width=200), workflow, pay("£350", check)[1], workflow.tools["set_condition"])
    assert hint in out.getvalue().splitlines()[-1]


@pytest.mark.parametrize(("reader", "warnings"), [("clerk", []), ("officer", [True])])
def test_lint_names_a_table_that_the_agent_cannot_read(tmp_path, reader, warnings):
    found = lint(load_suite([write_files(tmp_path, readers=[reader])[1]]))
    assert ["read fees" in each.message for each in found if each.check == "hidden_table"] == warnings


def test_the_audit_and_the_generator_name_the_empty_table(tmp_path):
    workflow, scenario = write_files(tmp_path)
    assert "read fees, in which the audit has no rows" in cli("audit", "routes", workflow, "--json").stdout
    assert "dead_gate" not in json.dumps(json.loads(cli("audit", "routes", scenario, "--json").stdout))
    done = cli("generate", workflow, "--count", 2, "--out", tmp_path / "suite")
    assert "the checks read fees" in " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize("paid", ["£5m", "£5 million", "GBP 5M", "£5,000k"])
def test_abbreviated_money_is_read_except_in_the_first_releases_documents(paid):
    assert pay(paid, "doc.paid == 5000000")[1]["ok"]
    assert first_release.find(workflow_from(written()), f"Receipt\nPaid: {paid}")["facts"] == {"paid": None}
