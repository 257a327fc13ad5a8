"""What changed between two runs, over the scenarios that both of them graded."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from gatekit.grading.flaws import by_flaw, flaws_of, twins_in
from gatekit.grading.rates import Count, pass_hat_k, sign_test
from gatekit.grading.records import DIMENSIONS
from gatekit.grading.summary import MISTAKES, ScenarioTally, Tally
from gatekit.grading.task_cases import cases_beside_the_flaw
from gatekit.model.scenario import Scenario, twin_pairs

Pair = tuple[ScenarioTally, ScenarioTally]


def compare(before: Tally, after: Tally) -> dict[str, Any]:
    old, new = ({key: each for key, each in run.scenarios.items() if each.verdicts.graded} for run in (before, after))
    pairs = [(old[key], new[key]) for key in old if key in new]
    twins = twins_in(after.scenarios)
    regressed = [_change(pair, twins) for pair in pairs if _direction(pair, "verdict") < 0]
    improved = [_change(pair, twins) for pair in pairs if _direction(pair, "verdict") > 0]
    k = min(before.k, after.k)
    curves = [pass_hat_k((pair[side].verdicts for pair in pairs), k) for side in (0, 1)]
    return {
        "scenarios": len(pairs),
        "regressed": regressed,
        "improved": improved,
        "unchanged": len(pairs) - len(regressed) - len(improved),
        "p_value": sign_test(len(improved), len(regressed)),
        "pairs": _shift(*_twins_passing(pairs, k)),
        "pass_hat_k": {str(j): _shift(curves[0][j - 1], curves[1][j - 1]) for j in sorted({1, k})},
        "dimensions": {name: _shift(*rates) for name in DIMENSIONS if (rates := _rates(pairs, name)) != [None, None]},
        **{name: _shift(*(None if r is None else 1 - r for r in _rates(pairs, name))) for name in MISTAKES},
        "flaws": _flaws(before, after, {each.scenario.id for each, _ in pairs}),
        "only_before": [key for key in old if key not in new],
        "only_after": [key for key in new if key not in old],
    }


def _twins_passing(pairs: Sequence[Pair], k: int) -> list[float | None]:
    """In each run, the chance that both twins pass k trials. That is fair to a run that had more than k."""
    played = {pair[0].scenario.id: pair for pair in pairs if all(each.verdicts.graded >= k for each in pair)}
    twins = twin_pairs(after.scenario for _, after in played.values())

    def chance(key: str, side: int) -> float:
        return pass_hat_k([played[key][side].verdicts], k)[-1] or 0

    return [fmean(chance(a, side) * chance(b, side) for a, b in twins) if twins else None for side in (0, 1)]


def _flaws(before: Tally, after: Tally, common: set[str]) -> list[dict[str, Any]]:
    """The flaws on which the runs differ. Those that are caught less often come first."""
    old, new = (by_flaw(run.scenarios, common) for run in (before, after))
    changes = {
        flaw: [(new[flaw][name]["rate"] or 0) - (share["rate"] or 0) for name, share in old[flaw].items()]
        for flaw in old
        if flaw in new
    }
    differing = sorted((flaw for flaw in changes if any(changes[flaw])), key=lambda flaw: (changes[flaw], flaw))
    return [{"flaw": flaw, "before": old[flaw], "after": new[flaw]} for flaw in differing]


def _direction(pair: Pair, name: str) -> int:
    return _rise(*(each.counts.get(name) or Count() for each in pair))


def _rise(before: Count, after: Count) -> int:
    """Above zero if the rate rose. Cross-multiplied, so that 1 of 3 and 2 of 6 are equal."""
    return after.passed * before.graded - before.passed * after.graded


def _change(pair: Pair, twins: Mapping[str, Scenario]) -> dict[str, Any]:
    before, after = pair
    newly = [key for key in after.examples if key not in before.examples] or list(after.examples)
    first = min(newly, key=lambda key: (DIMENSIONS.index(key[0]), key[1]), default=None)
    twin = twins.get(after.scenario.id)
    was, now = (each.mistakes.passed(cases_beside_the_flaw(after.scenario, twin)) for each in pair)
    return {
        "scenario": before.scenario.id,
        # None, if all that changed was on another case of the task.
        "flaws": flaws_of(after.scenario, twin) if _rise(was, now) else [],
        "before": before.verdicts.as_json(),
        "after": after.verdicts.as_json(),
        "dimensions": [name for name in DIMENSIONS if _direction(pair, name)],
        "explanation": first and after.examples[first][1],
    }


def _rates(pairs: Sequence[Pair], name: str) -> list[float | None]:
    return [Count.total(pair[side].counts.get(name) or Count() for pair in pairs).rate for side in (0, 1)]


def _shift(before: float | None, after: float | None) -> dict[str, float | None]:
    return {"before": before, "after": after, "change": None if before is None or after is None else after - before}
