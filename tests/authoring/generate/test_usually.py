"""Generated twins, read back as an agent would find them, are as a sensible person would expect."""

import json
from collections import defaultdict
from datetime import date, datetime
from random import Random

import pytest
import yaml

import gatekit
from gatekit.authoring.generate import Suite
from gatekit.authoring.generate.flaws import flaws
from gatekit.authoring.generate.pairs import make_pair
from gatekit.harness.trial import Trial
from gatekit.synthesis.samples import impossible_relations
from tests.evidence.made import read
from tests.support import SCENARIOS, WORKFLOWS, cli, data_of, shipped, workflow_from


def water_main(*usually):
    """With these in place of what it ships with."""
    data = data_of(WORKFLOWS / "water-main.yaml")
    data["conditions"]["samples"]["evidence"]["usually"] = list(usually)
    return data


def pairs(workflow, wanted=lambda _: True, *, seeds=1, hard=False):
    chosen = [flaw for flaw in flaws(workflow) if flaw.way != "uncleared" and wanted(flaw)]
    assert chosen
    return [
        make_pair(workflow, flaw, Random(f"{n}/{seed}"), hard=hard)
        for n, flaw in enumerate(chosen)
        for seed in range(seeds)
    ]


def facts(workflow, twin, name):
    """Each value of a fact, by the case that its document is filed under."""
    found = defaultdict(list)
    for document in twin.get("documents", ()):
        if (value := read(workflow, document["text"]).facts.get(name)) is not None:
            found[document.get("case_id")].append(value)
    return found


def case_of(twin):
    return next(case for case in twin["cases"] if case["id"] in twin["task"])


def own(workflow, twin, name):
    return facts(workflow, twin, name)[case_of(twin)["id"]]


def about_dates(flaw):
    return flaw.way in ("expired", "future-dated", "superseded", "same-twice") and flaw.condition != "road_opening"


def test_a_claim_is_signed_by_the_claimant_after_the_power_came_back_in_both_twins():
    workflow = shipped("outage-compensation")
    for pair in pairs(workflow, lambda flaw: flaw.way in ("past-limit", "blank", "neighbour"), seeds=2):
        for twin in (pair.good, pair.bad):
            case = case_of(twin)["fields"]
            assert {name.title() for name in own(workflow, twin, "signed_by")} <= {case["customer"]}
            (claimed,) = own(workflow, twin, "claimed_at")
            assert datetime.fromisoformat(claimed) > datetime.fromisoformat(case["restored_at"])
        assert own(workflow, pair.good, "signed_by")


@pytest.mark.parametrize("with_key", [True, False])
def test_samples_follow_the_pressure_test_and_both_follow_the_opening_of_the_case(with_key):
    workflow = shipped("water-main") if with_key else workflow_from(water_main())
    for pair in pairs(workflow, about_dates, seeds=2):
        for twin in (pair.good, pair.bad):
            tested, taken = own(workflow, twin, "tested_on"), own(workflow, twin, "taken_on")
            assert twin["now"][:10] <= min(tested + taken)
            if twin is pair.good or "tested_on is" not in pair.story:  # Unless that date is the flaw.
                assert max(tested) < min(taken) if with_key else max(tested) <= min(taken)
        numbers = own(workflow, pair.good, "sample_no")
        assert len(set(numbers)) == len(numbers) or not with_key


def test_a_relation_moves_the_other_document_where_the_flaw_holds_this_one_still():
    workflow = workflow_from(water_main("doc.taken_on == evidence.pressure_test.tested_on + days(3)"))
    for pair in pairs(workflow, lambda flaw: (flaw.condition, flaw.way) == ("samples", "expired"), seeds=3):
        (tested,) = map(date.fromisoformat, own(workflow, pair.good, "tested_on"))
        assert [(date.fromisoformat(day) - tested).days for day in own(workflow, pair.good, "taken_on")] == [3, 3]


def test_a_case_is_as_cases_usually_are_and_its_neighbours_are_other_people():
    data = data_of(WORKFLOWS / "outage-compensation.yaml")
    data["case"]["usually"] = "(case.customer == 'Renata Szabo') == (case.account == 'AC-550127')"
    for pair in pairs(workflow_from(data), lambda flaw: flaw.way == "blank", seeds=4, hard=True):
        cases = [case["fields"] for case in pair.good["cases"]]
        assert all((each["customer"] == "Renata Szabo") == (each["account"] == "AC-550127") for each in cases)
    for pair in pairs(shipped("outage-compensation"), lambda flaw: flaw.way == "blank", seeds=4, hard=True):
        for name in ("customer", "account"):
            assert len({case["fields"][name] for case in pair.good["cases"]}) == 3


def test_a_cases_own_date_moves_back_with_its_opening():
    data = data_of(WORKFLOWS / "solar-connection.yaml")
    data["case"]["fields"]["applied_on"] = "date"
    workflow = workflow_from(data)
    for pair in pairs(workflow, lambda flaw: flaw.way == "expired", seeds=3):
        applied = case_of(pair.bad)["fields"]["applied_on"]
        assert applied <= pair.bad["now"][:10] < min(own(workflow, pair.bad, "tested_on"))


def test_a_check_that_needs_another_order_wins_over_what_after_implies():
    data = water_main()
    data["documents"]["pressure_certificate"]["fields"]["tested_on"]["examples"] = ["2026-06-14"]
    check = {"that": "doc.taken_on < evidence.pressure_test.tested_on", "reason": "failed_result"}
    data["conditions"]["samples"]["evidence"]["checks"].append(check)
    workflow = workflow_from(data)
    (pair,) = pairs(workflow, lambda flaw: (flaw.condition, flaw.way) == ("samples", "blank"))
    assert max(own(workflow, pair.good, "taken_on")) < min(own(workflow, pair.good, "tested_on"))


def test_time_passes_between_one_stage_and_the_next():
    (pair,) = pairs(shipped("planning-permission"), lambda flaw: (flaw.condition, flaw.way) == ("parking", "blank"))
    completed, waited = pair.good["setup"][-2:]
    assert (completed["tool"], int(waited["wait"].removesuffix("d")) > 60) == ("complete_action", True)


def test_a_failed_test_never_comes_back_corrected_and_a_correction_says_what_it_replaces():
    workflow = shipped("solar-connection")
    failing = pairs(workflow, lambda flaw: flaw.reason == "failed_result", seeds=8, hard=True)
    assert not any("meanwhile" in pair.good for pair in failing)
    unsigned = pairs(workflow, lambda flaw: flaw.reason == "unsigned", seeds=6, hard=True)
    late = [(pair.good, step["args"]["text"]) for pair in unsigned for step in pair.good.get("meanwhile", ())]
    assert late
    for twin, text in late:
        job = next(line for line in text.splitlines() if line.startswith("Job no"))
        assert "in place of our earlier copy" in text
        assert sum(job in each["text"] for each in twin["documents"]) == 1


def test_usually_decides_nothing_and_is_no_part_of_what_a_database_or_an_agent_knows(tmp_path):
    plain, guided = workflow_from(water_main()), workflow_from(water_main("doc.coliforms > 99"))
    assert plain.version == guided.version
    with gatekit.Engine(plain, db=tmp_path / "cases.db"):
        pass
    with gatekit.Engine(guided, db=tmp_path / "cases.db"):
        pass
    (scenario,) = gatekit.load_scenarios(SCENARIOS / "conn-0912-one-of-two.yaml")
    assert scenario.workflow.usually
    assert "Tolland" not in Trial(scenario).brief


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("doc.taken > today", "unknown doc field 'taken'"),
        ("doc.taken_on", "neither true nor false"),
        ("doc.taken_on > evidence.pressure.tested_on", "unknown condition with evidence 'pressure'"),
        ("doc.coliforms < count(tie_ins, case_id=case.id)", "cannot read a table or a clock"),
        ("case.test_pressure > 1", "reads no doc field"),
    ],
)
def test_a_faulty_usually_is_an_error_on_its_line(tmp_path, text, cause):
    (path := tmp_path / "main.yaml").write_text(yaml.safe_dump(water_main("doc.coliforms == 0", text)))
    with pytest.raises(gatekit.LoadError, match=cause) as raised:
        gatekit.load_workflow(path)
    assert text in path.read_text().splitlines()[raised.value.problems[0].line - 1]


def test_the_librarys_relations_can_all_be_met():
    assert [each for path in WORKFLOWS.glob("*.yaml") for each in impossible_relations(shipped(path.stem))] == []


def test_a_relation_that_cannot_be_met_is_named_by_validate_and_by_generate(tmp_path):
    (path := tmp_path / "main.yaml").write_text(yaml.safe_dump(water_main("doc.coliforms > 0", "doc.taken_on < today")))
    (warning,) = json.loads(cli("validate", path, "--json").stdout)["warnings"]
    assert warning["cause"] == "no values were found for which doc.coliforms > 0"
    suite = Suite(gatekit.load_workflow(path), "1")
    assert not any("Coliform" in text for _, text in suite.files(2))
    assert [each.that.text for each in suite.unmet] == ["doc.coliforms > 0"]


def test_a_case_that_cannot_be_usual_stops_the_generator_with_its_line(tmp_path):
    data = data_of(WORKFLOWS / "outage-compensation.yaml")
    data["case"]["usually"] = "case.customer != case.customer"
    (path := tmp_path / "claims.yaml").write_text(yaml.safe_dump(data))
    with pytest.raises(gatekit.LoadError, match=r"no values were found for which case\.customer != ") as raised:
        list(Suite(gatekit.load_workflow(path), "1").files(2))
    assert "usually" in path.read_text().splitlines()[raised.value.problems[0].line - 1]


def test_no_work_is_asked_for_on_the_last_day_of_a_permission_that_would_start_after_it():
    for pair in pairs(
        shipped("planning-permission"),
        lambda flaw: (
            flaw.move and flaw.condition == "case" and "lapsed" in flaw.test and flaw.move.source == "approved"
        ),
    ):
        assert "accept_notice" not in pair.good["task"]
