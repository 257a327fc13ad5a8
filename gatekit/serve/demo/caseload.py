"""An invented caseload for the library's self-lay-site workflow, made by real calls under a moving clock.

Each case's whole life is a generator that makes calls, and yields the days until its next step. The cases began on
different days, so stopping the clock at the present leaves them at every stage.
"""

from __future__ import annotations

import heapq
from collections.abc import Generator, Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from gatekit.evidence.files import documents_in
from gatekit.live.engine import Engine
from gatekit.live.storage.store import Store
from gatekit.model.lifecycles import APPROVED, CLOSED, REFERRED_BACK, REFUSED, SATISFIED, WITHDRAWN
from gatekit.model.workflow import Workflow
from gatekit.serve.demo.papers import report, scan_of

WORKFLOW = "self-lay-site"
VISITORS = {"dana": "engineer", "sam": "coordinator"}
CASES = 220

_ENGINEERS, _COORDINATORS, _POST_ROOM = ("dana", "ravi"), ("sam", "noor"), "post-room"
_NAMES = ("Alder", "Kiln", "Coopers", "Harrow", "Pennant", "Tanners", "Linnet", "Sedge", "Maltings", "Orchard", "Weir")
_PLACES = ("Rise", "Yard", "Meadow", "Gardens", "Lane", "Fields", "Wharf", "Green")
_DEVELOPERS = ("Ashgrove Homes", "Tolland Developments", "Wexcombe Living", "Pellow & Daughters", "Marlbeck Housing")
_QUESTIONS = {
    "engineer": (
        ("The developer wants to lay 125 mm pipe, not 90 mm. Is that acceptable?", "Yes, at their own cost."),
        ("The route now crosses a culvert. Does the design need another look?", "No. Keep 300 mm clear of it."),
        ("The fire service has asked for a second hydrant. Can we add one?", "Yes, at the site entrance."),
    ),
    "coordinator": (
        ("Has the developer paid the connection charge?", "Yes, it came in yesterday."),
        ("Can you get the as-laid drawings from the contractor?", "They will send them this week."),
    ),
}
_STRAYS = {
    "enquiry.txt": "Good morning,\n\nWe are buying land off Station Road. What would a new main for 12 homes cost?\n",
    "remittance.txt": "Remittance advice\n\nMarlbeck Housing has paid invoice 20931.\n",
}

Days = Iterator[float]


def seed(workflow: Workflow, db: Path, now: datetime, cases: int) -> None:
    """Fills a new SQLite file with cases whose history ends at `now`."""
    rng = Random(1)
    # A few are old enough to have seen out the year of liability for defects.
    ages = sorted((rng.uniform(520, 600) if n % 50 == 0 else rng.uniform(0, 125) for n in range(cases)), reverse=True)
    office = _Office(workflow, db, now - timedelta(ages[0]))
    lives = [_Site(office, number).life() for number in range(cases)]
    steps = [(office.next_open(now - timedelta(age)), number) for number, age in enumerate(ages)]
    heapq.heapify(steps)
    with office.engine:
        while steps and steps[0][0] <= now:
            office.now, number = heapq.heappop(steps)
            if (days := next(lives[number], None)) is not None:
                heapq.heappush(steps, (office.next_open(office.now + timedelta(days)), number))
        office.now = now
        for filename, text in _STRAYS.items():
            office.do(_POST_ROOM, "add_document", filename=filename, text=text)


class _Office:
    def __init__(self, workflow: Workflow, db: Path, now: datetime) -> None:
        self.workflow, self.now = workflow, now
        self.engine = Engine(workflow, db=db, clock=lambda: self.now)
        # The file is temporary, and on a busy disk flushing each call would take most of the time.
        assert isinstance(self.engine._store, Store)
        self.engine._store.database.run("PRAGMA synchronous = OFF")
        self.staff = {
            name: self.engine.actor(name, "engineer" if name in _ENGINEERS else "coordinator")
            for name in (*_ENGINEERS, *_COORDINATORS, _POST_ROOM)
        }

    @property
    def today(self) -> date:
        return self.workflow.calendar.day_of(self.now)

    @staticmethod
    def next_open(moment: datetime) -> datetime:
        while moment.weekday() > 4 or not 8 <= moment.hour < 16:
            moment += timedelta(hours=7)
        return moment

    def do(self, actor: str, tool: str, **args: Any) -> Any:
        """A call that must succeed."""
        reply = self.staff[actor].call(tool, **args)
        if not reply["ok"]:
            raise RuntimeError(f"the demo's {tool} was refused: {reply['error']['message']}")
        return reply["result"]

    def tries(self, actor: str, tool: str, **args: Any) -> bool:
        return bool(self.staff[actor].call(tool, **args)["ok"])


class _Site:
    def __init__(self, office: _Office, number: int) -> None:
        self._office, self._do = office, office.do
        self._rng = rng = Random(number)
        self._number = 5101 + number
        self._id = f"SL-{self._number}"
        self._name, self._developer = f"{rng.choice(_NAMES)} {rng.choice(_PLACES)}", rng.choice(_DEVELOPERS)
        self._engineer, self._coordinator = rng.choice(_ENGINEERS), rng.choice(_COORDINATORS)
        self._plots = [str(plot) for plot in range(1, rng.choice((1, 2, 2, 3, 3, 4, 8)) + 1)]

    def life(self) -> Days:
        if not (yield from self._application()):
            return
        yield self._days(3, 16)
        self._satisfy("agreement", "Signed by both parties.")
        yield self._days(0, 4)
        self._do(self._coordinator, "attempt_action", action_id=f"{self._id}:lay_main")
        yield from self._question(0.3)
        yield self._days(8, 22)
        if self._chance(0.04):
            self._set(WITHDRAWN, "The developer has stopped trading.")
            yield self._days(5, 20)
            self._do(
                self._engineer, "complete_action", action_id=f"{self._id}:lay_main", note="What was laid is capped."
            )
            return
        self._do(self._coordinator, "complete_action", action_id=f"{self._id}:lay_main")
        yield from self._evidence("pressure_test", "tested_on")
        yield from self._connection()
        yield self._days(1, 9)
        self._satisfy("vesting_certificate", "Sent to the developer.")
        for plot in self._plots:
            yield self._days(4, 20)
            yield from self._evidence("plumbing", plot=plot)
            yield self._days(0, 3)
            for tool in ("attempt_action", "complete_action"):
                self._do(self._coordinator, tool, action_id=f"{self._id}:connect_plot:{plot}")
        yield 366
        self._satisfy("defects_inspection", "No defects were found.")
        for tool in ("attempt_action", "complete_action"):
            self._do(self._engineer, tool, action_id=f"{self._id}:sign_off")
        self._set(CLOSED, "The main is adopted, and liability has ended.")

    def _application(self) -> Generator[float, None, bool]:
        fields = {"received_on": self._office.today.isoformat(), "plots": self._plots}
        self._do(self._engineer, "open_case", case_id=self._id, fields=fields)
        letter = f"Application to self-lay a main\n\nLocation: {self._name}\nDeveloper: {self._developer}\n"
        self._do(_POST_ROOM, "add_document", case_id=self._id, filename="application.txt", text=letter)
        if self._chance(0.85):
            owner = self._rng.choice((self._engineer, self._coordinator))
            self._do(self._engineer, "assign_case", case_id=self._id, to=owner)
        if self._chance(0.15):
            yield self._days(1, 6)
            self._set("more_info", "The site plan has no levels.")
            yield self._days(5, 20)
            if self._chance(0.3):
                self._set(WITHDRAWN, "The developer has sold the site.")
                return False
            self._set("submitted", "A new plan has come in.")
        yield from self._question(0.15)
        yield self._days(30, 44) if self._chance(0.15) else self._days(5, 22)
        if self._chance(0.05):
            self._set(REFUSED, "The network cannot supply this site.")
            return False
        self._set(APPROVED, "Terms are offered.")
        return True

    def _connection(self) -> Days:
        """A sample lasts 14 days, so any delay before or after the booking means taking another."""
        action, note = f"{self._id}:connect_main", "The main is in service."
        while True:
            yield self._days(2, 5)
            yield from self._evidence("sample", "sampled_on")
            yield self._days(14, 22) if self._chance(0.2) else self._days(0, 3)
            if not self._office.tries(self._coordinator, "attempt_action", action_id=action):
                continue
            day = self._office.today + timedelta(2)
            self._office.tries(self._coordinator, "book_main_connection", case_id=self._id, date=day.isoformat())
            if self._chance(0.2):
                self._do(self._coordinator, "add_case_note", case_id=self._id, text="The road closure was put off.")
                yield self._days(16, 24)
                continue
            yield self._days(2, 3)
            self._do(self._engineer, "complete_action", action_id=action, note=note)
            return

    def _evidence(self, kind: str, dated_by: str = "", plot: str = "") -> Days:
        """Documents come in, and are referred back, until one passes the checks."""
        condition = ":".join(filter(None, (self._id, kind, plot)))
        while True:
            facts = {"case_ref": self._id, **({"plot": plot} if plot else {dated_by: self._office.today.isoformat()})}
            facts |= {"result": "Pass"} | self._near_miss(kind)
            about = {"condition_id": condition, "evidence": [(yield from self._arrival(kind, facts))]}
            yield self._days(0.2, 5)
            reasons = self._do(self._coordinator, "review_evidence", **about)["reasons"]
            decision = {"status": REFERRED_BACK, "reason": reasons[0]} if reasons else {"status": SATISFIED}
            self._do(self._coordinator, "set_condition", **about, **decision)
            if not reasons:
                return
            yield self._days(3, 12)

    def _near_miss(self, kind: str) -> dict[str, str]:
        if self._chance(0.12):
            return {"result": "Fail"}
        if self._chance(0.08):
            return {"case_ref": f"SL-{self._number + 1}"}
        if kind == "sample" and self._chance(0.08):
            return {"sampled_on": (self._office.today - timedelta(12)).isoformat()}
        return {}

    def _arrival(self, condition: str, facts: dict[str, str]) -> Generator[float, None, str]:
        """As text on the case, as a scan that somebody must read, or in the inbox. Gives the document's id."""
        evidence = self._office.workflow.conditions[condition].evidence
        assert evidence
        kind = evidence.document
        text = report(kind, facts, self._name, self._developer)
        name = f"{self._name} {kind.titles[0]} {facts.get('plot', '')}".strip().lower().replace(" ", "-")
        filed = {"filename": f"{name}.txt", "text": text}
        if self._chance(0.1):
            # Not `Caller.file`, which would spend seconds on each scan if the ocr extra were installed.
            scan = documents_in(f"scan-{self._rng.randrange(1000, 9999)}.png", scan_of(text), ocr=False)
            document: str = self._office.staff[_POST_ROOM]._file(scan, self._id, None)[0]["result"]["id"]
            yield self._days(2, 9)
            self._do(self._engineer, "attest", document_id=document, kind=kind.name, facts=facts)
        elif facts["case_ref"] == self._id and self._chance(0.15):
            document = self._do(_POST_ROOM, "add_document", **filed)["id"]
            yield self._days(2, 9)
            self._do(self._engineer, "move_document", document_id=document, case_id=self._id)
        else:
            document = self._do(_POST_ROOM, "add_document", case_id=self._id, **filed)["id"]
        return document

    def _question(self, chance: float) -> Days:
        if self._chance(chance):
            people = {"engineer": self._engineer, "coordinator": self._coordinator}
            to, by = self._rng.sample(sorted(people), 2)
            question, answer = self._rng.choice(_QUESTIONS[to])
            asked = self._do(people[by], "ask", case_id=self._id, to=to, text=question)
            yield self._days(3, 12)
            self._do(people[to], "answer", question_id=asked["id"], text=answer)

    def _set(self, status: str, note: str) -> None:
        self._do(self._engineer, "set_case", case_id=self._id, status=status, note=note)

    def _satisfy(self, kind: str, note: str) -> None:
        self._do(self._engineer, "set_condition", condition_id=f"{self._id}:{kind}", status=SATISFIED, note=note)

    def _chance(self, chance: float) -> bool:
        return self._rng.random() < chance

    def _days(self, least: float, most: float) -> float:
        return self._rng.uniform(least, most)
