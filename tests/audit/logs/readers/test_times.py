"""The time column."""

import pytest

from tests.audit.logs.kit import HEADINGS, audit, picked, refusal, workflow


def starts(*times):
    return HEADINGS + "".join(f'C{n},Start,"{time}"\n' for n, time in enumerate(times))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2026-06-13T14:30:00Z", "14:30:00+00:00"),
        ("2026-06-13 14:30", "14:30:00+01:00"),
        ("2026-06-13 14:30:00.123456789+0530", "14:30:00.123456+05:30"),
        ("2026-06-13 14:30:00+02", "14:30:00+02:00"),
        ("2026-06-13 14:30:00.5 -07:00", "14:30:00.500000-07:00"),
        ("2026-06-13 14:30:00 UTC", "14:30:00+00:00"),
        ("2026-06-13 14:30:00 +0200 CEST", "14:30:00+02:00"),
        ("2026/06/13 14:30:00.000", "14:30:00+01:00"),
        ("13.06.2026 14:30", "14:30:00+01:00"),
        ("6/13/26 2:30 PM", "14:30:00+01:00"),
        ("13-Jun-26 14:30", "14:30:00+01:00"),
        ("June 13, 2026 at 2:30pm", "14:30:00+01:00"),
        ("Sat, 13 Jun 2026 14:30:00 GMT", "14:30:00+00:00"),
        ("Sat Jun 13 2026 14:30:00 GMT+0200 (Central European Summer Time)", "14:30:00+02:00"),
        ("Sat Jun 13 14:30:00 2026", "14:30:00+01:00"),
        ("Sat Jun 13 14:30:00 UTC 2026", "14:30:00+00:00"),
        ("2026-06-13T14:30+02:00[Europe/Paris]", "14:30:00+02:00"),
        ("13-JUN-26 02.30.00.500000 PM", "14:30:00.500000+01:00"),
        ("2026-06-13-14.30.00.000000", "14:30:00+01:00"),
        ("13-06-2026:14.30", "14:30:00+01:00"),
        ("13/Jun/26 2:30 PM", "14:30:00+01:00"),
        ("13/Jun/2026:14:30:00 +0200", "14:30:00+02:00"),
        ("Jun 13 2026  2:30:00:250PM", "14:30:00.250000+01:00"),
        ("2026-06-13 14:30 GMT+2", "14:30:00+02:00"),
        ("2026-06-13 14:30 UTC-10", "14:30:00-10:00"),
        ("202606131430", "14:30:00+01:00"),
        ("20260613T143000Z", "14:30:00+00:00"),
        ("20260613143000", "14:30:00+01:00"),
        ("46186.6041666667", "14:30:00+01:00"),
        ("46186,604167", "14:30:00+01:00"),
        ("1781357400", "14:30:00+01:00"),
        ("1781357400.25", "14:30:00.250000+01:00"),
        ("1781357400250", "14:30:00.250000+01:00"),
        ("46186", "00:00:00+01:00"),
        ("20260613", "00:00:00+01:00"),
        ("13 June 2026", "00:00:00+01:00"),
    ],
)
def test_a_time_is_read_in_its_own_offset_or_else_the_workflows_zone(tmp_path, written, meant):
    assert picked(audit(tmp_path, starts(written), workflow(timezone="Europe/London")), "at") == [f"2026-06-13T{meant}"]


def test_unix_milliseconds_that_look_like_an_iso_date_are_not_one(tmp_path):
    assert picked(audit(tmp_path, starts("1701011212345")), "at") == ["2023-11-26T15:06:52.345000+00:00"]


@pytest.mark.parametrize(
    "written",
    [
        *("soon", "2026-02-30 10:00", "2026-06-01 25:00", "0001-01-01T00:00:00Z", "9999-12-31 23:59:59", "14:30", "12"),
        *("2026-06-01 10:00 EST", "2026-06-01 10:00+25:00", "1.78136E+12", "26-06-13", "########", "2026-06-01+02:00"),
        *("Mon Jun 01 10:00:00 CEST 2026", "2026-06-01 10.75"),
    ],
)
def test_a_time_that_cannot_be_read_is_an_error_with_its_row(tmp_path, written):
    assert refusal(tmp_path, starts("2026-06-01 10:00", written)).startswith(f"log.csv:3: {written!r} is not a date")


def test_day_and_month_that_nothing_settles_is_an_error_that_asks_for_dates(tmp_path):
    message = refusal(tmp_path, starts("2026-06-13", "03/04/2026", "05/06/2026"))
    assert message.startswith("log.csv:3: '03/04/2026' does not say which is the day")
    assert "'dates: day-first'" in message


@pytest.mark.parametrize(("settling", "meant"), [("13/04/2026", "2026-04-03"), ("04/13/2026", "2026-03-04")])
def test_the_last_row_of_a_long_column_settles_the_order_even_if_it_is_unmapped(tmp_path, settling, meant):
    log = starts("03/04/2026") + "C9,Note,01/02/2026 10:00\n" * 3000 + f"C9,Note,{settling} 10:00\n"
    result = audit(tmp_path, log)
    assert picked(result, "at") == [f"{meant}T00:00:00+00:00"]
    assert "row 3003" in result["notes"][-1]


def test_the_workflow_settles_the_order_unless_the_option_does(tmp_path):
    flow = workflow(dates="day-first")
    assert picked(audit(tmp_path, starts("03/04/2026"), flow), "at")[0].startswith("2026-04-03")
    assert picked(audit(tmp_path, starts("03/04/2026"), flow, dates="month-first"), "at")[0].startswith("2026-03-04")


def test_a_date_that_reads_the_same_both_ways_needs_no_order(tmp_path):
    assert picked(audit(tmp_path, starts("03/03/2026")), "at")[0].startswith("2026-03-03")


def test_a_date_in_the_other_order_is_an_error_that_names_what_it_contradicts(tmp_path):
    mixed = refusal(tmp_path, starts("13/04/2026", "04/14/2026"))
    assert mixed.startswith("log.csv:3: '04/14/2026' is month-first, but '13/04/2026' in row 2 is day-first")
    assert "but 'dates' says day-first" in refusal(tmp_path, starts("04/14/2026"), workflow(dates="day-first"))


def test_the_date_and_the_time_may_have_a_column_each(tmp_path):
    log = "Case,Activity,Date,Time\nC1,Start,13/06/2026,14:30\nC2,Start,14/06/2026,\n"
    assert picked(audit(tmp_path, log), "at") == ["2026-06-13T14:30:00+00:00", "2026-06-14T00:00:00+00:00"]
    stored_as_midnight = log.replace("13/06/2026", "2026-06-13 00:00:00")
    assert picked(audit(tmp_path, stored_as_midnight), "at")[0] == "2026-06-13T14:30:00+00:00"
