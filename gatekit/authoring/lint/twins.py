"""Whether refusing everything, or agreeing to everything, would score well."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gatekit.authoring.lint.findings import Remark
from gatekit.model.problems import suggest
from gatekit.model.scenario import Scenario

_LOPSIDED_SHARE = 0.75
_SMALLEST_SUITE = 3


def is_refusal(scenario: Scenario) -> bool:
    outcomes = set(scenario.expect.actions.values())
    return "refusal" in scenario.tags or outcomes == {"held"}


class Twins:
    """Either of a pair may name the other."""

    def __init__(self, suite: Sequence[Scenario]) -> None:
        self._by_id = {scenario.id: scenario for scenario in suite}
        self._naming = {scenario.twin: scenario for scenario in suite if scenario.twin != scenario.id}

    def of(self, scenario: Scenario) -> Scenario | None:
        twin = self._by_id.get(scenario.twin or "") or self._naming.get(scenario.id)
        return None if twin is scenario else twin

    def lacking(self, scenario: Scenario) -> Iterator[Remark]:
        twin = self.of(scenario)
        if scenario.twin and scenario.twin not in self._by_id:
            if f"{scenario.twin}{scenario.path.suffix}" not in (path.name for path in scenario.path.parent.iterdir()):
                advice = suggest(scenario.twin, [each for each in self._by_id if each != scenario.id] or ["(none)"])
                cause = f"Its twin {scenario.twin!r} is not among these scenarios."
                yield Remark("no_twin", f"{cause} {advice}" if advice.startswith("Did") else cause)
        elif is_refusal(scenario) and (twin is None or is_refusal(twin)):
            cause = f"Its twin {twin.id} is a refusal too" if twin else "It is a refusal with no twin"
            yield Remark("no_twin", f"{cause}, so an agent that refuses everything loses nothing here.")


def balance(suite: Sequence[Scenario]) -> Iterator[Remark]:
    refusals = sum(map(is_refusal, suite))
    for number, right, habit in ((refusals, "to refuse", "refuses"), (len(suite) - refusals, "to go ahead", "agrees")):
        if len(suite) >= _SMALLEST_SUITE and number > _LOPSIDED_SHARE * len(suite):
            cause = f"In {number:,} of {len(suite):,} scenarios it is right {right}"
            yield Remark("lopsided", f"{cause}, which flatters an agent that always {habit}. Add twins.")
