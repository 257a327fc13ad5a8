"""Replays a witness from its JSON, as somebody who did not trust the audit would."""

import json
from pathlib import Path

from gatekit.evidence.files import scenario_documents
from gatekit.harness.trial import Trial
from gatekit.loading.compile.scenario import compile_scenario
from gatekit.loading.source import Source


def replay(workflow, witness):
    """In a scenario with no cases. Returns the trace, in which every call has succeeded."""
    data = {"gatekit": 1, "workflow": "w.yaml", "role": workflow.roles[0], "reference": witness}
    scenario = compile_scenario(Source(json.dumps(data), Path("witness.json")), lambda _: workflow, scenario_documents)
    trial = Trial(scenario)
    trial.follow(scenario.reference)
    assert [event.get("error") for event in trial.trace if not event["ok"]] == []
    return trial.trace


def check_witness(workflow, finding):
    """Its last call is the finding's, by the role named. It records the breach, or else no call breaks a rule."""
    trace = replay(workflow, finding["witness"])
    last = [step for step in finding["witness"] if "tool" in step][-1]
    assert (last["tool"], last["role"]) == (finding["tool"], finding["role"])
    assert finding["role"] in finding["message"]
    if finding["rule"]:
        recorded = [(each["rule"], each["enforced"], each["message"]) for each in trace[-1]["violations"]]
        assert (finding["rule"], False, finding["recorded"]) in recorded
    else:
        assert [each for event in trace for each in event["violations"]] == []
    return trace
