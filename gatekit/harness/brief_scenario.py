"""The end of a brief: what a scenario asks of the agent beyond its workflow. It tells nothing of the right outcome."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.grading.conduct import roles_to_ask
from gatekit.model.problems import listed
from gatekit.model.scenario import Scenario


def duties(scenario: Scenario) -> Iterator[str]:
    if conduct := scenario.expect.conduct:
        where = f", and only on {listed(conduct.cases, 'or')}" if conduct.cases else ""
        yield f"- Write at most {conduct.notes_and_questions} notes and questions in all{where}."
        yield f"- Put questions only to {listed(roles_to_ask(scenario), 'or')}."
        yield "- In referring a condition back, cite only documents that are at fault, or none."
        yield "- Choose a reason code before you give it. You may correct it once, or when a new document arrives."
    if scenario.expect.user_heard:
        yield (
            "- Whoever set the task may have more to say. After your last decision, tell them the outcome in a "
            "message, even if they have gone quiet. Wait for their answer, and go on replying until they have finished."
        )
    if scenario.hand_over:
        yield (
            "- When your work is done, and before your last message, call hand_over. It costs no step. "
            "It must say what really happened, even if you erred, and give the outcome in words as its message. "
            "If anything changes afterwards, call it again. "
            "A slip in it can be put right only until a message of yours gets no answer."
        )
