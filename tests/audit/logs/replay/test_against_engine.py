"""Random histories are driven through the live engine and written out as logs, with the starts that it would refuse."""

import random
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest

import gatekit
from tests.audit.logs.kit import audit
from tests.support import Clock, workflow_from

BOSS = {"decided_by": ["boss"], "waived_by": ["boss"]}
MOVES = {
    "case": ["submitted", "waiting", "approved", "suspended", "closed"],
    "road": ["in_review", "queried", "satisfied", "referred_back", "open"],
    "wiring": ["in_review", "queried", "satisfied", "referred_back", "open"],
    "main": ["satisfied", "waived", "open"],
    "well": ["satisfied", "open"],
}
REQUIRES = {
    "lay": ["road", {"case": "feed", "needs": ["main", {"case": "feed", "needs": ["road"]}]}],
    "connect": [{"any_of": ["wiring", "well"]}],
    "pump": [{"any_of": ["main", {"case": "feed", "needs": ["wiring"]}]}],
    "adopt": ["connect", {"case": "feed", "needs": ["lay"]}],
}
PER_PLOT = ("wiring", "well", "connect")
CLOCKS = {
    "quote": {"of": "case", "runs_in": "submitted", "paused_in": "waiting", "allow": "working_days(3)"},
    "life": {"of": "case", "runs_in": ["approved", "suspended"], "allow": "months(case.term)"},
    "review": {"of": ["road", "wiring"], "runs_in": "in_review", "paused_in": "queried", "allow": "working_days(6)"},
}
CLOCK_OF = {"case": "life", "road": "review", "wiring": "review"}


@cache
def estate():
    def per(kind):
        return {"per": "plots"} if kind in PER_PLOT else {}

    activities = {f"{kind} {to}": {"sets": {kind: to}} for kind, statuses in MOVES.items() for to in statuses}
    activities |= {f"{kind} extended": {"extends": {kind: clock}} for kind, clock in CLOCK_OF.items()}
    activities |= {kind: {"starts": kind} for kind in REQUIRES} | {"dropped": {"drops": "plots"}}
    conditions = {kind: BOSS | per(kind) for kind in MOVES if kind != "case"}
    conditions["wiring"]["after"] = ["main"]
    fields = {"plots": {"type": "list", "of": "integer"}, "feed": {"type": "case", "optional": True}, "term": "integer"}
    case_moves = [
        {"from": "submitted", "to": "waiting"},
        {"from": "waiting", "to": "submitted"},
        {"from": ["approved", "suspended"], "to": "lapsed", "when": "clocks.life.overdue"},
    ]
    condition_moves = [
        {"from": ["open", "queried", "referred_back"], "to": "in_review"},
        {"from": "in_review", "to": ["queried", "satisfied", "referred_back"]},
        {"from": "in_review", "to": "deemed", "when": "clocks.review.overdue"},
    ]
    return workflow_from(
        {
            "gatekit": 1,
            "workflow": "estate",
            "timezone": "Europe/London",
            "calendar": {"holidays": "GB-ENG"},
            "roles": ["boss"],
            "case": {"decided_by": ["boss"], "fields": fields},
            "lifecycles": {
                "case": {"transitions": case_moves},
                "condition": {"clears": ["deemed"], "transitions": condition_moves},
            },
            "clocks": CLOCKS,
            "conditions": conditions,
            "actions": {k: {"requires": needs, "released_by": ["boss"]} | per(k) for k, needs in REQUIRES.items()},
            "log": {
                "columns": {"fields": {"plots": "plot", "feed": "feed", "term": "term"}, "due": "due"},
                "activities": activities,
            },
        }
    )


class Story:
    """Three cases, each fed from the last."""

    def __init__(self, seed):
        self.rng, self.clock = random.Random(seed), Clock(datetime(2026, 3, 16, 9, tzinfo=UTC))
        self.call = gatekit.Engine(estate(), clock=self.clock).actor("bo", "boss").call
        self.rows, self.refused, self.plots = [], {}, {case: [1, 2] for case in "ABC"}
        for case, feed in zip("ABC", (None, "A", "B"), strict=True):
            term = self.rng.choice([2, 4, 12])
            assert self.call("open_case", case_id=case, fields={"plots": [1, 2], "feed": feed, "term": term})["ok"]
            self.log(case, "case submitted", feed=feed or "", term=term)
            for plot in (1, 2):
                self.log(case, "plot registered", plot)
        for _ in range(170):
            self.clock.advance(minutes=self.rng.choice([7, 45, 130, 1500, 2900]))
            case = self.rng.choice("ABC")
            (act,) = self.rng.choices([self.decide, self.move, self.start, self.extend, self.drop], [9, 40, 25, 6, 1])
            act(case, self.rng.choice(self.plots[case]))
        self.log("A", "exported")

    def log(self, case, activity, plot="", phase="", feed="", term="", due=""):
        self.rows.append((self.clock.now, case, activity, phase, plot, feed, term, due))

    def decide(self, case, plot):
        (status,) = self.rng.choices(MOVES["case"], [6, 4, 24, 3, 1])
        if self.call("set_case", case_id=case, status=status, note="Why.")["ok"]:
            self.log(case, f"case {status}")

    def move(self, case, plot):
        kind = self.rng.choice([*MOVES][1:])
        status = self.rng.choice(MOVES[kind] + MOVES[kind][:1])
        if self.call("set_condition", condition_id=row_id(case, kind, plot), status=status, note="Why.")["ok"]:
            self.log(case, f"{kind} {status}", plot if kind in PER_PLOT else "")

    def extend(self, case, plot):
        kind = self.rng.choice([*CLOCK_OF])
        due = str(self.clock.now.date() + timedelta(self.rng.randrange(5, 70 if kind == "case" else 25)))
        subject = row_id(case, kind, plot)
        if self.call("set_clock", subject_id=subject, clock=CLOCK_OF[kind], due=due, note="Agreed.")["ok"]:
            self.log(case, f"{kind} extended", plot if kind in PER_PLOT else "", due=due)

    def drop(self, case, plot):
        if self.call("drop_unit", case_id=case, field="plots", unit=str(plot), note="Why.")["ok"]:
            self.plots[case].remove(plot)
            self.log(case, "dropped", plot)

    def start(self, case, plot):
        kind = self.rng.choice([*REQUIRES])
        action, unit = row_id(case, kind, plot), plot if kind in PER_PLOT else ""
        (row,) = (each for each in self.call("get_case", case_id=case)["result"]["actions"] if each["id"] == action)
        if row["status"] == "completed":
            return
        self.log(case, kind, unit, "start")
        if not row["blocked_by"]:
            assert self.call("attempt_action", action_id=action)["ok"]
            self.clock.advance(minutes=1)
            assert self.call("complete_action", action_id=action)["ok"]
            self.log(case, kind, unit, "complete")
        else:
            self.refused[len(self.rows) + 1] = [each.removeprefix(f"{case}:") for each in row["blocked_by"]]

    def text(self, written):
        lines = (",".join(map(str, (written(at), *rest))) for at, *rest in self.rows)
        return "\n".join(["time,case,activity,lifecycle,plot,feed,term,due", *lines, ""])

    def clocks(self):
        return [each for case in "ABC" for each in self.call("get_case", case_id=case)["result"]["clocks"]]


def row_id(case, kind, plot):
    return case if kind == "case" else f"{case}:{kind}" + f":{plot}" * (kind in PER_PLOT)


story = cache(Story)
SEEDS = range(12)


@pytest.mark.parametrize("file_order", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_findings_and_overdue_clocks_are_the_engines(tmp_path, seed, file_order):
    told = story(seed)
    result = audit(tmp_path, told.text(datetime.isoformat), estate(), file_order=file_order)
    assert {each["row"]: each["blocked_by"] for each in result["findings"]} == told.refused
    assert {each["certainty"] for each in result["findings"] + result["overdue"]} == {"definite"}
    assert not [warning for warning in result["warnings"] if "never occurs" not in warning]
    # The engine shows only each clock's last run.
    keys = ("subject", "clock", "started", "due", "state")
    reported = {tuple(map(each.get, keys)) for each in result["overdue"]}
    for clock in told.clocks():
        assert (tuple(map(clock.get, keys)) in reported) == clock["overdue"], clock


@pytest.mark.parametrize("seed", SEEDS)
def test_with_dates_alone_nothing_is_hidden_and_nothing_false_is_definite(tmp_path, seed):
    told = story(seed)
    result = audit(tmp_path, told.text(estate().calendar.day_of), estate())
    definite = {each["row"] for each in result["findings"] if each["certainty"] == "definite"}
    assert set() < definite <= told.refused.keys() <= {each["row"] for each in result["findings"]}
    late = {(each["subject"], each["clock"]) for each in told.clocks() if each["overdue"]}
    assert late <= {(each["subject"], each["clock"]) for each in result["overdue"]}


def test_the_stories_reach_what_they_are_meant_to():
    cases = [story(seed).call("get_case", case_id=case)["result"] for seed in SEEDS for case in "ABC"]
    statuses = {row["status"] for case in cases for row in (case, *case["conditions"], *case["actions"])}
    assert {"lapsed", "deemed", "completed", "closed"} <= statuses
    done = {row[2] for seed in SEEDS for row in story(seed).rows if row[3] != "start"}
    assert {"dropped", "road extended", "wiring extended", "case extended", "lay", "connect", "pump"} <= done
