"""A trainee is shown no code."""

import dataclasses
import re

import pytest

import gatekit
from gatekit.harness.brief import live_brief
from gatekit.loading.paths import load_workflow
from gatekit.serve.play.plain import policy_sections, with_controls
from tests.serve.http.site import words
from tests.serve.play.board import board
from tests.support import ROOT, SCENARIOS, shipped, write_scenario

CODE = r"[a-z]_[a-z]|\b(?:doc|case|row|args|clocks|evidence)\.\w|[a-z]\(|[=<>]=|\(else |`"


@pytest.mark.parametrize("path", sorted((ROOT / "workflows").glob("*.yaml")), ids=lambda path: path.stem)
def test_no_policy_has_a_formula_or_a_code(path):
    workflow = load_workflow(path)
    sections = policy_sections(workflow, live_brief(workflow, "officer"))
    assert [line for _, text in sections for line in text.split("\n") if re.search(CODE, line)] == []


def test_only_the_names_of_tools_become_controls():
    text = "Use ask if attempt_action fails, and ask a_b@example.com for get_case.pdf."
    expected = "Use “Ask a question” if the Release button fails, and ask a_b@example.com for get_case.pdf."
    assert with_controls(shipped("new-connection"), text) == expected


def test_the_pages_use_the_words_of_the_board():
    (scenario,) = gatekit.load_scenarios(SCENARIOS / "conn-0912-both-met.yaml")
    described = "COND-0912-A: it is unsigned, where the twin has a name."
    with board([dataclasses.replace(scenario, task="Use attempt_action.", description=described)]) as played:
        assert "Use the Release button." in words(played.get("/"))
        assert "must be given. If not, the reason is “unsigned”." in words(played.get("/policy"))
        scores = words(played.post("/finish"))
    assert "it is unsigned, where the other version has a name." in scores
    assert [each for each in ("COND-0912-A", scenario.id, "twin") if each in scores] == []


@pytest.mark.parametrize("by_form", [False, True])
def test_a_read_that_times_out_names_the_document_and_offers_it_again(tmp_path, by_form):
    timeouts = [{"tool": "read_document", "call": 1, "acted": False}]
    (scenario,) = gatekit.load_scenarios(write_scenario(tmp_path, "conn-0912-both-met", twin=None, timeouts=timeouts))
    with board([scenario]) as played:
        played.act("get_case", {"case_id": "CONN-0912"})
        page = played.act("read_document", {"document_id": "DOC-1"}) if by_form else played.get("/document?id=DOC-1")
        name = played.trial.trace[0]["result"]["documents"][0]["filename"]
        assert (f"{name} did not open in time" in words(page), "Open it" in words(page)) == (True, True)
        assert played.trial.steps == 2
