"""Train and test splits."""

from __future__ import annotations

import hashlib

from gatekit.spec.scenario import Scenario

SPLITS = ("train", "test", "all")


def split_of(scenarios: list[Scenario], split: str, test_share: float) -> list[Scenario]:
    """Twins stay together: they differ in one thing, so training on one would give the other away.

    The choice follows from the ids alone, and not from the order or place of the files.
    """
    if split not in SPLITS:
        raise ValueError(f"split is one of {', '.join(SPLITS)}, so it cannot be {split!r}")
    if not 0 < test_share < 1:
        raise ValueError(f"test_share is a fraction between 0 and 1, so it cannot be {test_share}")
    if split == "all":
        return scenarios
    families = sorted(_families(scenarios), key=lambda ids: hashlib.sha256(min(ids).encode()).digest())
    if len(families) < 2:
        raise ValueError("a split needs at least two scenarios that are not twins: add some, or pass split='all'")
    held_out = set().union(*families[: min(max(round(test_share * len(families)), 1), len(families) - 1)])
    return [scenario for scenario in scenarios if (scenario.id in held_out) == (split == "test")]


def _families(scenarios: list[Scenario]) -> list[set[str]]:
    import networkx

    twins = networkx.Graph((scenario.id, scenario.twin or scenario.id) for scenario in scenarios)
    return list(networkx.connected_components(twins))
