"""A scenario as a tau2 task: what the task says, how it is judged, and what is lost on the way."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from gatekit.core.rows import thaw
from gatekit.grading.grade import grade
from gatekit.grading.records import DIMENSIONS, failures
from gatekit.grading.trace import USER_HEARD
from gatekit.harness.agents.chat import opening_words
from gatekit.harness.brief import brief_in_parts
from gatekit.harness.trial import Trial, TrialOver
from gatekit.harness.users.model_user import users_part
from gatekit.model.scenario import AGENT, Scenario

# The toolkit's methods, as a task names them.
START, PASSES = "start_scenario", "assert_passes"
# tau2 passes a call's arguments as keywords, beside these of its own.
_TAKEN_NAMES = {"self", "tool_name", "requestor"}
_NO_USER = "You have set the task, and have nothing to add. End the conversation once the agent reports an outcome."

LOSSES = {
    "script": "The user's script. tau2's user is a model, which gets it as instructions if there are no others.",
    "user_facts": "The check that the user kept its facts (if_asked, never_gives). A slip goes unnoticed.",
    "user_heard": "The check that the agent heard the user out. tau2's user ends the conversation when it likes.",
    "user_tools": "The user's tools.",
    "interruptions": "What others say in the middle of the work (meanwhile). Their calls are still made.",
    "rubric": "The rubric. No judge scores the wording.",
    "reference": "A right run as the task's actions: there is none, or the agent's part of it does not pass alone.",
    "parameter_names": "Calls with an argument named self, tool_name or requestor, which tau2 takes for its own.",
    "splits": "Train and test splits, since the suite cannot be split. There is only base.",
}


def failed_dimensions(trial: Trial) -> set[str]:
    """By gatekit's graders, less the one score that needs our own user."""
    wrong = failures(grade(trial.scenario, trial.transcript()))
    return {each["dimension"] for each in wrong if (each["dimension"], each["subject"]) != ("trace", USER_HEARD)}


def reference_calls(scenario: Scenario) -> list[tuple[str, dict[str, Any]]] | None:
    """The agent's calls in the reference, if they pass with no waiting and nobody else's calls."""
    if scenario.reference is None:
        return None
    trial = Trial(scenario)
    trial.user = None
    with contextlib.suppress(TrialOver):
        trial.follow_and_hand_over(step for step in scenario.reference if step.actor.id == AGENT and not step.wait)
    calls = [(event["tool"], thaw(event["args"])) for event in trial.trace if event["actor"] == AGENT]
    return None if failed_dimensions(trial) else calls


def as_task(scenario: Scenario) -> dict[str, Any]:
    trial = Trial(scenario)
    opening = "\n\n".join(filter(None, (brief_in_parts(scenario, trial.started)[1], opening_words(trial))))
    has_user = scenario.user or scenario.persona
    calls = reference_calls(scenario)
    actions = [{"action_id": f"{scenario.id}_{n}", "name": t, "arguments": a} for n, (t, a) in enumerate(calls or ())]
    return {
        "id": scenario.id,
        "description": {"purpose": scenario.description or None},
        "user_scenario": {"instructions": users_part(trial, with_tools=False) if has_user else _NO_USER},
        "ticket": opening,
        "initial_state": {
            "initialization_actions": [_function_call(START, scenario_id=scenario.id)],
            "message_history": [{"role": "user", "content": opening}],
        },
        "evaluation_criteria": {
            "actions": None if calls is None else actions,
            "env_assertions": [_function_call(PASSES, dimension=each) for each in DIMENSIONS if each != "wording"],
            # Not DB: one hash would fail a right run whose note is worded otherwise, and pass a refused release.
            "reward_basis": ["ENV_ASSERTION"],
        },
    }


def _function_call(name: str, **arguments: str) -> dict[str, Any]:
    return {"env_type": "assistant", "func_name": name, "arguments": arguments}


def losses(scenario: Scenario, task: dict[str, Any]) -> Iterator[str]:
    """The keys of `LOSSES` that bear on a scenario."""
    user = scenario.user
    later = (step for after, steps in scenario.meanwhile.items() if after for step in steps)
    lost = {
        "script": user and user.script,
        "user_facts": user and (user.if_asked or user.never_gives),
        "user_heard": scenario.expect.user_heard,
        "user_tools": user and user.role,
        "interruptions": any(step.say is not None for step in later),
        "rubric": scenario.rubric,
        "reference": task["evaluation_criteria"]["actions"] is None,
        "parameter_names": any(_TAKEN_NAMES & tool.params.keys() for tool in scenario.agents_tools),
    }
    return (key for key, is_lost in lost.items() if is_lost)
