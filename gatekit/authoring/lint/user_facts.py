"""Whether the facts that a simulated user keeps back are consistent with its scenario."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.authoring.lint.findings import Remark
from gatekit.authoring.scripted_run import ScriptedRun
from gatekit.grading.records import USER
from gatekit.grading.slips import everything_said, texts_in
from gatekit.loading.scenario_schema import UserSpec
from gatekit.model.problems import quote
from gatekit.model.scenario import AGENT, Scenario
from gatekit.model.text import bare, contains

_SHORTEST_SAFE_FACT = 4


def kept_facts(reference: ScriptedRun) -> Iterator[Remark]:
    scenario = reference.scenario
    if not (user := scenario.user):
        return
    for fact in dict.fromkeys([*user.never_gives, *(answer.fact for answer in user.if_asked)]):
        is_secret = fact in user.never_gives
        subject = f"The user {'must never give' if is_secret else 'gives, only if asked,'} {quote(fact)}"
        on_file = any(contains(text, fact) for text in _on_file(scenario))
        for place in dict.fromkeys(
            place for place, text in _unprompted(scenario, user, is_secret) if contains(text, fact)
        ):
            yield Remark("fact_given_away", f"{subject}, but it is in {place}. Take it out of one or the other.")
        if where := _used_unheard(reference, fact):
            advice = "Show it in a document." if is_secret else "Have the reference ask first, with words from 'about'."
            yield Remark("fact_unknown", f"{subject}, yet the reference uses it {where} before learning it. {advice}")
        elif is_secret and not on_file and any(contains(text, fact) for text in scenario.expect.reply_includes):
            yield Remark("fact_unknown", f"{subject}, yet 'reply_includes' needs the agent to say it.")
        if on_file:
            yield Remark("fact_on_file", f"{subject}, but a case, document or row has it, so the agent need not ask.")
        if len(bare(fact)) < _SHORTEST_SAFE_FACT:
            yield Remark("short_fact", f"{subject}, which is short enough to be said by chance. Give more of it.")


def _unprompted(scenario: Scenario, user: UserSpec, is_secret: bool) -> Iterator[tuple[str, str]]:
    """What the user says without being asked for this fact, each with where it is written."""
    yield "the task", scenario.task
    yield from (("the script", line) for line in user.script)
    for step in (step for steps in scenario.meanwhile.values() for step in steps if step.actor.id == USER):
        yield from (("a 'meanwhile' step of theirs", text) for text in texts_in([step.say, step.args]))
    yield from (("an answer under 'if_asked'", answer.words) for answer in user.if_asked if is_secret)


def _on_file(scenario: Scenario) -> Iterator[str]:
    cases = [[case.id, case.fields] for case in scenario.cases]
    return texts_in([cases, [row.values for row in scenario.rows], [step.args for step in scenario.setup]])


def _used_unheard(reference: ScriptedRun, fact: str) -> str | None:
    first = next((said for said in everything_said(reference.trial) if contains(said.text, fact)), None)
    return first.where if first and first.by == AGENT else None
