from datetime import timedelta
from random import Random

import pytest

import gatekit
from gatekit.core.kernel import Kernel
from gatekit.core.present import present
from gatekit.core.world import MemoryWorld
from gatekit.model.expressions import Actor
from gatekit.synthesis.samples import sample_case, sample_documents
from tests.core.estate import written
from tests.evidence.made import read
from tests.support import NOW, ROOT, WORKFLOWS, Clock, data_of, shipped, workflow_from

PATHS = [*sorted(WORKFLOWS.glob("*.yaml")), *sorted((ROOT / "tests/authoring/workflows").glob("*.yaml"))]


def with_check(that, fields):
    return workflow_from(
        {
            "gatekit": 1,
            "workflow": "w",
            "roles": ["clerk"],
            "case": {"decided_by": ["clerk"], "fields": {"size": {"type": "number", "examples": [7.5, 120]}}},
            "reasons": {"no": "No."},
            "documents": {"form": {"titles": ["Form"], "fields": fields}},
            "conditions": {"c": {"evidence": {"document": "form", "checks": [{"that": that, "reason": "no"}]}}},
        }
    )


def engine_says(workflow, kind, seed, lasting=0):
    """The reasons that the real engine gives for sample documents, `lasting` days on."""
    rng, clock = Random(seed), Clock()
    fields = sample_case(workflow, "K-1", NOW, rng, applying=[kind])
    evidence = workflow.conditions[kind].evidence
    texts = sample_documents(workflow, evidence, {"id": "K-1", **fields}, NOW, rng, lasting=lasting)
    clerk = gatekit.Engine(workflow, clock=clock).actor("a", role=min(workflow.case.decided_by))
    assert clerk.call("open_case", case_id="K-1", fields=fields)["ok"]
    row = next(row for row in clerk.call("get_case", case_id="K-1")["result"]["conditions"] if row["kind"] == kind)
    assert row["status"] == "open"
    ids = [clerk.call("add_document", filename="f", text=text, case_id="K-1")["result"]["id"] for text in texts]
    clock.now += timedelta(lasting)
    return clerk.call("review_evidence", condition_id=row["id"], evidence=ids)["result"]["reasons"]


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_the_engine_accepts_sample_documents_for_every_condition(path):
    workflow = gatekit.load_workflow(path)
    # One that reads another condition's evidence cannot pass on a case that has only just been opened.
    kinds = [kind for kind, each in workflow.conditions.items() if each.evidence and not each.evidence.relies_on]
    assert [(kind, seed) for kind in kinds for seed in range(3) if engine_says(workflow, kind, seed)] == []


@pytest.mark.parametrize(
    ("that", "fields"),
    [
        ("doc.a * 3 - 7 == 2000", {"a": "integer"}),
        ("1000 / doc.a < 0.5", {"a": "number"}),
        ("abs(doc.a - case.size * 40) < 0.2", {"a": "number"}),
        ("doc.a == case.size * 1.175", {"a": "number"}),
        ("doc.a > doc.b + 500 and doc.b > 900", {"a": "integer", "b": "integer"}),
        ("doc.a < -40", {"a": "integer"}),
        ("doc.a * 2 > '3 MW'", {"a": {"type": "quantity", "unit": "kW"}}),
        ("days(400) < today - doc.a < days(403)", {"a": "date"}),
        ("doc.b - doc.a >= hours(2) and doc.b - doc.a < hours(3)", {"a": "datetime", "b": "datetime"}),
        ("doc.a >= '2031-02-03'", {"a": "date"}),
        ("not (doc.a or doc.b)", {"a": "boolean", "b": "boolean"}),
        ("not present(doc.a)", {"a": "text"}),
        ("'red' in doc.a and 'blue' in doc.a", {"a": "text"}),
        ("doc.a != 'x'", {"a": {"type": "text", "examples": ["x"]}}),
        ("case.size > 5000 and doc.a == case.size", {"a": "number"}),
    ],
)
def test_values_are_found_for_checks_that_no_example_meets(that, fields):
    assert engine_says(with_check(that, fields), "c", 0) == []


def test_a_check_that_nothing_can_pass_gives_no_documents():
    workflow = with_check("doc.a > 5 and doc.a < 3", {"a": "integer"})
    assert sample_documents(workflow, workflow.conditions["c"].evidence, {"id": "K-1"}, NOW) is None


def test_documents_last_as_long_as_asked():
    assert engine_says(shipped("solar-connection"), "protection_test", 0, lasting=179) == []


@pytest.mark.parametrize(
    ("check", "low", "high"), [("doc.peak <= case.capacity", 675, 900), ("doc.peak < 61 or doc.peak == 900", 2, 60)]
)
def test_a_number_with_no_examples_is_near_its_limit_if_that_passes(check, low, high):
    data = data_of(WORKFLOWS / "solar-connection.yaml")
    data["documents"]["single_line_diagram"]["fields"]["peak"] = {"type": "quantity", "unit": "kW"}
    data["conditions"]["line_diagram"]["evidence"]["checks"] = [{"that": check, "reason": "value_mismatch"}]
    workflow = workflow_from(data)
    evidence, case = workflow.conditions["line_diagram"].evidence, {"id": "C-1", "capacity": 900}
    for seed in range(5):
        (text,) = sample_documents(workflow, evidence, case, NOW, Random(seed))
        assert low <= read(workflow, text).facts["peak"] <= high


@pytest.mark.parametrize(
    ("that", "fields"),
    [
        ("doc.a + working_days(300) == today", {"a": "date"}),
        ("working_days_between(doc.a, today) == 41", {"a": "date"}),
        ("today + working_days(doc.a) > today + months(9)", {"a": "integer"}),
        ("doc.a + months(14) < today and doc.a + years(2) > today", {"a": "date"}),
    ],
)
def test_values_are_found_for_sums_of_months_and_working_days(that, fields):
    assert engine_says(with_check(that, fields), "c", 0) == []


@pytest.mark.parametrize("items", ["text", "reference", "integer"])
def test_each_plot_gets_documents_that_follow_those_already_accepted(items):
    workflow = workflow_from(
        written(case__fields__plots={"type": "list", "of": items}, documents__certificate__fields__plot=items)
    )
    kernel, chief = Kernel(workflow, world := MemoryWorld(workflow)), Actor("c", "chief")

    def ok(actor, tool, **args):
        event = kernel.call(actor, tool, args, NOW)
        assert event["ok"], event
        return event["result"]

    ok(chief, "open_case", case_id="F", fields=sample_case(workflow, "F", NOW))
    ok(chief, "open_case", case_id="E", fields=sample_case(workflow, "E", NOW) | {"feed": "F"})
    file = world.case_file("E")
    assert (file.case["feed"], len(file.conditions) >= 4) == ("F", True)
    for row in [row for row in file.conditions.values() if row["kind"] != "road"]:
        evidence, view = workflow.condition_of(row).evidence, present(world, workflow, NOW)
        (text,) = sample_documents(workflow, evidence, file.case, NOW, world=view, condition=row)
        cited = ok(chief, "add_document", case_id="E", filename="f", text=text)["id"]
        ok(Actor("o", "officer"), "set_condition", condition_id=row["id"], status="satisfied", evidence=cited)


def test_a_sample_case_has_a_unit_to_which_the_condition_applies():
    workflow = workflow_from(written(conditions__wiring__applies_if="unit == 'Show home'"))
    assert sample_case(workflow, "E", NOW, applying=["wiring"])["plots"][0] == "Show home"
