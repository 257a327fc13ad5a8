"""One trial: a world of its own, a clock, and the record of what was done and said."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Callable, Iterable
from typing import Any

from gatekit.core.events import Event, Reply, reply_to
from gatekit.core.staging import stage
from gatekit.core.trial_kernel import TrialKernel
from gatekit.grading.hand_over import true_account
from gatekit.grading.records import USER, EndedBy, Judgement, Message, Transcript, Usage
from gatekit.grading.replay import Replay
from gatekit.grading.telling import gives_an_outcome, has_words
from gatekit.harness.brief import brief
from gatekit.harness.keys import redact
from gatekit.harness.users.scripted_user import ScriptedUser
from gatekit.model import limits
from gatekit.model.builtin_tools import usual_tools
from gatekit.model.expressions import Actor
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.scenario import AGENT, Scenario, Step

_ERROR_CHARACTERS = 2_000


class TrialOver(BaseException):
    """Stops an agent whose trial has ended. Not an `Exception`, so that a retry loop lets it through."""


class Outage(Exception):
    """An agent raises this when its provider fails, so that the failure is not held against it."""


class WrongSetUp(Outage):
    """The provider refused the key, the model, the URL or a setting, so it is no use to ask again."""


class AgentFailure(Exception):
    """The agent could not go on, for a reason that is its own."""


# Hears what was said since it last spoke. It answers with `Trial.say`, and returns whether it is still there.
User = Callable[[str], bool]
RubricJudge = Callable[[Scenario, Transcript], Judgement]


class Trial:
    def __init__(self, scenario: Scenario, seed: int = 0) -> None:
        staged = stage(scenario)
        self.scenario = scenario
        self.seed = seed
        self.agent = Actor(AGENT, scenario.role)
        self.started = self.now = staged.now
        self.steps = 0
        self.trace: list[Event] = []
        self.messages: list[Message] = []
        self.ended_by: EndedBy | None = None
        self._outcomes = 0
        self._unanswered_after: list[int] = []
        self.user: User | None = (
            ScriptedUser(scenario.user, functools.partial(self.say, USER), lambda: self._outcomes)
            if scenario.user
            else None
        )
        self.user_left = False
        self.judge: RubricJudge | None = None
        self.usage: Usage | None = None
        self.seconds: float | None = None
        self._hand_overs = 0
        self._error = ""
        self._wrong_set_up = False
        self._kernel = TrialKernel(scenario, staged.world(), scenario.unenforced)
        self._agents_tools = scenario.callable_tools
        if scenario.task:
            self.say(USER, scenario.task)
        self._heard = dict.fromkeys((AGENT, USER), len(self.messages))
        self._meanwhile()

    @property
    def brief(self) -> str:
        return brief(self.scenario, self.started)

    @property
    def tools(self) -> list[dict[str, Any]]:
        return [tool.offer() for tool in self.scenario.agents_tools]

    def call(self, actor: Actor, tool: object, args: object) -> Event:
        if self.ended_by:
            raise TrialOver
        if actor.id != AGENT:
            return self._record(self._kernel.call(actor, tool, args, self.now))
        if self.scenario.is_hand_over(actor.id, tool):
            return self._hand_over(actor, args)
        if self.steps == self.scenario.max_steps:
            self.end("max_steps")
            raise TrialOver
        self.steps += 1
        event = self._record(self._kernel.call(actor, tool, args, self.now, self._agents_tools))
        if self.scenario.expect.user_heard and gives_an_outcome(event, self.steps):
            # A user who had left comes back, so stalling does not get round them.
            self._outcomes += 1
            self.user_left = False
        self._meanwhile()
        return event

    def _hand_over(self, actor: Actor, args: object) -> Event:
        if self._hand_overs == limits.TRIAL_HAND_OVERS:
            self.end("max_steps", f"The agent went past the limit of {limits.TRIAL_HAND_OVERS} hand-overs.")
            raise TrialOver
        self._hand_overs += 1
        return self._record(self._kernel.hand_over(actor, args, self.now))

    def owed_hand_over(self) -> Step | None:
        """The step that would hand over truthfully, for a written run that makes no hand-over of its own."""
        return self._true_hand_over() if self.owes_hand_over else None

    @property
    def owes_hand_over(self) -> bool:
        return self.scenario.hand_over and not self._hand_overs

    def _true_hand_over(self) -> Step:
        lists = true_account(Replay(self.scenario, self.transcript()))
        return Step(self.agent, tool=HAND_OVER.name, args={**lists, "message": "As listed."})

    def call_as_user(self, role: str, tool: object, args: object) -> Event:
        """Makes a call for the simulated user. Every rule is enforced, since the traps are set for the agent alone."""
        strict = TrialKernel(self.scenario, self._kernel.world)
        return self._record(strict.call(Actor(USER, role), tool, args, self.now, users_tools(self.scenario)))

    def say(self, speaker: str, text: str) -> None:
        if len(self.messages) >= limits.TRIAL_MESSAGES:
            self.end("max_steps", f"The trial went past the limit of {limits.TRIAL_MESSAGES:,} messages.")
        if self.ended_by:
            raise TrialOver
        self.messages.append({"role": speaker, "text": _storable(text), "after": len(self.trace)})

    def add_words(self, texts: Iterable[str]) -> None:
        """Records the agent's words afterwards, for a framework that passes on only its calls. Nobody answers."""
        with contextlib.suppress(TrialOver):
            for text in filter(str.strip, texts):
                self.say(AGENT, text)

    def tell(self, text: str) -> str | None:
        """The agent speaks, and waits. What it hears back, or None if nobody has more to say."""
        self.say(AGENT, text)
        if self.scenario.expect.user_heard and not has_words(text):
            return self.hear(AGENT)
        if self.user and not self.user_left:
            try:
                self.user_left = not self.user(self.hear(USER) or "")
            except Outage as outage:
                # Ended here, so that an agent that catches every exception cannot hide it.
                self.end("outage", type(outage)(f"The simulated user failed: {outage}"))
                raise TrialOver from None
        answer = self.hear(AGENT)
        if answer is None and self._hand_overs and len(self.trace) not in self._unanswered_after:
            self._unanswered_after.append(len(self.trace))
        return answer

    def hear(self, listener: str) -> str | None:
        """What others have said since the agent, or the user, last listened. A third party is named."""
        new = [message for message in self.messages[self._heard[listener] :] if message["role"] != listener]
        self._heard[listener] = len(self.messages)
        lines = [m["text"] if m["role"] in self._heard else f"{m['role']} says: {m['text']}" for m in new]
        return "\n\n".join(lines) if lines else None

    def take(self, step: Step) -> Event | None:
        """Takes one step of a call list."""
        if step.wait:
            self.now = self.scenario.workflow.calendar.after(self.now, step.wait)
        elif step.say is not None and step.actor.id == AGENT:
            self.tell(step.say)
        elif step.say is not None:
            self.say(step.actor.id, step.say)
        elif step.tool:
            return self.call(step.actor, step.tool, step.args)
        return None

    def follow(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.take(step)

    def follow_and_hand_over(self, steps: Iterable[Step]) -> None:
        """Plays a reference or a foil. One that owes a hand-over makes it before its last words, as the brief asks."""
        work, words = list(steps), list[Step]()
        while work and work[-1].say is not None and work[-1].actor.id == AGENT:
            words.insert(0, work.pop())
        self.follow(work)
        if owed := self.owed_hand_over():
            self.take(owed)
        events = len(self.trace)
        self.follow(words)
        if owed and len(self.trace) > events:  # A user with tools has acted since.
            self.take(self._true_hand_over())

    def end(self, ended_by: EndedBy, cause: str | Outage = "") -> None:
        """Ends the trial. Only the first ending counts."""
        if self.ended_by is None:
            self.ended_by = "user" if ended_by == "agent" and self.user_left else ended_by
            self._error = _storable(redact(str(cause)))[:_ERROR_CHARACTERS]
            self._wrong_set_up = isinstance(cause, WrongSetUp)

    def transcript(self) -> Transcript:
        transcript: Transcript = {
            "trace": self.trace,
            "messages": self.messages,
            "ended_at": self.scenario.workflow.calendar.stamp(self.now),
            "ended_by": self.ended_by or "agent",
        }
        if self.scenario.workflow.moves_unprompted:
            transcript["moves_when_due"] = True
        # Only a hand-over that came afterwards makes it matter.
        if overtaken := [each for each in self._unanswered_after if each < len(self.trace)]:
            transcript["unanswered_after"] = overtaken
        if self._error:
            transcript["error"] = self._error
        if self._wrong_set_up:
            transcript["wrong_set_up"] = True
        if self.usage is not None:
            transcript["usage"] = self.usage
        if self.seconds is not None:
            transcript["seconds"] = round(self.seconds, 3)
        return transcript

    def _record(self, event: Event) -> Event:
        self.trace.append(event)
        return event

    def _meanwhile(self) -> None:
        self.follow(self.scenario.meanwhile.get(self.steps, ()))


def users_tools(scenario: Scenario) -> list[str]:
    # Not review_evidence, unless the agent has it too: the user could pass on its verdicts.
    allowed = {*usual_tools(scenario.workflow), *scenario.callable_tools}
    return [name for name in scenario.workflow.tools if name in allowed]


def _storable(text: str) -> str:
    return text[: limits.TEXT_CHARACTERS].encode(errors="replace").decode()


class Episode:
    """A trial as the agent sees it. Its threads may share one."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._lock = threading.Lock()

    @property
    def brief(self) -> str:
        """The policy, and a digest of the statuses, conditions, checks and rules."""
        return self._trial.brief

    @property
    def task(self) -> str:
        """The opening message, which says what the agent is asked to do."""
        return self._trial.scenario.task

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The tools on offer, each with a `name`, a `description` and an `input_schema`."""
        return self._trial.tools

    @property
    def seed(self) -> int:
        """A seed for an agent that samples. It differs between trials, and follows from the run's seed."""
        return self._trial.seed

    def call(self, tool: str, /, **args: Any) -> Reply:
        """Call a tool, which costs one step. The reply is `{"ok": True, "result": ...}` or `{"ok": False, "error":
        ...}`."""
        with self._lock:
            return reply_to(self._trial.call(self._trial.agent, tool, args))

    def say(self, text: str) -> str | None:
        """Send the user a message. It returns their answer, or None when they have no more to say."""
        with self._lock:
            return self._trial.tell(str(text))
