"""From facts to reason codes."""

from datetime import datetime

import pytest

from gatekit.evidence.checks import review
from gatekit.evidence.series import SeriesRead, about
from gatekit.model.expressions import Rows, Scope
from tests.support import workflow_from

WORKFLOW = workflow_from("""
    gatekit: 1
    workflow: checks
    timezone: Europe/London
    case: {fields: {limit: {type: integer, optional: true}}}
    reasons: {wrong_case: null, too_high: null, unsigned: null}
    documents:
      sample:
        titles: [Sample]
        fields: {ref: reference, level: integer, signed: text, taken: date, until: date, ends: datetime}
      other: {titles: [Other], fields: {ref: reference, taken: date}}
    conditions:
      one:
        evidence: &evidence
          document: sample
          dated_by: doc.taken
          valid_until: doc.until
          checks:
            - {that: doc.ref == case.id, reason: wrong_case}
            - {that: doc.level <= case.limit, reason: too_high}
            - {that: doc.level <= 50, reason: too_high}
            - {that: present(doc.signed), reason: unsigned}
      two: {evidence: {document: sample, count: 2, dated_by: doc.taken, valid_until: doc.until}}
      timed: {evidence: {document: sample, valid_until: doc.ends}}
""")
IN_ORDER = {"ref": "c 1", "level": 5, "signed": "Jo", "taken": "2026-06-10", "until": "2026-06-30"}


def sample(title="Sample", case_id="C-1", **changes):
    lines = (f"{label}: {value}" for label, value in (IN_ORDER | changes).items())
    return {"case_id": case_id, "text": "\n".join([title, *lines])}


def reasons(*cited, condition="one", filed=(), now="2026-06-15T08:00Z", limit=10):
    scope = Scope(Rows(documents=[*cited, *filed]), datetime.fromisoformat(now), {"id": "C-1", "limit": limit})
    return review(WORKFLOW, WORKFLOW.conditions[condition].evidence, cited, scope).reasons


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"case_id": "C-2"}, []),
        ({"ref": "C-2"}, ["wrong_case"]),
        ({"level": 99}, ["too_high"]),
        ({"signed": "____"}, ["unsigned"]),
        ({"title": "Other", "ref": "C-2", "signed": ""}, ["wrong_document_type"]),
        ({"title": "A letter"}, ["wrong_document_type"]),
        *(({fact: "TBC"}, ["incomplete_evidence"]) for fact in ("ref", "level", "taken", "until")),
        ({"until": "2026-06-14"}, ["expired_evidence"]),
        ({"taken": "2026-06-15"}, []),
        ({"taken": "2026-06-16"}, ["future_dated"]),
        (
            {"taken": "2027-01-01", "until": "2020-01-01", "signed": "", "level": "", "ref": "C-2"},
            ["wrong_case", "unsigned", "incomplete_evidence", "expired_evidence", "future_dated"],
        ),
    ],
)
def test_every_check_runs_and_gives_its_reason_once(changes, expected):
    assert reasons(sample(**changes)) == expected


def test_a_missing_case_field_fails_the_check_and_is_no_fault_of_the_document():
    assert reasons(sample(), limit=None) == ["too_high"]


def test_every_cited_document_must_pass_and_their_order_does_not_matter():
    cited = [sample(), sample(until="2020-01-01"), sample(signed=""), sample("Other"), sample(level=11)]
    expected = ["too_high", "unsigned", "wrong_document_type", "expired_evidence"]
    assert reasons(*cited) == reasons(*reversed(cited)) == expected


@pytest.mark.parametrize(
    ("until", "now", "expected"),
    [
        ("2026-06-30", "2026-06-30T22:59:59Z", []),
        ("2026-06-30", "2026-06-30T23:00:00Z", ["expired_evidence"]),
        ("2026-10-25", "2026-10-25T23:59:59Z", []),
        ("2026-10-25", "2026-10-26T00:00:00Z", ["expired_evidence"]),
    ],
)
def test_a_date_lasts_to_the_end_of_its_day_in_the_workflows_zone(until, now, expected):
    assert reasons(sample(until=until), now=now) == expected


def test_a_time_lasts_to_that_instant():
    document = sample(ends="2026-06-15 09:00")
    assert reasons(document, condition="timed", now="2026-06-15T08:00:00Z") == []
    assert reasons(document, condition="timed", now="2026-06-15T08:00:01Z") == ["expired_evidence"]


def test_today_begins_in_the_workflows_zone():
    assert reasons(sample(taken="2026-06-16"), now="2026-06-15T22:59Z") == ["future_dated"]
    assert reasons(sample(taken="2026-06-16"), now="2026-06-15T23:00Z") == []


@pytest.mark.parametrize(
    ("later", "supersedes"),
    [
        ({}, True),
        ({"case_id": None}, True),
        ({"ref": "C1", "level": 99, "signed": ""}, True),
        ({"case_id": "C-2"}, False),
        ({"ref": "C-2"}, False),
        ({"title": "Other"}, False),
        ({"taken": "2026-06-10", "level": 6}, False),
        ({"taken": "2026-06-09"}, False),
        ({"taken": "2026-06-16"}, False),
        ({"taken": ""}, False),
    ],
)
def test_what_supersedes_a_document(later, supersedes):
    assert reasons(sample(), filed=[sample(**{"taken": "2026-06-11"} | later)]) == ["superseded_evidence"] * supersedes


def test_count_is_of_different_texts():
    copy = sample() | {"text": sample()["text"].upper() + "\n"}
    assert reasons() == ["insufficient_evidence"]
    assert reasons(sample(), condition="two") == ["insufficient_evidence"]
    assert reasons(sample(), copy, condition="two") == ["insufficient_evidence"]
    assert reasons(sample(), sample(level=6), condition="two") == []
    assert reasons(sample("Other"), condition="two") == ["wrong_document_type"]
    assert reasons(sample(until="2020-01-01"), condition="two") == ["expired_evidence", "insufficient_evidence"]


def test_with_count_the_newest_that_many_govern():
    first, second, third = (sample(taken=f"2026-06-{day}") for day in (10, 11, 12))
    assert reasons(first, second, condition="two", filed=[second]) == []
    assert reasons(first, second, condition="two", filed=[third]) == ["superseded_evidence"]
    assert reasons(second, third, condition="two", filed=[first]) == []
    assert reasons(first, condition="two", filed=[second, third]) == ["superseded_evidence", "insufficient_evidence"]


def test_the_work_of_reviewing_each_of_a_series_grows_with_their_number(monkeypatch):
    def dates_worked_out(count):
        filed = [
            sample(until=f"{2020 if n % 12 == 11 else 2030}-01-01", number=n) | {"id": f"D-{n}"} for n in range(count)
        ]
        scope = Scope(Rows(documents=filed), datetime.fromisoformat("2026-06-15T08:00Z"), {"id": "C-1", "limit": 10})
        calls, read = [], SeriesRead()
        monkeypatch.setattr("gatekit.evidence.series.about", lambda *args: calls.append(1) or about(*args))
        given = [review(WORKFLOW, WORKFLOW.conditions["one"].evidence, [row], scope, read).reasons for row in filed]
        assert (given[0], given[-1]) == (["superseded_evidence"], [])
        return len(calls)

    assert dates_worked_out(250) < 11 * dates_worked_out(25)
