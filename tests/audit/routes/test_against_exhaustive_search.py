"""Each rule is switched off in each tool in turn. The audit must find what the exhaustive search does."""

from dataclasses import replace

import pytest

from gatekit.audit.routes.audit import audit_routes
from gatekit.core.world import MemoryWorld
from tests.audit.routes.exhaustive import ANY, Exhaustive, breaches_in, switches
from tests.audit.routes.made_up import random_workflow, workflow_with
from tests.audit.routes.replaying import replay
from tests.support import WORKFLOWS, shipped, workflow_from

QUICK_SEEDS = (1, 3, 4)
QUICK = ("new-connection", "permit-receipt", "travel-permit")
# The exhaustive search has no units, links or waits, and these gates need them.
BEYOND_IT = ("condition-discharge", "g99-connection", "self-lay-site")
BOUNDS = {
    "planning-permission": {"large": True},
    "phased-generator": {
        "large": True,
        "left_open": ("site_test", "simulation", "reactive_trial"),
        "in_turn": ("earthing", "type_test", "metering", "export_limiter", "voltage_trial", "frequency_trial"),
    },
}


def proven(workflow):
    """What the audit claims. Each claim must be in the last event of its witness, when that is replayed."""
    claims = set()
    for rule, tool in switches(workflow):
        legacy = replace(workflow, unenforced=frozenset([(rule, tool)]))
        for finding in audit_routes(legacy).audit["findings"]:
            assert finding["witness"] or finding["level"] == "warning"
            if finding["witness"] and finding["rule"]:
                trace = replay(legacy, finding["witness"])
                kinds = {finding["subject"]} & workflow.requirements.keys()
                claimed = {(rule, tool, subject) for subject in (ANY, *kinds)}
                assert claimed <= breaches_in(legacy, trace[-1], MemoryWorld(legacy, trace)), finding
                claims |= claimed
    return claims


def compare(workflow, **bounds):
    reachable, claimed = Exhaustive(workflow, **bounds).run(), proven(workflow)
    assert {"missed": reachable - claimed, "invented": claimed - reachable} == {"missed": set(), "invented": set()}
    return reachable


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(path.stem, marks=[] if path.stem in QUICK else [pytest.mark.soak])
        for path in sorted(WORKFLOWS.glob("*.yaml"))
        if path.stem not in BEYOND_IT
    ],
)
def test_a_shipped_workflow(name):
    workflow = shipped(name)
    # A workflow with no roles is only for auditing a log, and nobody can call anything.
    assert bool(compare(workflow, **BOUNDS.get(name, {}))) == bool(workflow.roles)


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[] if seed in QUICK_SEEDS else [pytest.mark.soak]) for seed in range(27)]
)
def test_a_random_workflow(seed):
    assert compare(workflow_from(random_workflow(seed)))


def test_a_workflow_with_clocks():
    clocks = {
        "validity": {"of": "case", "runs_in": ["approved"], "paused_in": ["suspended"], "allow": "years(3)"},
        "reply": {"of": ["c0"], "runs_in": ["open"], "allow": "working_days(10)"},
    }
    conditions = {"c0": {"decided_by": ["clerk"]}, "c1": {"decided_by": ["chief"]}}
    assert ("role", "set_clock", ANY) in compare(
        workflow_from(workflow_with("book", conditions=conditions, clocks=clocks))
    )
