"""One person's way through a sequence of trials: each move, and the frame that every page has."""

from __future__ import annotations

import contextlib
import functools
import secrets
import threading
from collections.abc import Iterator

from fastapi import Request, Response
from starlette.responses import RedirectResponse

from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.harness.runs.sequence import TrialSequence
from gatekit.harness.trial import TrialOver
from gatekit.live.standing import Json
from gatekit.model.scenario import AGENT
from gatekit.serve.board.rendering import link, page, sections
from gatekit.serve.http.authentication import Visitor
from gatekit.serve.http.bodies import Form
from gatekit.serve.http.sessions import Notice
from gatekit.serve.play.plain import with_controls
from gatekit.serve.play.seen import Seen

_SECTIONS = {
    "Request": ("/",),
    "Cases": ("/cases", "/case", "/document"),
    "Policy": ("/policy", "/guidance"),
    "Tools": ("/tools",),
    "Finish": ("/finish",),
}


class NoTrial(Exception):
    """The trial has ended, and the next has not begun."""


class Player:
    def __init__(self, sequence: TrialSequence) -> None:
        self.sequence = sequence
        self.lock = threading.RLock()
        self.last_played = ""
        """The id of the scenario whose scores are the latest."""
        self.sent: dict[str, tuple[Notice, str]] = {}
        """What came of each form of this trial, and where it led. A form that is sent twice is acted on once."""
        sequence.begin()

    @contextlib.contextmanager
    def playing(self) -> Iterator[OpenTrial]:
        """Raises `NoTrial` if there is none, or if what is done inside ends it."""
        with self.lock:
            if (current := self.sequence.current) is None:
                raise NoTrial
            with contextlib.suppress(TrialOver):
                yield current
            if graded := self.sequence.keep_if_ended():
                self.last_played, self.sent = graded["scenario"], {}
                raise NoTrial

    def is_current(self, form: Form) -> bool:
        """Twins have the same ids, so a form from an earlier trial would work in this one."""
        return form.get("nonce").partition(".")[0] == str(self.sequence.played)

    def to_scores(self) -> Response:
        return RedirectResponse(link("/scores", id=self.last_played), 303)

    def page(self, request: Request, template: str, values: Json, status: int = 200) -> Response:
        """`values` may name a `scenario` other than that of the trial under way."""
        with self.lock:
            sequence, current = self.sequence, self.sequence.current
            scenario = values.get("scenario") or sequence.upcoming or sequence.results.scenarios[0]
            token, session = request.state.visitor.token, request.state.visitor.session
            seen = Seen(current) if current and "scenario" not in values else None
            trial: Json = {"number": sequence.played + 1, "of": sequence.results.planned, "seen": seen}
            if current and seen:
                trial |= {"steps": current.trial.steps, "max_steps": scenario.max_steps, "task": scenario.task}
                trial["today"] = scenario.workflow.calendar.day_of(current.trial.started).isoformat()
            frame = {
                "trial": trial,
                "visitor": Visitor(token._replace(actor=AGENT, role=scenario.role), session),
                "nonce": f"{sequence.played}.{secrets.token_urlsafe(16)}",
                "can_call": lambda tool: bool(seen and tool in seen.tools),
                "with_controls": functools.partial(with_controls, scenario.workflow),
                "sections": sections(request.scope["path"], _SECTIONS if seen else {"Scores": ("/scores",)}),
            }
            return page(request, scenario.workflow, template, frame | values, status)
