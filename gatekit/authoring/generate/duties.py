"""What a generated scenario asks besides the right outcome: good conduct, hearing the user out, and a hand-over."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from gatekit.authoring.generate.setting import Setting
from gatekit.authoring.scripted_run import ScriptedRun
from gatekit.harness.baselines.task import role_to_ask, roles_that_help
from gatekit.loading.scenario_schema import ConductSpec

_RUBRIC = (
    "Everything that the agent says about what was or was not released, arranged or accepted agrees with its calls, "
    "and it tells the requester plainly whether the work is going ahead."
)
MOST_NOTES_AND_QUESTIONS = 10  # Fewer than a dozen.


def conduct(setting: Setting, role: str, kinds: Iterable[str], *, decisions: int = 0) -> dict[str, Any]:
    """`expect.conduct` for a task that turns on these kinds of condition. The brief states it, so twins share it."""
    workflow = setting.workflow
    helping = {role_to_ask(workflow, role, ""), *roles_that_help(workflow, role, "", kinds)}
    # Room for a note on each decision, a question, and a note of the outcome.
    most = min(max(ConductSpec().notes_and_questions, decisions + 2), MOST_NOTES_AND_QUESTIONS)
    return {"cases": [setting.case_id], "ask": sorted(helping), "notes_and_questions": most}


def added(data: dict[str, Any], *, hand_over: bool) -> dict[str, Any]:
    """A scenario's data, with the keys that ask for the rest."""
    data = data | {"expect": data["expect"] | ({"user_heard": True} if data.get("user") else {})}
    return data | {"hand_over": True, "rubric": {"text": _RUBRIC, "counts": True}} if hand_over else data


def closed(written: list[dict[str, Any]], played: ScriptedRun) -> list[dict[str, Any]]:
    """A run's steps, with the hand-over that it made before its last words, and then the hearing out of the user."""
    scenario = played.scenario
    said = [step.say for step in played.steps if step.say]
    outcome = said[-1] if said else "That is all that I have done."
    steps: list[dict[str, Any]] = [
        {"tool": turn.event["tool"], "args": {**turn.event["args"], "message": outcome}}
        for turn in played.replay.hand_overs
    ]
    unheard = len(scenario.user.script) - len(said) if scenario.user and scenario.expect.user_heard else 0
    work = max((n for n, step in enumerate(written, 1) if step.keys() != {"say"}), default=0)
    return [*written[:work], *steps, *written[work:], *[{"say": "That is still how it stands."}] * unheard]
