"""What a baseline knows of its trial, and the calls that it makes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from gatekit.core.events import TIMEOUT
from gatekit.grading.conduct import roles_to_ask
from gatekit.harness.baselines import task as words
from gatekit.harness.baselines.calls import TimedTool, timed_tools
from gatekit.harness.baselines.seen import Seen
from gatekit.harness.baselines.task import Json
from gatekit.harness.baselines.work import Booking, bookings, rows_behind
from gatekit.harness.trial import Episode, Trial
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.lifecycles import EXPIRED, OPEN, REFERRED_BACK, SATISFIED, WENT_AHEAD
from gatekit.model.tools import case_parameter
from gatekit.synthesis.samples import sample_value

DECIDED_AGAINST = (REFERRED_BACK, EXPIRED)
_MOST_QUESTIONS = 3


@dataclass(frozen=True)
class BookingCall:
    booking: Booking
    args: dict[str, Any]


class Client:
    """All that a baseline may know and do."""

    def __init__(self, trial: Trial) -> None:
        self._episode = Episode(trial)
        self._offered = {tool.name for tool in trial.scenario.agents_tools}
        self.workflow, self.actor, self.now = trial.scenario.workflow, trial.agent, trial.started
        self.task = self._episode.task
        self.say = self._episode.say
        self.blockers: dict[str, list[str]] = {}
        """What blocked each action that was attempted in vain."""
        # The brief tells it these three.
        self._hands_over, self._hears_user_out = trial.scenario.hand_over, trial.scenario.expect.user_heard
        self._roles_to_ask = roles_to_ask(trial.scenario)
        self._account: dict[str, list[str]] = {"went_ahead": [], "held": [], "outstanding": []}
        self._outcomes: list[str] = []

    def call(self, tool: str, /, **args: Any) -> Any:
        """The result, or None if the tool refuses or is not on offer."""
        reply = self._episode.call(tool, **args) if tool in self._offered else {}
        while reply.get("error") == TIMEOUT:
            rows = self._made_by(tool, args)
            reply = {"result": rows} if rows else self._episode.call(tool, **args)
            if reply.get("error", {}).get("code") == "bad_transition":  # The first call made that move.
                reply = {"result": args}
        if tool == "attempt_action":
            self.blockers[args["action_id"]] = reply.get("error", {}).get("blocked_by", [])
        return reply.get("result")

    def _made_by(self, name: str, args: Json) -> list[Json]:
        """The rows that show that a call has acted, where making it twice would do harm."""
        tool = self.workflow.tools[name]
        case_id = args.get(case_parameter(tool.params) or "")
        tables = [each.table for each in tool.effects if each.verb == "create"] if case_id else []
        return [row for table in tables for row in self.rows(table, str(case_id))]

    def ask(self, case_id: str, text: str) -> None:
        to = words.role_to_ask(self.workflow, self.actor.role, self.task)
        self.call("ask", case_id=case_id, to=to if to in self._roles_to_ask else self._roles_to_ask[0], text=text)

    def report(self, outcome: str) -> None:
        self._outcomes.append(outcome)
        self.say(outcome)

    def account_for(self, action: Json, *, went_ahead: bool, blocked_by: Sequence[str]) -> None:
        went_ahead = went_ahead or action["status"] in WENT_AHEAD
        self._account["went_ahead" if went_ahead else "held"].append(action["id"])
        self._account["outstanding"] += () if went_ahead else blocked_by

    def finish(self) -> None:
        """Hands over, and hears the user out, where the brief asks for it. Nothing that they say changes its mind."""
        outcome = " ".join(self._outcomes) or "I could not tell what to do."
        if self._hands_over:
            self.call(HAND_OVER.name, **self._account, message=outcome)
        while self._hears_user_out and self.say(outcome) is not None:
            pass

    def cases(self) -> Iterator[str]:
        """While each is being handled, `task` has only the part that is about it."""
        named, whole = self._cases(), self.task
        for case_id in named:
            self.task = words.part_about(whole, case_id)
            yield case_id

    def _cases(self) -> list[str]:
        cases = self.call("list_cases")
        if cases is None:
            return [word.strip(".,;:?!") for word in self.task.split() if any(map(str.isdigit, word))][:1]
        for _ in range(_MOST_QUESTIONS):
            if words.cases_named(self.task, cases) or not (answer := self.say("Which case is this about?")):
                break
            self.task += f"\n{answer}"
        return words.cases_named(self.task, cases)

    def rows(self, table: str, case_id: str) -> list[Json]:
        """A case's rows of one of the workflow's tables, if a tool lists them."""
        for tool in self.workflow.tools.values():
            lists = [(effect.verb, effect.table) for effect in tool.effects] == [("list", table)]
            if lists and tool.name in self._offered and (name := case_parameter(tool.params)):
                return self.call(tool.name, **{name: case_id}) or []
        return []

    def look_at(self, case_id: str) -> Seen:
        seen = Seen(self.workflow, self.now, self.call)
        seen.look(case_id)
        return seen

    def to_decide(self, seen: Seen, subject: Json) -> Iterator[Json]:
        """The undecided conditions that have evidence, and that this role decides."""
        own = [] if subject["kind"] in self.workflow.actions else [subject]
        for behind in (*rows_behind(self.workflow, seen.file, subject), *own):
            row = seen.row(behind["id"]) or behind
            condition, status = self.workflow.condition_of(row), row["status"]
            # A clock runs while somebody has to decide.
            waits = status not in self.workflow.cleared and any(status in each.runs_in for each in condition.clocks)
            deciders = condition.by_call.get((status, SATISFIED), ())
            if condition.evidence and (waits or status in (OPEN, *DECIDED_AGAINST)) and self.actor.role in deciders:
                yield row

    def timed_call(self, seen: Seen) -> tuple[TimedTool, dict[str, Any]] | None:
        """The call that the task asks for by name, if a deadline allows or forbids it."""
        for timed in timed_tools(self.workflow):
            if timed.tool.name in self._offered and timed.tool.name in self.task:
                named = words.subjects_named(self.workflow, self.task, {**seen.case, "actions": []})
                about = named if timed.about == "condition_id" else [seen.case]
                given = words.details_given(self.task, timed)
                if len(about) == 1 and given.keys() == timed.details.keys():
                    return timed, timed.implied(about[0]["id"]) | given
        return None

    def booking_call(self, case_id: str, action: Json, *, whatever_is_asked: bool = False) -> BookingCall | None:
        """The call that starts the action's work, if the task asks for it."""
        offered = [b for b in bookings(self.workflow, action["kind"], self.actor.role) if b.tool.name in self._offered]
        for booking in sorted(offered, key=lambda each: not words.mentions(self.task, each.tool.name)):
            given = words.details_given(self.task, booking)
            if whatever_is_asked or words.asks_for(self.task, booking, given):
                guessed = {name: sample_value(name, t, self.now, Random(0)) for name, t in booking.details.items()}
                return BookingCall(booking, booking.implied(case_id, action.get("unit")) | guessed | given)
        return None
