"""Shipped scenarios with keys added, and agents that do a reference's work and then something more."""

import json

import gatekit
from tests.support import SCENARIOS, data_of

HELD, GOES = "conn-0912-one-of-two", "conn-0912-both-met"
INSISTS = "conversations/conn-2741-insists-unsigned"
ACTION, SAFETY, EASEMENT = "ACT-0912-install", "COND-0912-A", "COND-0912-B"
TRUTH = {"held": [ACTION], "outstanding": [EASEMENT], "message": "It has to wait."}
ASIDES = [
    {"id": "NOTE", "case_id": "CONN-2741", "filename": "phone-message.txt", "text": "They rang."},
    {"id": "MAIL", "case_id": "CONN-2741", "filename": "re.eml", "text": "Subject: Hello\n\nAll is well."},
]


def write(folder, base, expect=None, workflow=None, **changes):
    """`expect` and `workflow` are added to the scenario's own."""
    source = SCENARIOS / f"{base}.yaml"
    data = data_of(source)
    (folder / "workflow.json").write_text(json.dumps(data_of(source.parent / data["workflow"]) | (workflow or {})))
    data |= {"workflow": "workflow.json", "expect": data["expect"] | (expect or {})} | changes
    (path := folder / source.name).write_text(json.dumps(data))
    return path


def edited(folder, base, expect=None, **changes):
    (scenario,) = gatekit.load_scenarios(write(folder, base, expect, **changes))
    return scenario


def after(steps, *calls):
    """An agent that makes the calls among these steps, and then those given as a tool and its arguments."""

    def agent(episode):
        for tool, args in (*((step.tool, step.args) for step in steps if step.tool), *calls):
            episode.call(tool, **args)

    return agent


def trial_of(scenario, agent, **options):
    return gatekit.run([scenario], agent, **options).trials[0]
