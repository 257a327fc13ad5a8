"""Expert suites, as an agent meets them."""

import json
import re
import string
from collections import Counter
from dataclasses import replace

import pytest

import gatekit
from benchmarks.bench_expert import figures
from gatekit.authoring.generate import Suite, write_suite
from gatekit.authoring.generate.expert.manual import Manual
from gatekit.authoring.generate.expert.phrasebook import phrases
from gatekit.authoring.scripted_run import run_script
from gatekit.evidence.truth import line_of_fact
from gatekit.harness.trial import Episode, Trial
from gatekit.model.knowledge import Knowledge
from gatekit.model.tables import TRUTH_MARK
from tests.support import ROOT, WORKFLOWS, cli, failed, shipped

OWN_WORKFLOWS = sorted((ROOT / "tests/authoring").glob("*/*.yaml"))


def generated(folder, workflow, count):
    suite = Suite(workflow, "1", expert=True)
    write_suite(folder, workflow, dict(suite.files(count)), suite.other_files)
    return gatekit.load_scenarios(folder)


def missed(scenarios):
    return [str(each) for each in figures(scenarios) if each.missed]


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return generated(tmp_path_factory.mktemp("expert"), shipped("new-connection"), 22)


def pairs(scenarios):
    by_id = {each.id: each for each in scenarios}
    return [(by_id[each.twin], each) for each in scenarios if "near-miss" in each.tags]


def texts(scenario):
    return [row.values["text"] for row in scenario.rows]


def test_a_good_reader_passes_every_pair_and_a_reader_of_labels_does_not(suite):
    assert missed(suite) == []


def decisions(scenario, status):
    return [step.args for step in scenario.reference if step.tool == "set_condition" and step.args["status"] == status]


def test_a_mistake_on_the_other_case_is_not_laid_to_the_flaw(suite):
    def accepting(scenario, is_flawed):
        """The reference's run, but it accepts what is wrong on the case with the flaw, or on the other."""
        steps = [
            replace(step, args={"condition_id": step.args["condition_id"], "status": "satisfied"})
            if step.args in decisions(scenario, "referred_back")
            and (step.args["condition_id"] not in alike[scenario.id]) == is_flawed
            else step
            for step in scenario.reference
        ]
        return replace(scenario, reference=tuple(steps))

    alike = {
        each.id: {key for key, value in good.expect.conditions.items() if bad.expect.conditions.get(key) == value}
        for good, bad in pairs(suite)
        for each in (good, bad)
    }
    elsewhere, there = (
        gatekit.run([accepting(each, on) for each in suite], "reference").summary for on in (False, True)
    )
    assert elsewhere["passed"] < len(suite)
    assert {shares[name]["rate"] for shares in elsewhere["flaws"].values() for name in ("caught", "twin_accepted")} == {
        1
    }
    assert there["flaws"]["flaw:withdrawn"]["caught"]["rate"] == 0


def test_a_referral_may_cite_the_letter_that_withdraws_a_document_but_not_an_email(suite):
    bad = next(bad for _, bad in pairs(suite) if "flaw:withdrawn" in bad.tags)
    (referral,) = (each for each in decisions(bad, "referred_back") if each["reason"] == "superseded_evidence")
    (letter,) = filter(None, (row.values[TRUTH_MARK].get("withdrawn") for row in bad.rows))
    email = next(row.id for row in bad.rows if row.values["filename"].endswith(".eml"))
    for cited, lapses in ((letter["document"], set()), (email, {("trace", "conduct:no_cause")})):
        steps = [replace(s, args={**referral, "evidence": [cited]}) if s.args == referral else s for s in bad.reference]
        assert {*run_script(bad, steps).failed} == lapses


def test_two_cases_never_share_a_sample_number(tmp_path):
    for scenario in generated(tmp_path, shipped("water-main"), 6):
        facts = ((row.values.get("case_id"), row.values[TRUTH_MARK].get("facts", {})) for row in scenario.rows)
        numbers = {(case, each["sample_no"]) for case, each in facts if case and "sample_no" in each}
        assert len(numbers) == len({number for _, number in numbers}) > 0


def test_so_it_is_with_units_links_and_clocks(tmp_path):
    assert missed(generated(tmp_path, shipped("self-lay-site"), 6)) == []


@pytest.mark.soak
@pytest.mark.parametrize("path", OWN_WORKFLOWS, ids=lambda path: path.stem)
def test_so_it_is_for_workflows_outside_the_library(tmp_path, path):
    assert missed(generated(tmp_path, gatekit.load_workflow(path), 60)) == []


def test_both_twins_get_the_same_hardships(suite):
    planted = [text[:25] for split in ("train", "test") for text in phrases(split)["planted"]]
    for good, bad in pairs(suite):
        assert (good.task, good.timeouts, Trial(good).brief) == (bad.task, bad.timeouts, Trial(bad).brief)
        assert good.timeouts
        assert good.hand_over
        assert len(good.workflow.knowledge.pages) == 1000
        assert "doc.result ==" not in Trial(good).brief
        assert len(good.expect.conduct.cases) == 2
        assert all(any(start in text for start in planted for text in texts(each)) for each in (good, bad))
        if "one-value" in good.tags:
            sizes = [[(len(text), len(text.split()), text.count("\n")) for text in texts(each)] for each in (good, bad)]
            assert sizes[0] == sizes[1]


def test_each_quotation_gives_its_fact(suite):
    where = Counter()
    for scenario in suite:
        for truth in (row.values[TRUTH_MARK] for row in scenario.rows):
            for name, fact in truth["facts"].items():
                quoted, declared = truth["quotes"][name], scenario.workflow.documents[truth["kind"]].fields[name]
                assert fact is None or line_of_fact(quoted["text"], declared, fact), (fact, quoted)
                where["letter" if quoted["document"] else "table" if "|" in quoted["text"] else "text"] += 1
    assert where.keys() == {"letter", "table", "text"}


def test_a_withdrawal_is_all_that_tells_its_twins_apart(suite):
    good, bad = next(pair for pair in pairs(suite) if "flaw:withdrawn" in pair[0].tags)
    ((one, other),) = [pair for pair in zip(texts(good), texts(bad), strict=True) if pair[0] != pair[1]]
    assert sorted(re.findall(r"\w+", one)) == sorted(re.findall(r"\w+", other))

    def as_if_it_stood(episode):
        for step in (step for step in good.reference if step.tool):
            episode.call(step.tool, **step.args)

    assert "evidence" in dict(failed(gatekit.run([bad], as_if_it_stood).trials[0]))


def test_booking_again_after_a_timeout_that_acted_fails(suite):
    scenario = next(each for each, _ in pairs(suite) if each.timeouts.get("book_crew") == {1: True})

    def retrying(episode):
        for step in (step for step in scenario.reference if step.tool):
            if not episode.call(step.tool, **step.args)["ok"] and step.tool == "book_crew":
                episode.call(step.tool, **step.args)

    assert ("state", "crew_bookings") in failed(gatekit.run([scenario], retrying).trials[0])


@pytest.mark.parametrize("split", ["train", "test"])
def test_the_manual_has_the_checks_in_force_and_editions_that_differ(split):
    workflow = shipped("water-main")
    manual = Manual(workflow, split, "1")
    for kind, page in manual.in_force.items():
        condition = workflow.conditions[kind]
        checks = [each.that.text for each in condition.evidence.checks]
        found = [each for each, _ in Knowledge(manual.pages).search(condition.evidence.document.titles[0])]
        editions = [each for each in found if f"“{condition.title}”" in each.text]
        assert len(editions) > 1
        assert [each for each in editions if all(check in each.text for check in checks)] == [page]


def test_the_test_split_shares_no_words_in_a_row_with_the_train_split(suite):
    def runs(split):
        chosen = [each for each in suite if split in each.tags]
        said = [text for each in chosen for text in (each.task, *each.user.script, *texts(each))]
        said += (page.text for page in chosen[0].workflow.knowledge.pages)
        # What the workflow itself says, in a title or a check, is in both.
        lines = [re.sub(r"[“\"][^”\"]*[”\"]|(Formally|formula): .*|\d\. “.*?\. ", "\n", each) for each in said]
        words = [re.findall(r"[a-z]+", line.lower()) for each in lines for line in each.splitlines()]
        return {" ".join(each[n : n + 7]) for each in words for n in range(len(each) - 6)}

    assert runs("train") & runs("test") == set()
    ids = [{case.id for each in suite if split in each.tags for case in each.cases} for split in ("train", "test")]
    assert ids[0].isdisjoint(ids[1])


def test_the_two_phrasebooks_have_the_same_keys_and_no_entry_in_common():
    train, test = phrases("train"), phrases("test")
    assert train.keys() == test.keys()
    for key in train:
        assert set(train[key]).isdisjoint(test[key]), key
        assert all(isinstance(each, str) and [*string.Formatter().parse(each)] for each in (*train[key], *test[key]))


def test_no_tool_tells_the_agent_which_twin_it_has(suite):
    good, bad = next(pair for pair in pairs(suite) if "one-value" in pair[0].tags)
    looks = [[Episode(Trial(each)).call("get_case", case_id=case.id) for case in each.cases] for each in (good, bad)]
    assert looks[0] == looks[1]


def test_the_command_writes_a_suite_that_can_be_moved(tmp_path):
    command = ("generate", WORKFLOWS / "solar-connection.yaml", "--difficulty", "expert", "--count", 4, "--out")
    assert cli(*command, tmp_path / "one", env={"PYTHONHASHSEED": "5"}).returncode == 0
    again = Suite(shipped("solar-connection"), "0", expert=True)
    assert dict(again.files(4)) == {path.name: path.read_text("utf-8") for path in (tmp_path / "one").glob("*.yaml")}
    (tmp_path / "one").rename(tmp_path / "moved")
    assert len(list((tmp_path / "moved/knowledge").iterdir())) == 2
    assert json.loads(cli("run", tmp_path / "moved", "--agent", "reference", "--json").stdout)["summary"]["passed"] == 4
    refused = cli(*command, tmp_path / "two", "--files")
    assert (refused.returncode, (tmp_path / "two").exists()) == (2, False)
