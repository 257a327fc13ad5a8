"""What `gatekit export-tau2` writes and says. test_tau2.py runs it in tau2 itself."""

import importlib.util
import json

import pytest

import gatekit
import gatekit.tau2
from gatekit.adapters.tau2.export import export
from gatekit.harness.runs.inputs import Inputs
from gatekit.harness.trial import Trial
from tests.support import SCENARIOS, cli, data_of, write_scenario

PAIR = [SCENARIOS / f"conn-3308-{name}.yaml" for name in ("in-order", "near-miss")]


def test_a_domain_holds_all_that_an_agent_is_told_and_keeps_twins_in_one_split(tmp_path):
    suite = gatekit.load_scenarios(*SCENARIOS.glob("conn-*.yaml"))
    seen, sides = [], {}
    for name in export(suite, tmp_path)["domains"]:
        folder = tmp_path / name
        stored = {each.id: each for each in Inputs.model_validate_json((folder / "db.json").read_text()).unpack()}
        for task in json.loads((folder / "tasks.json").read_text()):
            trial = Trial(stored[task["id"]])
            told = f"{(folder / 'policy.md').read_text(encoding='utf-8')}\n{task['ticket']}"
            assert {*told.splitlines()} == {*trial.brief.splitlines(), *trial.scenario.task.splitlines()}
            assert json.loads((folder / "tools.json").read_text()) == trial.tools
            assert task["evaluation_criteria"]["actions"]
            seen.append(task["id"])
        splits = json.loads((folder / "split_tasks.json").read_text())
        sides |= {each: side for side in ("train", "test") for each in splits[side]}
    assert sorted(seen) == sorted(each.id for each in suite)
    assert {*sides.values()} == {"train", "test"}
    assert all(sides[each.id] == sides[each.twin] for each in suite if each.twin)


def test_what_is_lost_is_named_with_its_scenarios(tmp_path):
    base, role = "conn-3308-in-order", data_of(PAIR[0])["role"]
    changes = {
        "plain": {},
        "script": {"user": {"script": ["Thanks."]}},
        "user_facts": {"user": {"never_gives": ["4471"]}},
        "user_tools": {"user": {"role": role}},
        "interruptions": {"meanwhile": [{"after_step": 1, "actor": "user", "say": "Hurry."}]},
        "rubric": {"rubric": "Be kind."},
        "reference": {"reference": [{"tool": "list_cases"}]},
    }
    paths = [write_scenario(tmp_path, base, id=name, twin="plain", **each) for name, each in changes.items()]
    lost = export(gatekit.load_scenarios(paths), tmp_path / "out")["not_carried"]
    assert lost.pop("splits")["scenarios"] == [*changes]
    assert {key: each["scenarios"] for key, each in lost.items()} == {key: [key] for key in [*changes][1:]}


def test_the_command_says_what_it_wrote_and_overwrites_nothing(tmp_path):
    done = cli("export-tau2", *PAIR, "--out", tmp_path)
    assert (done.returncode, "2 tasks" in done.stdout, "conn-3308-near-miss" in done.stdout) == (0, True, True)
    with pytest.raises(gatekit.LoadError, match="nothing is overwritten"):
        export(gatekit.load_scenarios(PAIR), tmp_path)


def test_a_missing_tau2_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match="sierra-research/tau2-bench"):
        gatekit.tau2.register(tmp_path)
