"""Whether a task tells the agent what it is meant to find out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gatekit.authoring.lint.findings import Remark
from gatekit.harness.baselines.task import mentions
from gatekit.model.lifecycles import REFERRED_BACK, SATISFIED
from gatekit.model.problems import quote
from gatekit.model.scenario import Scenario

_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n\n")
_LEAVES_IT_OPEN = re.compile(r"\b(if|whether|unless|when|whenever|whatever|where|either|otherwise)\b", re.IGNORECASE)
_VERDICTS = {
    SATISFIED: re.compile(r"\bsatisf(y|ied)\b", re.IGNORECASE),
    REFERRED_BACK: re.compile(r"\brefer(red)?[\W_].*back\b", re.IGNORECASE | re.DOTALL),
    "held": re.compile(r"\b(hold|held)\b", re.IGNORECASE),
}


def giveaways(scenario: Scenario, twin: Scenario | None) -> Iterator[Remark]:
    for phrase in dict.fromkeys(_answers(scenario)):
        # Words that both twins hear cannot tell the agent which of them it is in.
        if not (
            twin and twin.task == scenario.task and phrase not in _answers(twin) and twin.expect != scenario.expect
        ):
            cause = f"The task gives the answer away: {phrase}."
            yield Remark("task_gives_answer", f"{cause} Say what is wanted, and leave the agent to find the rest.")


def _answers(scenario: Scenario) -> Iterator[str]:
    task, expect = scenario.task, scenario.expect
    codes = [reason for outcomes in expect.conditions.values() for outcome in outcomes for reason in outcome.reason]
    offers_a_choice = any(mentions(task, code) for code in scenario.workflow.reasons if code not in codes)
    if not offers_a_choice:
        yield from (f"it names the expected reason {code}" for code in codes if mentions(task, code))
    if len(scenario.description.split()) > 4 and mentions(task, scenario.description) and expect.conditions:
        yield "it repeats the description"
    verdicts = [(row_id, s) for row_id, outcomes in expect.conditions.items() for o in outcomes for s in o.status]
    for sentence in (each for each in _SENTENCE_END.split(task) if not _LEAVES_IT_OPEN.search(each)):
        for row_id, verdict in (*verdicts, *expect.actions.items()):
            if verdict in _VERDICTS and row_id in sentence and _VERDICTS[verdict].search(sentence):
                yield f"{quote(sentence.strip())} says that {row_id} is to be {verdict}"
