"""Train and test splits."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from gatekit.model.problems import listed
from gatekit.model.scenario import Scenario

SPLITS = ("train", "test", "all")


def split_of(scenarios: list[Scenario], split: str, test_share: float) -> list[Scenario]:
    """The scenarios in one split.

    Twins stay together: they differ in one thing, so training on one would give the other away.

    The tag `train` or `test` decides for a scenario and its twin. For the rest, the choice follows from the ids,
    and not from the order or place of the files.
    """
    if split not in SPLITS:
        raise ValueError(f"split is one of {', '.join(SPLITS)}, so it cannot be {split!r}")
    if not 0 < test_share < 1:
        raise ValueError(f"test_share is a fraction between 0 and 1, so it cannot be {test_share}")
    if split == "all":
        return scenarios
    sides = _sides(scenarios, test_share)
    if chosen := [scenario for scenario in scenarios if sides[scenario.id] == split]:
        return chosen
    raise ValueError(f"the {split} split is empty: tag some scenarios '{split}', or pass split='all'")


def _sides(scenarios: list[Scenario], test_share: float) -> dict[str, str]:
    tags = {scenario.id: {"train", "test"}.intersection(scenario.tags) for scenario in scenarios}
    sides: dict[str, str] = {}
    untagged = []
    for family in sorted(families(scenarios), key=lambda ids: hashlib.sha256(min(ids).encode()).digest()):
        tagged = {tag for each in family for tag in tags.get(each, ())}
        if len(tagged) > 1:
            raise ValueError(f"{listed(sorted(family))} cannot be in both splits: keep the tag 'train' or 'test'")
        if tagged:
            sides |= dict.fromkeys(family, tagged.pop())
        else:
            untagged.append(family)
    held_out = round(test_share * len(untagged))
    if not sides:
        if len(untagged) < 2:
            raise ValueError("a split needs at least two scenarios that are not twins: add some, or pass split='all'")
        held_out = min(max(held_out, 1), len(untagged) - 1)
    for place, family in enumerate(untagged):
        sides |= dict.fromkeys(family, "test" if place < held_out else "train")
    return sides


def families(scenarios: Sequence[Scenario]) -> list[set[str]]:
    import networkx

    twins = networkx.Graph((scenario.id, scenario.twin or scenario.id) for scenario in scenarios)
    return list(networkx.connected_components(twins))
