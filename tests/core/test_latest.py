"""`latest(...)`, and clocks whose dates are read from a table."""

import pytest

import gatekit
from tests.live.office import ok
from tests.support import Clock, workflow_from

WORKFLOW = """
gatekit: 1
workflow: forms
roles: [clerk]
case: {decided_by: [clerk]}
lifecycles:
  condition:
    transitions:
      - {from: open, to: late, when: clocks.reply.overdue}
clocks:
  reply: {of: [one, two], runs_in: [open], allow: days(10), from: "START"}
conditions:
  one: {decided_by: [clerk]}
  two: {decided_by: [clerk]}
tables:
  forms:
    fields: {about: text, day: date}
tools:
  log:
    roles: [clerk]
    params: {about: text, day: date}
    effects: [{create: forms, values: {about: =args.about, day: =args.day}}]
  correct:
    roles: [clerk]
    params: {about: text, day: date}
    effects: [{update: forms, id: "=latest(forms, about=args.about).id", set: {day: =args.day}}]
"""


def with_start(start):
    return workflow_from(WORKFLOW.replace("START", start))


@pytest.fixture(params=["memory", "sqlite"])
def office(request, tmp_path):
    clock, db = Clock(), {"db": tmp_path / "a.db"} if request.param == "sqlite" else {}
    with gatekit.Engine(with_start("latest(forms, about=row.id).day"), clock=clock, **db) as engine:
        clerk = engine.actor("sam", "clerk")
        ok(clerk.call("open_case", case_id="C1"))
        yield clerk, clock


def standing(clerk):
    case = ok(clerk.call("get_case", case_id="C1"))
    return [(row["status"], clock["due"]) for row, clock in zip(case["conditions"], case["clocks"], strict=True)]


def test_each_condition_counts_from_its_own_last_row(office):
    clerk, _ = office
    for day in range(20, 9, -1):  # More than nine, so that the ids are not in the order of text.
        ok(clerk.call("log", about="C1:one", day=f"2026-06-{day}"))
    assert standing(clerk) == [("open", "2026-06-20"), ("open", "2026-06-25")]


def test_a_changed_row_moves_the_day_on_which_a_case_falls_due(office):
    clerk, clock = office
    ok(clerk.call("log", about="C1:one", day="2026-06-15"))
    ok(clerk.call("correct", about="C1:one", day="2026-06-06"))
    clock.advance(days=1)
    assert standing(clerk)[0] == ("open", "2026-06-16")
    clock.advance(days=1)
    assert standing(clerk) == [("late", "2026-06-16"), ("open", "2026-06-25")]


def test_a_row_that_makes_a_clock_overdue_moves_the_case_at_once(office):
    clerk, _ = office
    ok(clerk.call("log", about="C1:two", day="2026-06-01"))
    assert standing(clerk) == [("open", "2026-06-25"), ("late", "2026-06-11")]


def test_with_no_row_it_is_unknown(office):
    clerk, _ = office
    assert "is unknown" in clerk.call("correct", about="C1:one", day="2026-06-06")["error"]["message"]


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ("latest(forms, about=row.id)", r"Write latest\(table, field=value\).field"),
        ("latest(forms, about=row.id).date", "unknown forms field 'date'"),
        ("latest(form).day", "unknown table 'form'"),
        ("latest(conditions).status", "not numbered"),
        ("latest(forms, about=row.status).day", "unknown row field 'status'"),
        ("latest(forms, about=latest(notes).text).day", "built-in table"),
        ("latest(forms, day=today).day", "the time now"),
    ],
)
def test_a_mistake_is_named(start, cause):
    with pytest.raises(gatekit.LoadError, match=cause):
        with_start(start)
