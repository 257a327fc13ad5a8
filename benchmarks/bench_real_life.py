"""A realistic life: a case is opened and approved, and two documents are filed as text, read and checked. Each meets
a condition. There are three attempts, and the last is released. One document expires, and the decision has a clock.

Each case's documents have their own reference, names and date, so no reading serves twice. Time moves on a second with
each call. The life runs with the clock, without it, and without it at commit 737a530, which has no clocks. The three
take turns on one core, a process each, for 41 rounds of 25 lives, each from empty. Times are medians of processor time,
and the ratio is the median over the rounds.
"""

import itertools
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import gatekit
from benchmarks import turns
from benchmarks.figures import HERE, Figure

LIVES = 25
START = datetime(2026, 7, 1, 9, tzinfo=UTC)
_numbers = itertools.count()

CERTIFICATE = """SITE SAFETY CERTIFICATE

Connection ref: {case_id}
Site: {site_name}
Inspection date: {day:%d/%m/%Y}
Result: Satisfactory

The earthing and the intake at {site_name} were inspected, and no defect was found.

Signed by: {signer}
"""
EASEMENT = """DEED OF EASEMENT

Application no: {case_id}
Grantor: {landowner}
Dated: {day.day} {day:%B %Y}

The grantor allows a cable to be laid and kept under the land at {site_name}.

Signed for the grantor: {signer}
"""


def name(number: int) -> str:
    """A different word for each number."""
    syllables = ("ash", "bel", "cor", "den", "el", "far", "gil", "ham", "ing", "ley")
    return "".join(syllables[int(digit)] for digit in f"{number:03}").title()


class Application:
    def __init__(self) -> None:
        number = next(_numbers)
        self.case_id = f"CONN-{number}"
        self.fields = {"site_name": f"{name(number)} Depot", "landowner": f"{name(number + 1)} Estates Ltd"}
        words = {"case_id": self.case_id, "day": date(2026, 6, 30) - timedelta(days=number % 300), **self.fields}
        self.documents = {
            "site_safety": CERTIFICATE.format(**words, signer=f"R. {name(number + 2)}"),
            "easement": EASEMENT.format(**words, signer=f"H. {name(number + 3)}"),
        }


class Office:
    def __init__(self, *, clock: bool) -> None:
        text = (HERE / "real_life.yaml").read_text(encoding="utf-8")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "real_life.yaml")
            path.write_text(text if clock else text.partition("\nclocks:")[0], encoding="utf-8")
            engine = gatekit.Engine(gatekit.load_workflow(path), clock=self._tick)
        self._now = START
        self._officer, self._applicant = engine.actor("dana", "officer").call, engine.actor("ali", "applicant").call

    def _tick(self) -> datetime:
        self._now += timedelta(seconds=1)
        return self._now

    def life(self, application: Application) -> None:
        officer, case_id = self._officer, application.case_id
        assert officer("open_case", case_id=case_id, fields=application.fields)["ok"]
        assert officer("set_case", case_id=case_id, status="approved")["ok"]
        for kind, text in application.documents.items():
            assert not officer("attempt_action", action_id=f"{case_id}:install")["ok"]
            filed = self._applicant("add_document", case_id=case_id, filename=f"{kind}.txt", text=text)["result"]["id"]
            assert officer("set_condition", condition_id=f"{case_id}:{kind}", status="satisfied", evidence=[filed])[
                "ok"
            ]
        assert officer("attempt_action", action_id=f"{case_id}:install")["ok"]

    def seconds_for(self, lives: int) -> float:
        self.life(first := Application())  # Not timed, since it makes what a workflow keeps for all its cases.
        applications = [Application() for _ in range(lives)]
        start = time.process_time()
        for application in applications:
            self.life(application)
        seconds = time.process_time() - start
        self._now += timedelta(days=366)
        conditions = self._officer("get_case", case_id=first.case_id)["result"]["conditions"]
        assert [each["status"] for each in conditions] == ["expired", "satisfied"]
        return seconds


def measure(peers: Path) -> Iterator[Figure]:
    with turns.first_release() as release:
        clocked, now, then = turns.take(
            turns.of(__name__, "clock"), turns.of(__name__), turns.of(__name__, source=release)
        )
    yield turns.each("A realistic life", clocked, LIVES)
    yield turns.each("Without its clock", now, LIVES)
    yield turns.each(f"Without its clock, at commit {turns.RELEASE}", then, LIVES)
    yield Figure("  times faster now", turns.ratio(then, now), at_least=2)


if __name__ == "__main__":
    turns.answer(lambda: Office(clock="clock" in sys.argv).seconds_for(LIVES))
