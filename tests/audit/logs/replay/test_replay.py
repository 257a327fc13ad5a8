"""Units, links and clocks in small logs, against examples/site-log.yaml."""

import csv
import io
import json

import openpyxl
import pytest

from gatekit import LoadError
from gatekit.audit.logs.audit import audit_log
from gatekit.report.exports.log_csv import write_findings
from tests.audit.logs.kit import audit, picked, refusal
from tests.support import ROOT, data_of, workflow_from

EXAMPLE = ROOT / "examples/site-log.csv"
HEADINGS = "Case ID,Activity,Timestamp,Plot,Fed from,Agreed date\n"
APPROVED = "A,Site approved,2026-01-05"


def site(**changes):
    """With entries replaced, each named by its path. None removes one."""
    data = data_of(ROOT / "examples/site-log.yaml")
    for path, value in changes.items():
        *above, last = path.split("__")
        place = data
        for key in above:
            place = place[key]
        if value is None:
            del place[last]
        else:
            place[last] = value
    return workflow_from(data)


def activity(name, value):
    return {f"log__activities__{name}": value}


SITE = site()


def run(folder, *rows, flow=SITE, **options):
    return audit(folder, HEADINGS + "\n".join(rows), flow, **options)


def warned(result, words):
    return any(words in warning for warning in result["warnings"])


def test_the_example(tmp_path):
    result = audit(tmp_path, EXAMPLE.read_text(), SITE)
    assert picked(result, "case", "action", "blocked_by", "cleared_row") == [
        ("S-1", "connect", ["plumbing:2"], 9),
        ("S-2", "lay_main", ["S-1:main_tested"], 12),
        ("S-1", "adopt", ["S-1"], None),
    ]
    assert [(each["subject"], each["due"], each["stopped"]) for each in result["overdue"]] == [
        ("S-1:drainage", "2026-02-10", "2026-02-11"),
        ("S-1", "2026-07-12", "2026-07-13"),
    ]
    assert result["warnings"] == []
    write_findings(tmp_path / "out.csv", audit_log(SITE, EXAMPLE).findings, with_units=True)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["unit"] for row in csv.DictReader(file)] == ["2", "", ""]


def as_json_lines(rows):
    return "\n".join(json.dumps({key: value for key, value in row.items() if value}) for row in rows)


def as_xes(rows):
    def attributes(row, **keys):
        return "".join(f'<string key="{keys.get(key, key)}" value="{value}"/>' for key, value in row.items() if value)

    traces = []
    for row in rows:
        trace = attributes({"concept:name": row.pop("Case ID"), "Fed from": row.pop("Fed from")})
        event = attributes(row, Activity="concept:name", Timestamp="time:timestamp")
        traces.append(f"<trace>{trace}<event>{event}</event></trace>")
    return f"<log>{''.join(traces)}</log>"


def as_xlsx(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [[*rows[0]], *(row.values() for row in rows)]:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("written", [as_json_lines, as_xes, as_xlsx])
def test_every_format_gives_the_further_columns(tmp_path, written):
    expected = audit(tmp_path, EXAMPLE.read_text(), SITE)
    result = audit(tmp_path, written([*csv.DictReader(EXAMPLE.read_text().splitlines())]), SITE)
    assert picked(result, "at", "blocked_by", "cleared_at") == picked(expected, "at", "blocked_by", "cleared_at")
    assert result["overdue"] == expected["overdue"]


def test_an_action_waits_for_every_unit_that_any_row_shows(tmp_path):
    rows = (APPROVED, "A,Plumbing passed,2026-01-06,1a", "A,Plot connected,2026-01-07,1A", "A,Site adopted,2026-01-08")
    assert not run(tmp_path, *rows)["findings"]
    result = run(tmp_path, *rows, "A,Surveyed,2026-01-20,2", "A,Plot cancelled,2026-01-21,2")
    assert picked(result, "blocked_by", "cleared_row") == [(["connect:2"], 7)]
    assert warned(run(tmp_path, APPROVED, rows[-1]), "shows none of these units")


@pytest.mark.parametrize("nothing", ["NULL", "\\N", "n/a", "NaN", "-"])
def test_an_exports_word_for_nothing_is_no_unit_and_no_link(tmp_path, nothing):
    _, *rows = (line.split(",") for line in EXAMPLE.read_text().splitlines())
    result = run(tmp_path, *(",".join(cell or nothing for cell in row) for row in rows))
    assert result["findings"] == audit(tmp_path, EXAMPLE.read_text(), SITE)["findings"]
    assert any("under 'Plot' as blank" in note for note in result["notes"])


def test_a_reopening_with_no_unit_is_of_them_all(tmp_path):
    flow = site(**activity("Plumber struck off", {"reopens": "plumbing"}))
    rows = ("A,Plumbing passed,2026-01-06,1", "A,Plumber struck off,2026-01-07", "A,Plot connected,2026-01-08,1")
    assert picked(run(tmp_path, APPROVED, *rows, flow=flow), "blocked_by") == [["plumbing:1"]]


def test_a_complete_does_not_belong_to_another_units_start(tmp_path):
    rows = [APPROVED, "A,Plumbing passed,2026-01-06,1", "A,Plot connected,2026-01-07,1,,,start"]
    text = HEADINGS.replace("\n", ",Lifecycle\n") + "\n".join([*rows, "A,Plot connected,2026-01-08,2,,,complete"])
    assert picked(audit(tmp_path, text, SITE), "unit") == ["2"]


FED = ("B,Site approved,2026-01-05", "B,Drainage approved,2026-01-06")


@pytest.mark.parametrize(
    ("passed", "certainty"),
    [
        ("2026-02-02T09:59Z", []),
        ("2026-02-02T11:00+01:00", ["uncertain"]),
        ("2026-02-02", ["uncertain"]),
        ("2026-02-02T10:01Z", ["definite"]),
    ],
)
def test_ties_with_a_linked_case(tmp_path, passed, certainty):
    result = run(tmp_path, APPROVED, f"A,Main passed,{passed}", *FED, "B,Main laid,2026-02-02T10:00Z,,a")
    assert picked(result, "certainty") == certainty


def test_a_start_is_judged_by_the_link_that_it_had_then(tmp_path):
    rows = ("B,Noted,2026-03-01,,C", "B,Main laid,2026-03-02", "B,Main laid,2026-02-02", "B,Noted,2026-02-01,,A")
    result = run(tmp_path, APPROVED, "A,Main passed,2026-01-06", "C,Site approved,2026-01-05", *FED, *rows)
    assert picked(result, "row", "blocked_by") == [(8, ["C:main_tested"])]
    assert warned(result, "'fed_from of B'")


def test_a_linked_case_that_the_log_lacks_is_named_and_uncertain(tmp_path):
    result = run(tmp_path, *FED, "B,Main laid,2026-02-02,,Z-9")
    assert picked(result, "certainty", "blocked_by") == [("uncertain", ["Z-9"])]
    assert warned(result, "'Z-9'")


SUBMITTED = (APPROVED, "A,Drainage submitted,2026-03-20")  # Twenty working days, over Easter, end on 21 April.


def test_a_condition_is_deemed_from_the_first_moment_after_its_due_date(tmp_path):
    result = run(tmp_path, *SUBMITTED, "A,Main laid,2026-04-21 23:59", "A,Main laid,2026-04-22")
    assert picked(result, "row", "certainty", "cleared_at", "cleared_row") == [
        (4, "definite", "2026-04-22T00:00:00+01:00", None)
    ]


def test_a_late_query_does_not_undo_a_deeming_nor_an_approval_a_lapse(tmp_path):
    late = ("A,Drainage queried,2026-04-23", "A,Drainage extended,2026-04-24,,,2026-06-01", "A,Main laid,2026-05-01")
    result = run(tmp_path, *SUBMITTED, *late, "A,Site approved,2026-07-06", "A,Main laid,2026-07-07")
    assert picked(result, "row", "blocked_by") == [(8, ["A"])]
    assert warned(result, "no such move: 'row 4' and 'row 7'")
    assert warned(result, "no later: 'row 5'")


def test_a_pause_and_a_resumption_on_one_day(tmp_path):
    tied = ("A,Drainage submitted,2026-03-25", "A,Drainage queried,2026-03-25", "A,Main laid,2026-05-01")
    assert not run(tmp_path, *SUBMITTED, *tied)["findings"]  # The lifecycle has only one order for them.
    assert picked(run(tmp_path, *SUBMITTED, *tied, file_order=True), "certainty") == ["definite"]
    loose = site(
        lifecycles__condition__transitions=[
            {"from": ["open", "queried", "under_review"], "to": ["under_review", "queried"]},
            {"from": "under_review", "to": "deemed", "when": "clocks.determination.overdue"},
        ]
    )
    result = run(tmp_path, *SUBMITTED, *tied, flow=loose)
    assert picked(result, "certainty") == [each["certainty"] for each in result["overdue"]] == ["uncertain"]


def test_what_does_not_apply_is_no_route_among_alternatives(tmp_path):
    ruled_out = activity("Not needed", {"sets": {"drainage": "not_applicable"}})
    rows = (APPROVED, "A,Not needed,2026-01-06", "A,Main laid,2026-01-07")
    assert not run(tmp_path, *rows, flow=site(**ruled_out))["findings"]
    either = site(**ruled_out, actions__lay_main__requires=[{"any_of": ["drainage", "main_tested"]}])
    assert picked(run(tmp_path, *rows, flow=either), "blocked_by") == [["drainage", "main_tested"]]


def test_a_clock_that_reads_a_table_is_named_and_left_out(tmp_path):
    flow = site(
        tables={"notices": {"fields": {"case_id": "case"}}},
        clocks__determination__allow="days(1 + count(notices, case_id=case.id))",
    )
    result = run(tmp_path, *SUBMITTED, "A,Main laid,2026-05-01", flow=flow)
    assert (picked(result, "blocked_by"), result["overdue"]) == ([["drainage"]], [])
    assert warned(result, "the clock 'determination' was not audited")
    assert warned(result, "to 'deemed' was not made")


def test_a_log_with_no_start_still_has_its_clocks_audited(tmp_path):
    result = run(
        tmp_path,
        *SUBMITTED,
        "B,Noted,2026-05-01",
        flow=site(lifecycles__condition__transitions=[{"from": "open", "to": ["under_review", "queried", "deemed"]}]),
    )
    assert [(each["due"], each["state"]) for each in result["overdue"]] == [("2026-04-21", "running")]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (activity("Site approved", None), "the clock 'validity' was not audited"),
        (activity("Drainage submitted", None), "the clock 'determination' was not audited"),
        (activity("Drainage queried", None), "the clock 'determination' never pauses"),
        (activity("Main passed", None), "No activity is mapped to 'main_tested'"),
        (
            {"case__fields__term": "integer", "clocks__validity__allow": "months(case.term)"},
            "No column gives 'term', which the clock 'validity' reads",
        ),
        (
            {"lifecycles__case__transitions": [{"from": "approved", "to": "lapsed", "when": "now > since + days(9)"}]},
            "The timed move of the case to 'lapsed' was not made",
        ),
    ],
)
def test_what_the_mapping_lacks_is_named(tmp_path, changes, words):
    assert warned(audit(tmp_path, EXAMPLE.read_text(), site(**changes)), words)


@pytest.mark.parametrize(
    ("text", "changes", "words"),
    [
        (HEADINGS + APPROVED, {"log__columns__fields__plots": None}, "{fields: {plots: HEADING}}"),
        (HEADINGS + APPROVED, {"log__columns__fields__fed_from": None}, "'lay_main' depends on the case's 'fed_from'"),
        (HEADINGS.replace("Plot", "Plots") + APPROVED, {}, "which log.columns.fields.plots names"),
        (HEADINGS + "A,Plot connected,2026-01-05", {}, "log.csv:2: 'Plot connected' is about one of the plots"),
        (HEADINGS + "A,Drainage extended,2026-01-05", {}, "Fill in 'Agreed date'"),
        (HEADINGS + "A,Drainage extended,2026-01-05,,,soon", {}, "'soon' is not a date"),
        (HEADINGS + "A,Noted,2026-01-05,x", {"case__fields__plots__of": "integer"}, "under 'Plot'"),
    ],
)
def test_what_cannot_be_judged_is_refused(tmp_path, text, changes, words):
    assert words in refusal(tmp_path, text, site(**changes))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (activity("X", {"sets": {"case": "aproved"}}), "unknown case status 'aproved'"),
        (activity("X", {"sets": {"adopt": "completed"}}), "unknown condition 'adopt'"),
        (activity("X", {"sets": {"drainage": "open"}, "clears": "drainage"}), "both sets 'drainage'"),
        (activity("X", {"extends": {"case": "determination"}}), "'determination' is not a clock of 'case'"),
        (activity("X", {"drops": "fed_from"}), "unknown list of units 'fed_from'"),
        ({"log__columns__due": None}, "no column gives the agreed date"),
        ({"log__columns__fields__plot": "Plot"}, "unknown case field 'plot'"),
    ],
)
def test_a_bad_mapping_does_not_load(changes, words):
    with pytest.raises(LoadError, match=words):
        site(**changes)
