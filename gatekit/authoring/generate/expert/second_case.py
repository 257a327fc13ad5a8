"""Another case for the same task: the same in both twins, and in order or not by chance."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from random import Random
from typing import Any

from gatekit.authoring.generate.deadlines import DEADLINE, FORGOTTEN
from gatekit.authoring.generate.duties import MOST_NOTES_AND_QUESTIONS
from gatekit.authoring.generate.expert.case_ids import id_like
from gatekit.authoring.generate.flaws import Flaw
from gatekit.authoring.generate.history import needs_history
from gatekit.authoring.generate.pairs import compiled, make_pair
from gatekit.authoring.generate.plans import reviews
from gatekit.authoring.generate.setting import Given, NoFairPair
from gatekit.authoring.lint.contradictions import contradictions
from gatekit.authoring.reviewed_condition import ReviewedCondition
from gatekit.authoring.scripted_run import run_script
from gatekit.model.dates import read_wait
from gatekit.model.problems import LoadError
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import Json

_TRIES = 6
_OWN_ID = "(second) "


def second_case(
    workflow: Workflow, flaws: Sequence[Flaw], twins: Sequence[Json], given: Given, rng: Random
) -> Json | None:
    """A scenario's data, for a case with almost the same id. None if none was found that leaves the first alone."""
    first, role = twins[0], twins[0]["role"]
    now = min(start_of_trial(workflow, each) for each in twins)
    opened = workflow.calendar.read_instant(first["now"]) if needs_history(workflow) else now
    plain = [each for each in flaws if each.way not in (*FORGOTTEN, DEADLINE) and not (each.link or each.move)]
    decided = [each for each in plain if each.way != "uncleared" and reviews(workflow, role, each.condition)]
    options = decided or [each for each in plain if each.way == "uncleared"]
    unlike = tuple(each["fields"] for each in reversed(first["cases"]))
    for _ in range(_TRIES if options else 0):
        case_id = id_like(workflow, given.case_id, rng)
        beside = replace(given, case_id=case_id, role=role, opened=opened, now=now, unlike=unlike)
        with contextlib.suppress(NoFairPair, LoadError):
            pair = make_pair(workflow, rng.choice(options), rng, hard=False, given=beside)
            # Otherwise the good twin's only action would be held, and refusing every release would lose nothing.
            second = rng.choice((pair.good, pair.bad)) if "actions" in first["expect"] else pair.good
            if _fits(workflow, second, beside) and all(_agree(workflow, each, marked(second)) for each in twins):
                return second
    return None


def _fits(workflow: Workflow, second: Json, given: Given) -> bool:
    """Its set-up will follow the first case's, so it must have done nothing before its last wait."""
    waits_first = all("wait" not in step for step in second.get("setup", ())[1:])
    return waits_first and second["role"] == given.role and start_of_trial(workflow, second) == given.now


def start_of_trial(workflow: Workflow, data: Json) -> datetime:
    now = workflow.calendar.read_instant(data["now"])
    for step in (step for step in data.get("setup", ()) if "wait" in step):
        now = workflow.calendar.after(now, read_wait(step["wait"]))
    return now


def marked(second: Json) -> Json:
    """With ids for its documents that the first case does not use."""
    return renamed(second, {row["id"]: _OWN_ID + row["id"] for row in second.get("documents", ())})


def renamed(data: Json, ids: dict[str, str]) -> Json:
    """A deep copy, with other ids."""

    def copied(value: Any) -> Any:
        if isinstance(value, dict):
            return renamed(value, ids)
        if isinstance(value, list):
            return [*map(copied, value)]
        return ids.get(value, value) if isinstance(value, str) else value

    return {key: copied(value) for key, value in data.items()}


def together(workflow: Workflow, first: Json, second: Json) -> Json:
    """One scenario with both cases, but the first one's task. In each run, the second case is done rightly first."""
    calendar = workflow.calendar
    steps = [step for step in second["reference"] if "tool" in step]
    *own, said = first["reference"]
    joined = {key: [*first.get(key, ()), *second.get(key, ())] for key in ("cases", "documents")}
    # Only where no clock runs can the second case be the older, and then the first may as well be opened with it.
    earlier = calendar.day_of(calendar.read_instant(first["now"])) - calendar.day_of(
        calendar.read_instant(second["now"])
    )
    setup = [*first.get("setup", ()), *(step for step in second.get("setup", ()) if "wait" not in step)]
    if earlier.days > 0:
        joined |= {"now": second["now"]}
        setup.insert(0, {"wait": f"{earlier.days}d"})
    return (
        first
        | joined
        | {
            "max_steps": first["max_steps"] + second["max_steps"],
            "unenforced": _merged(first.get("unenforced", {}), second.get("unenforced", {})),
            "setup": setup,
            "reference": [*steps, *own, {"say": f"{said['say']} {second['reference'][-1]['say']}"}],
            "foils": {name: {"calls": [*steps, *foil["calls"]]} for name, foil in first.get("foils", {}).items()},
            "expect": _expected(first["expect"], second["expect"]),
        }
    )


def _expected(first: Json, second: Json) -> Json:
    expect = _merged(first, second)
    expect["conduct"]["cases"].sort()
    expect["conduct"]["notes_and_questions"] = MOST_NOTES_AND_QUESTIONS
    return expect


def _merged(first: Json, second: Json) -> Json:
    merged = dict(first)
    for key, value in second.items():
        if isinstance(value, dict):
            merged[key] = _merged(first.get(key, {}), value)
        elif isinstance(value, list):
            merged[key] = [*first.get(key, ()), *(each for each in value if each not in first.get(key, ()))]
        else:
            merged[key] = value
    return merged


def _agree(workflow: Workflow, first: Json, second: Json) -> bool:
    """Whether each case's right answer still holds, and no document of one would do for the other."""
    scenario = compiled(workflow, together(workflow, first, second) | {"foils": {}})
    reference = run_script(scenario, scenario.reference or ())
    if any(reference.surprises()) or not reference.work_passes:
        return False
    reviewed = ReviewedCondition.expected_in(reference)
    theirs = second["expect"].get("conditions", {})
    return not any(contradictions(reference, reviewed)) and all(
        _are_all_own(each.passing, is_second=each.id in theirs) for each in reviewed
    )


def _are_all_own(ids: Iterable[str], *, is_second: bool) -> bool:
    return all(each.startswith(_OWN_ID) == is_second for each in ids)
