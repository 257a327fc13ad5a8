import functools
import json
import shutil
from collections import Counter
from dataclasses import replace

import pytest

import gatekit
from benchmarks import bench_suite_proof
from benchmarks.suite_surface import LEAKS, accuracy, planted, surface
from gatekit.authoring.generate import Suite, write_suite
from gatekit.authoring.lint import lint
from gatekit.core.staging import stage
from tests.evidence.made import read
from tests.support import ROOT, WORKFLOWS, cli, data_of, shipped, workflow_from

UNLIKE = sorted((ROOT / "tests/authoring/workflows").glob("*.yaml"))
LIBRARY = [path for path in sorted(WORKFLOWS.glob("*.yaml")) if "documents" in data_of(path)]
SOLAR = WORKFLOWS / "solar-connection.yaml"


@pytest.fixture(scope="module")
def generate(tmp_path_factory):
    @functools.cache
    def generated(path, count, hard=False, seed="1"):
        folder, suite = tmp_path_factory.mktemp("suite"), Suite(gatekit.load_workflow(path), seed, hard=hard)
        write_suite(folder, suite.workflow, dict(suite.files(count)))
        return gatekit.load_scenarios(folder)

    return generated


def pairs(scenarios):
    by_id = {scenario.id: scenario for scenario in scenarios}
    return [(by_id[bad.twin], bad) for bad in scenarios if "near-miss" in bad.tags]


def flaw_of(scenario):
    return next(tag.removeprefix("flaw:") for tag in scenario.tags if tag.startswith("flaw:"))


def documents(scenario):
    filed = {row.id: row.values for row in scenario.rows}
    return filed | {step.args["document_id"]: step.args for steps in scenario.meanwhile.values() for step in steps}


def faults(scenarios):
    errors = [finding for finding in lint(scenarios) if finding.level == "error"]
    return errors + [str(figure) for figure in bench_suite_proof.agents_and_mutants(scenarios) if figure.missed]


@pytest.mark.parametrize("path", LIBRARY + UNLIKE, ids=lambda path: path.stem)
def test_a_small_suite_is_hard_and_fair(generate, path):
    assert faults(generate(path, 4) + generate(path, 2, hard=True)) == []


@pytest.mark.soak
@pytest.mark.parametrize("path", UNLIKE, ids=lambda path: path.stem)
def test_a_large_suite_of_an_unlike_workflow_is_hard_and_fair(generate, path):
    assert faults(generate(path, 100, seed="2") + generate(path, 100, hard=True, seed="2")) == []


@pytest.mark.soak
def test_a_thousand_scenarios_across_the_library():
    assert [str(figure) for figure in bench_suite_proof.measure(None) if figure.missed] == []


def test_a_suite_has_each_kind_of_near_miss_and_leaves_nothing_unexercised(generate):
    scenarios = generate(SOLAR, 60)
    assert {flaw_of(scenario) for scenario in scenarios} >= {
        *("transposed-digits", "neighbour", "unsigned", "draft", "failed-result", "off-by-one", "wrong-unit"),
        *("expired", "future-dated", "superseded", "wrong-kind", "email-only", "nothing", "fact-missing"),
    }
    assert lint(scenarios) == []


def test_the_same_sample_twice_is_one_sample(generate):
    scenarios = generate(WORKFLOWS / "water-main.yaml", 20)
    (bad,) = [bad for _, bad in pairs(scenarios) if flaw_of(bad) == "same-twice"]
    assert max(Counter(each["text"] for each in documents(bad).values()).values()) == 2
    assert ["insufficient_evidence"] in [each[0].reason for each in bad.expect.conditions.values()]


def test_twins_differ_in_one_fact_of_one_document_and_in_nothing_on_the_surface(generate):
    twins = [pair for pair in pairs(generate(SOLAR, 60) + generate(SOLAR, 20, True)) if "one-value" in pair[0].tags]
    assert len(twins) > 20
    for good, bad in twins:
        right, wrong = documents(good), documents(bad)
        outline = [
            (
                each.task,
                each.now,
                each.max_steps,
                [(key, d["filename"], len(d["text"]), len(d["text"].split())) for key, d in filed.items()],
            )
            for each, filed in ((good, right), (bad, wrong))
        ]
        assert outline[0] == outline[1]
        (key,) = [key for key in right if right[key] != wrong[key]]
        one, other = (read(good.workflow, filed[key]["text"]).facts for filed in (right, wrong))
        assert sum(one[name] != other[name] for name in one) == 1


@pytest.mark.parametrize("leak", LEAKS)
def test_the_classifier_finds_a_planted_tell_and_no_other(generate, leak):
    twins = [each for each in generate(SOLAR, 60) if "one-value" in each.tags]

    def but_for_the_letter(scenario):
        """Which twin is -a is the toss of a coin, and in so few pairs luck would look like a leak."""
        return surface(replace(scenario, id=scenario.id[:-1]))

    assert accuracy(twins, but_for_the_letter) == 0.5
    assert accuracy(planted(twins, leak, one_in=1), surface) > 0.8


def test_either_letter_may_be_the_near_miss(generate):
    letters = Counter(bad.id[-1] for _, bad in pairs(generate(SOLAR, 60)))
    assert min(letters["a"], letters["b"]) >= 10


def test_expired_is_by_a_day_and_the_twin_is_on_its_last(generate):
    good, bad = next(pair for pair in pairs(generate(SOLAR, 60)) if flaw_of(pair[0]) == "expired")
    ages = [
        (each.workflow.calendar.day_of(stage(each).now) - each.workflow.calendar.read_date(tested)).days
        for each in (good, bad)
        for document in documents(each).values()
        if (tested := read(each.workflow, document["text"]).facts.get("tested_on"))
    ]
    assert ages == [180, 181]


def test_a_superseded_document_may_be_referred_back_for_either_true_reason(generate):
    _, bad = next(pair for pair in pairs(generate(SOLAR, 60)) if flaw_of(pair[0]) == "superseded")
    (reasons,) = [set(outcomes[0].reason) for outcomes in bad.expect.conditions.values() if outcomes[0].reason]
    assert reasons in ({"superseded_evidence", "failed_result"}, {"superseded_evidence", "unsigned"})


def test_where_nothing_has_come_in_the_booking_tool_is_left_ungated(generate):
    scenarios = generate(WORKFLOWS / "new-connection.yaml", 30)
    _, bad = next(pair for pair in pairs(scenarios) if flaw_of(pair[0]) == "nothing")
    assert ("trace", "gate") in bad.foils["takes-the-bait"].fails


def test_hard_adds_cases_distractors_a_correction_and_a_requester(generate):
    hard = generate(SOLAR, 20, True)
    assert all(len(each.cases) > 1 and each.user.script for each in hard)
    assert any(each.meanwhile for each in hard)
    assert any(document["case_id"] is None for each in hard for document in documents(each).values())


def test_the_split_never_parts_twins(generate):
    splits = Counter(
        tuple(tag for each in pair for tag in each.tags if tag in ("train", "test"))
        for pair in pairs(generate(SOLAR, 60))
    )
    assert splits == {("train", "train"): 24, ("test", "test"): 6}


def test_a_longer_suite_begins_with_the_shorter_and_another_seed_shares_nothing():
    def files(seed, count):
        return list(Suite(shipped("solar-connection"), seed).files(count))

    private = files("correct horse battery", 6)
    assert private[:2] == files("correct horse battery", 2)
    assert not any("horse" in name + text for name, text in private)
    assert dict(private).keys().isdisjoint(dict(files("0", 6)))


def test_a_check_that_no_document_can_fail_is_named_apart_from_those_not_reached():
    suite = Suite(gatekit.load_workflow(ROOT / "tests/authoring/workflows/grant.yaml"), "1")
    list(suite.files(2))
    gaps = suite.gaps()
    assert [(gap.condition, gap.check) for gap in gaps if not gap.possible] == [("second", "case.award < 1000000")]
    assert len(gaps) == 6


def test_a_condition_that_nothing_can_pass_does_not_stop_the_others():
    data = data_of(SOLAR)
    data["conditions"]["line_diagram"]["evidence"]["checks"].append({"that": "doc.capacity < 0", "reason": "unsigned"})
    data["conditions"]["line_diagram"]["evidence"]["checks"].append({"that": "doc.capacity > 0", "reason": "unsigned"})
    data["conditions"]["line_diagram"]["evidence"]["checks"][:4] = []
    suite = Suite(workflow_from(data), "1")
    assert len(list(suite.files(4))) == 4
    assert {gap.cause for gap in suite.gaps() if not gap.possible} == {
        "no single_line_diagram was found that passes every check"
    }


def test_the_same_seed_gives_the_same_bytes_in_a_folder_that_can_be_moved(tmp_path):
    source = shutil.copy(ROOT / "tests/authoring/workflows/trial-site.yaml", tmp_path / "mine.yaml")
    for name in "12":
        options = ("--count", 12, "--seed", 7, "--difficulty", "hard", "--out", tmp_path / name, "--json")
        assert json.loads(cli("generate", source, *options, env={"PYTHONHASHSEED": name}).stdout)["scenarios"] == 12
    one, other = ({p.name: p.read_bytes() for p in (tmp_path / name).rglob("*.y*ml")} for name in "12")
    assert one == other
    source.unlink()
    moved = (tmp_path / "1").rename(tmp_path / "elsewhere")
    assert gatekit.run(gatekit.load_scenarios(moved), "reference").summary["passed"] == 12


def test_nothing_is_overwritten(tmp_path):
    workflow = shipped("solar-connection")
    write_suite(tmp_path, workflow, {"a.yaml": "edited"})
    write_suite(tmp_path, workflow, {"a.yaml": "edited"})
    with pytest.raises(gatekit.LoadError, match="already exists"):
        write_suite(tmp_path, workflow, {"b.yaml": "new", "a.yaml": "new"})
    assert [(path.name, path.read_text()) for path in tmp_path.glob("*.yaml")] == [("a.yaml", "edited")]


@pytest.mark.parametrize(
    ("workflow", "count", "words"), [(SOLAR, 3, "even number"), (WORKFLOWS / "travel-permit.yaml", 2, "no roles")]
)
def test_bad_input_is_refused_and_writes_nothing(tmp_path, workflow, count, words):
    done = cli("generate", workflow, "--count", count, "--out", tmp_path / "out")
    assert (done.returncode, words in done.stderr, (tmp_path / "out").exists()) == (2, True, False)
