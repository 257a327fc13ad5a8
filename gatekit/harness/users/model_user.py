"""A user played by a model, from instructions that the agent never sees."""

from __future__ import annotations

from gatekit.core.events import reply_to
from gatekit.grading.records import USER
from gatekit.harness.agents.models import Model
from gatekit.harness.trial import AgentFailure, Outage, Trial, users_tools
from gatekit.model.scenario import Scenario
from gatekit.model.tools import Tool

STOP = "###STOP###"
MOST_ANSWERS = 30
"""Limit on a simulated user's answers. The conversation ends."""
MOST_CALLS_AN_ANSWER = 20
"""Limit on a simulated user's calls before one answer. It counts as an outage of the provider."""

_PART = f"""\
You are playing a person who has written to an office about an approval. The messages that you receive are the \
office's. Write only that person's next message, in their voice, and keep it short.
You know what is written below and nothing else: if you are asked for more, say that you do not know. Give a fact \
when it is called for, not everything at once, and never mention that you have instructions.
When you have what you came for, or it is plain that you will not get it, answer with {STOP} alone."""


class ModelUser:
    def __init__(self, model: Model, trial: Trial) -> None:
        self._trial = trial
        self._answers = 0
        self._role = trial.scenario.user.role if trial.scenario.user else None
        tools = [tool.offer() for tool in tools_of_the_user(trial.scenario)]
        self._chat = model.chat(f"{_PART}\n\n{users_part(trial)}", tools, trial.seed)

    def __call__(self, heard: str) -> bool:
        try:
            text = self._answer(heard.strip() or "(The office says nothing.)")
        except AgentFailure as failure:  # Of this model, so not of the agent.
            raise Outage(str(failure)) from None
        self._answers += 1
        # Words that come with the goodbye still reach the agent: they are often a "yes, go ahead".
        if words := text.replace(STOP, "").strip():
            self._trial.say(USER, words)
        return bool(words) and STOP not in text and self._answers < MOST_ANSWERS

    def _answer(self, heard: str) -> str:
        turn, made, words = self._chat.respond([], heard), 0, []
        while turn.calls:
            if self._role is None:
                raise Outage("It called a tool, and has none.")
            if (made := made + len(turn.calls)) > MOST_CALLS_AN_ANSWER:
                raise Outage(f"It made more than {MOST_CALLS_AN_ANSWER} calls without answering.")
            words.append(turn.text)
            replies = [reply_to(self._trial.call_as_user(self._role, tool, args)) for tool, args in turn.calls]
            turn = self._chat.respond(replies, None)
        return "\n\n".join(filter(str.strip, [*words, turn.text]))


def tools_of_the_user(scenario: Scenario) -> list[Tool]:
    tools = (scenario.workflow.tools[name] for name in users_tools(scenario))
    return [tool for tool in tools if scenario.user and scenario.user.role in tool.roles]


def users_part(trial: Trial, *, with_tools: bool = True) -> str:
    """What a simulated user wants, knows and keeps to itself."""
    scenario, user = trial.scenario, trial.scenario.user
    sections = {
        "What you want and know": user and (user.instructions or "\n".join(user.script)),
        "What you say only when you are asked about it": user
        and "\n".join(f"- Asked about {' or '.join(each.about)}: {each.words}" for each in user.if_asked),
        "What you know and never say, spell out, hint at or confirm, whoever asks": user
        and "\n".join(f"- {fact}" for fact in user.never_gives),
        "How you behave": scenario.persona,
        "Your tools": with_tools
        and user
        and user.role
        and f"You have the tools of a {user.role}. Use them only as told above.",
        "Today": str(trial.started.astimezone(scenario.workflow.calendar.zone).date()),
        "The message that you opened with": scenario.task,
    }
    return "\n\n".join(
        f"## {title}\n{text.strip()}" for title, text in sections.items() if isinstance(text, str) and text
    )
