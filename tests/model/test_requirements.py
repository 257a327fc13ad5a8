"""`decide`, against a model that lists every way to meet a requirement and counts nothing."""

from collections import Counter
from random import Random

from gatekit.model.requirements import Standing, decide
from tests.random_requirements import is_met, kinds_in, random_requirement
from tests.support import workflow_from

KINDS = list("abcdef")


def compiled(written):
    data = {"gatekit": 1, "workflow": "w", "conditions": {kind: {} for kind in KINDS}}
    return workflow_from(data | {"actions": {"go": {"requires": written}}}).actions["go"].requires


def test_decide_agrees_with_a_model_of_the_rule():
    seen = Counter()
    for seed in range(300):
        rng = Random(seed)
        requirement = compiled(written := random_requirement(rng, KINDS))
        for _ in range(20):
            standings = dict(zip(KINDS, rng.choices(list(Standing), [4, 1, 2, 1], k=len(KINDS)), strict=True))
            met = {kind for kind in KINDS if standings[kind] is Standing.MET}
            exempt = {kind for kind in KINDS if standings[kind] is Standing.NOT_APPLICABLE}
            decision, about = decide(requirement, standings.get), (seed, written, standings)
            assert decision.met == is_met(written, met, exempt), about
            # The reasons are true, and are all that there is to put right.
            assert decision.unmet.items() <= {(kind, standings[kind]) for kind in {*kinds_in(written)} - met}, about
            assert is_met(written, met | {*decision.unmet}, exempt - {*decision.unmet}), about
            seen[decision.met, is_met(written, met), is_met(written, met | exempt)] += 1
    # Met outright, met by an exemption, unmet in spite of one, and unmet outright.
    assert len(seen) == 4
    assert min(seen.values()) > 200


def test_the_reasons_leave_out_groups_that_are_met_and_keep_declared_order():
    requirement = compiled(["f", {"any_of": ["a", "b"]}, {"at_least": 2, "of": ["e", "b", {"all_of": ["c", "f"]}]}])
    decision = decide(requirement, lambda kind: Standing.MET if kind == "b" else Standing.UNMET)
    assert list(decision.unmet) == ["f", "e", "c"]
