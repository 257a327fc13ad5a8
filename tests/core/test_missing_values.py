"""Leaving a value out, or making it unknown, never gets work past the gate."""

import pytest

from tests.core.office import DAY, WITH_EVIDENCE, Office, diagram

FIELDS = {"case_id": "case", "job": {"type": "text", "optional": True}, "day": {"type": "date", "optional": True}}
TOOLS = {
    "order": {
        "roles": ["officer"],
        "params": FIELDS,
        "effects": {"create": "jobs", "values": {name: f"=args.{name}" for name in FIELDS}},
    },
    "slip": {
        "roles": ["officer"],
        "params": {"by": {"type": "integer", "optional": True}},
        "effects": {"update": "jobs", "id": "jobs-1", "set": {"day": "=row.day + days(args.by)"}},
    },
    "order_in": {
        "roles": ["officer"],
        "params": {"by": {"type": "integer", "optional": True}},
        "effects": {"create": "jobs", "values": {"case_id": "C-1", "day": "=today + days(args.by)"}},
    },
}


def office_with(work, **sections):
    dig = {"requires": ["a"], "released_by": ["officer"], "work": {"table": "jobs", **work}}
    return Office(actions={"dig": dig}, tables={"jobs": {"fields": FIELDS}}, tools=TOOLS, **sections)


@pytest.mark.parametrize(
    ("work", "is_work"),
    [
        ({"where": {"job": "dig"}}, True),
        ({"where": {"day": {"$gte": DAY}}}, True),
        ({"except": {"day": {"$ne": DAY}}}, True),
        ({"except": {"job": {"$nin": ["dig"]}}}, True),
        ({"where": {"job": {"$exists": True}}}, False),
        ({"except": {"job": None}}, False),
    ],
)
def test_a_row_that_lacks_a_tested_value_is_work_unless_the_filter_asks_about_that(work, is_work):
    assert office_with(work).call("order", case_id="C-1")["ok"] is not is_work


def test_a_sum_that_fails_neither_erases_a_date_nor_passes_for_none():
    office = office_with({"at": "day"}, conditions={"a": WITH_EVIDENCE})
    office.set("a", evidence=office.file())
    office.ok("order", case_id="C-1", day=DAY)
    assert office.error("slip", by=100)["code"] == "blocked"
    for tool, args in (("slip", {"by": 10**7}), ("slip", {}), ("order_in", {"by": 10**7})):
        assert office.error(tool, **args)["code"] == "invalid_call"
    assert office.ok("order_in")["day"] is None


def test_two_documents_of_one_date_do_not_crowd_out_a_later_one():
    office = Office(conditions={"a": {**WITH_EVIDENCE, "evidence": {**WITH_EVIDENCE["evidence"], "count": 2}}})
    one, two = office.file(diagram() + "\nNorth"), office.file(diagram() + "\nSouth")
    office.set("a", evidence=[one, two])
    office.set("a", evidence=[two, one])
    assert office.events[-1]["changes"] == []
    later = office.file(diagram(drawn="2026-06-05"))
    assert office.show("a")["reason"] == "superseded_evidence"
    office.set("a", evidence=[two, later])
