from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from gatekit.model.dates import Calendar
from gatekit.model.matching import compile_tests
from gatekit.model.problems import Fault
from gatekit.model.values import Type

LONDON = Calendar(ZoneInfo("Europe/London"), "day-first")
TEXT, REFERENCE, INTEGER, NUMBER, BOOLEAN = map(Type, ["text", "reference", "integer", "number", "boolean"])
GBP = Type("quantity", unit="GBP")
KW, DATE, TIME = Type("quantity", unit="kW"), Type("date"), Type("datetime", calendar=LONDON)


@pytest.mark.parametrize(
    ("declared", "written", "stored"),
    [
        *((INTEGER, twelve, 12) for twelve in (12, 12.0, "12", " 012 ", "12.00", "１２")),
        (NUMBER, "-1,200.5", -1200.5),
        (BOOLEAN, "No", False),
        *((KW, power, 600) for power in (600, "600", "0.6 MW", "0.60MW", "600 KW", "600,000 W")),
        (KW, "1.1 MW", 1100),
        (Type("quantity", unit="GBP"), "£1,200.50", 1200.5),
        *((GBP, money, 5_000_000) for money in ("£5m", "£5M", "£5 million", "GBP 5m", "£5,000k", "£0.005bn")),
        (GBP, "£2.5M", 2_500_000),
        (Type("quantity", unit="CHF"), "CHF 1.1 Billion", 1_100_000_000),
        (Type("quantity", unit="m"), "5m", 5),
        (Type("quantity", unit="cfu/100ml"), "3 CFU/100 ml", 3),
        (Type("quantity", unit="m3"), "2 m³", 2),
        *(
            (DATE, day, "2026-06-09")
            for day in (
                "2026-06-09",
                "2026/6/9",
                "9th Jun 2026",
                "June 9, 2026",
                "Tue 09-JUN-2026",
                "9 June 2026 10:30",
            )
        ),
        (Type("date", calendar=LONDON), "03/04/2026", "2026-04-03"),
        (Type("date", calendar=Calendar(order="month-first")), "03/04/2026", "2026-03-04"),
        (Type("date", calendar=LONDON), "2026-06-09T23:30Z", "2026-06-10"),
        *((TIME, t, "2026-06-09T13:00:00+01:00") for t in ("2026-06-09T12:00Z", "9 June 2026 at 1:00pm")),
        (Type("text", one_of=("As built",)), " as  BUILT", "As built"),
    ],
)
def test_a_value_is_read_as_its_type(declared, written, stored):
    read = declared.read(written)
    assert (read, type(read)) == (stored, type(stored))


@pytest.mark.parametrize(
    ("declared", "written"),
    [
        *((NUMBER, bad) for bad in (True, "1,2", "0,600", "12 apples", "nan", "1e99", "1_000", "", [1])),
        *((GBP, bad) for bad in ("5m", "5 million", "$5m", "£5mm", "£5m²", "£2,5m", "£5m or £10m", "£1e15bn")),
        (Type("quantity", unit="MVA"), "MVA 5m"),
        (INTEGER, 12.5),
        (BOOLEAN, 1),
        *((KW, bad) for bad in ("600 kWh", "600 kVA", "0.6 mw", "600 kW or so", "kW", "1 200 kW")),
        *((DATE, bad) for bad in ("03/04/2026", "25/04/2026", "2026-02-30", "9 Juin 2026", "9 Jun 26", "9999-12-31")),
        (TIME, "2026-06-09 13:00pm"),
        (REFERENCE, "--"),
    ],
)
def test_what_is_ambiguous_or_of_another_type_is_unreadable(declared, written):
    with pytest.raises(Fault):
        declared.read(written)


def test_in_a_document_a_quantity_needs_its_unit():
    assert KW.read_fact("0.6 MW") == 600
    with pytest.raises(Fault, match="has no unit"):
        KW.read_fact("600")


@pytest.mark.parametrize(
    ("declared", "one", "other", "equal"),
    [
        (REFERENCE, "conn 3308", "CONN-3308", True),
        (REFERENCE, "CONN3308", "CONN–3308", True),
        (REFERENCE, "PA/2018/852", "PA/201/8852", False),
        (REFERENCE, "CONN-0912", "CONN-912", False),
        (TEXT, " O’Neill  LTD", "o'neill\u00a0ltd", True),
        (TEXT, "a-b", "a b", False),
    ],
)
def test_equality(declared, one, other, equal):
    assert (declared.key(one) == declared.key(other)) is equal


@pytest.mark.parametrize(
    ("declared", "written", "matching", "other"),
    [
        (INTEGER, "12.0", 12, 13),
        (INTEGER, {"$gt": "1", "$lte": "3"}, 3, 1),
        (INTEGER, {"$gte": "1", "$lt": "3"}, 1, 3),
        (INTEGER, {"$lt": "3"}, 2, None),
        (TEXT, {"$ne": "A"}, "b", "a"),
        (TEXT, {"$in": ["A", "B"]}, "b", "c"),
        (TEXT, ["A", "B"], "b", None),
        (TEXT, {"$nin": ["A"]}, "b", "a"),
        (TEXT, {"$exists": "true"}, "x", None),
        (TEXT, None, None, "x"),
        (TEXT, {"$contains": "Signed"}, "not SIGNED yet", "sign"),
        (Type("ids"), ["D1", "D2"], ["D2", "D1"], ["D1"]),
        (Type("ids"), {"$contains": "D1"}, ["D2", "D1"], ["D11"]),
        (KW, {"$gte": "1 MW"}, 1000, 999),
        (TIME, {"$lt": "2026-10-25T01:15Z"}, "2026-10-25T01:45:00+01:00", "2026-10-25T01:30:00+00:00"),
    ],
)
def test_patterns(declared, written, matching, other):
    tests = compile_tests(declared, written)
    assert [all(test.holds(value) for test in tests) for value in (matching, other)] == [True, False]


@pytest.mark.parametrize("name", ["date", "datetime"])
@pytest.mark.parametrize("text", ["9998-12-31 23:59-01:00", "1000-01-01 00:00+01:00"])
def test_a_moment_that_leaves_the_range_of_years_in_the_workflows_zone_is_refused(name, text):
    with pytest.raises(Fault, match="from 1000 to 9998"):
        Type(name).read(text)


def test_a_time_from_before_standard_time_reads_back_as_it_was_stored():
    declared = Type("datetime", calendar=Calendar(ZoneInfo("Europe/London")))
    assert declared.read("1840-06-01 12:00Z") == "1840-06-01T11:58:45-00:01:15"
    assert declared.read("1840-06-01T11:58:45-00:01:15") == "1840-06-01T11:58:45-00:01:15"


def test_an_offset_has_fewer_than_sixty_minutes():
    with pytest.raises(Fault, match="not a date"):
        Type("datetime").read("2026-06-01T12:00+01:75")


def test_a_stamp_is_the_iso_form_whatever_was_stamped_before_it():
    clocks_go_back = datetime(2026, 10, 25, 1, tzinfo=UTC)
    for microseconds in (0, 1, 999_999, 1_000_000, -1, -1_000_000, 0, 50, 3_600_000_000, -3_600_000_000):
        instant = clocks_go_back + timedelta(microseconds=microseconds)
        assert LONDON.stamp(instant) == instant.astimezone(LONDON.zone).isoformat()
