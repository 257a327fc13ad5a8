"""What counts as an early start."""

import pytest

from tests.audit.logs.kit import ACTIVITIES, HEADINGS, audit, one_case, picked, refusal, workflow


def test_a_finding_says_what_blocked_it_how_late_it_cleared_and_where(tmp_path):
    result = audit(tmp_path, one_case("Clear A 08:00", "Start 09:00", "Clear B 11:30"), workflow("ab"))
    assert result["findings"] == [
        {
            "case": "C1",
            "action": "work",
            "at": "2026-06-01T09:00:00+00:00",
            "blocked_by": ["b"],
            "cleared": "late",
            "certainty": "definite",
            "activity": "Start",
            "row": 3,
            "cleared_at": "2026-06-01T11:30:00+00:00",
            "cleared_row": 4,
            "late_by_seconds": 9000,
        }
    ]


def test_cleared_at_ten_in_another_offset_is_before_six_in_utc(tmp_path):
    assert not audit(tmp_path, one_case("Start 06:00Z", "Clear A 10:00+05:00"))["findings"]
    assert audit(tmp_path, one_case("Start 06:00Z", "Clear A 10:00+03:00"))["findings"]


def test_cases_named_na_007_and_7_are_three(tmp_path):
    log = HEADINGS + "7,Clear A,2026-06-01 08:00\n" + "".join(f"{c},Start,2026-06-02 08:00\n" for c in ("NA", "007", 7))
    result = audit(tmp_path, log)
    assert (result["cases"], picked(result, "case")) == (3, ["NA", "007"])


@pytest.mark.parametrize("file_order", [False, True])
@pytest.mark.parametrize(("first", "then"), [("00.100", "00.200"), ("00.000001", "00.000002")])
def test_rows_out_of_order_by_a_moment_are_sorted_by_instant(tmp_path, file_order, first, then):
    in_time = one_case(f"Start 10:00:{then}", f"Clear A 10:00:{first}")
    early = one_case(f"Clear A 10:00:{then}", f"Start 10:00:{first}")
    assert not audit(tmp_path, in_time, file_order=file_order)["findings"]
    assert picked(audit(tmp_path, early, file_order=file_order), "certainty") == ["definite"]


@pytest.mark.parametrize(
    ("requires", "events", "expected"),
    [
        ("ab", ["Clear A 08:00", "Clear A 08:30", "Start 09:00"], [(["b"], "never", "definite")]),
        ("ba", ["Start 09:00", "Clear A 10:00"], [(["b", "a"], "never", "definite")]),
        ("a", ["Clear A 08:00", "Start 09:00", "Reopen A 10:00"], []),
        ("a", ["Clear A 08:00", "Reopen A 08:30", "Start 09:00"], [(["a"], "never", "definite")]),
        ("a", ["Start 08:00", "Start 09:00", "Clear A 10:00"], [(["a"], "late", "definite")] * 2),
        (
            "ab",
            ["Start 08:00", "Clear A 09:00", "Reopen A 09:30", "Clear B 10:00"],
            [(["a", "b"], "never", "definite")],
        ),
        ("a", ["Clear A 07:00", "Follow 08:00", "Start 09:00", "Follow 10:00"], [(["work"], "late", "definite")]),
        ("a", ["Clear A 09:00", "Start 09:00"], [(["a"], "late", "uncertain")]),
        ("ab", ["Clear A 09:00", "Start 09:00"], [(["b"], "never", "definite")]),
        ("a", ["Clear A 08:00", "Start 09:00", "Reopen A 09:00"], [(["a"], "never", "uncertain")]),
        ("a", ["Reopen A 08:00", "Clear A 08:00", "Start 09:00", "Clear B 10:00"], [(["a"], "never", "uncertain")]),
        ("a", ["Clear A 08:00", "Start day 23:00"], [(["a"], "late", "uncertain")]),
        ("a", ["Clear A@2026-06-01", "Start 23:00"], [(["a"], "late", "uncertain")]),
        ("a", ["Clear A@2026-05-31T23:59:59.999999", "Start day 00:00"], []),
        ("a", ["Start day 12:00", "Clear A@2026-06-02T00:00"], [(["a"], "late", "definite")]),
        ("a", ["Start day 00:00+10:00", "Clear A@2026-05-31T14:00Z"], [(["a"], "late", "uncertain")]),
        ("a", ["Start day 00:00+10:00", "Clear A 14:00Z"], [(["a"], "late", "definite")]),
    ],
)
def test_each_start_is_judged_by_the_gate_at_that_moment(tmp_path, requires, events, expected):
    result = audit(tmp_path, one_case(*events), workflow(requires))
    assert picked(result, "blocked_by", "cleared", "certainty") == expected


def test_file_order_breaks_a_tie_by_row_and_takes_a_day_as_written(tmp_path):
    for events, found in [
        (["Clear A 09:00", "Start 09:00"], []),
        (["Start 09:00", "Clear A 09:00"], ["definite"]),
        (["Clear A 09:00", "Start day 10:00"], []),
        (["Clear A 09:00", "Start day 00:00"], ["definite"]),
    ]:
        assert picked(audit(tmp_path, one_case(*events), file_order=True), "certainty") == found


def test_the_day_on_which_the_clocks_go_back_has_25_hours(tmp_path):
    log = one_case("Start day@2026-10-25 00:00", "Clear A@2026-10-25T23:30Z")
    assert picked(audit(tmp_path, log, workflow(timezone="Europe/London")), "certainty") == ["uncertain"]


def test_lateness_is_elapsed_time_across_a_change_of_clocks(tmp_path):
    log = one_case("Start@2026-03-29 00:30", "Clear A@2026-03-29 02:30")
    assert picked(audit(tmp_path, log, workflow(timezone="Europe/London")), "late_by_seconds") == [3600]


@pytest.mark.parametrize(
    ("events", "rows"),
    [
        (["Clear A 08:00 start", "Start 09:00 start", "Clear A 10:00 complete", "Start 11:00 complete"], [3]),
        (["Start 09:00 START", "Start 10:00 COMPLETE"], [2]),
        (["Start 09:00 complete", "Start 09:00 start"], [3]),
        (["Start 08:00 start", "Start 09:00 complete", "Start 10:00 complete"], [2, 4]),
        (["Start 08:00 start", "Start 08:30 start", "Start 09:00 complete", "Start 10:00 complete"], [2, 3]),
        (["Start 08:00 start", "Start 09:00 ate_abort", "Start 10:00 complete"], [2, 4]),
        (["Start 07:00 schedule", "Clear A 08:00 ", "Start 09:00 complete"], []),
        (["Clear A 07:00 complete", "Start 08:00 start", "Follow 09:00 start", "Start 10:00 complete"], [4]),
    ],
)
def test_work_starts_on_start_or_on_a_complete_with_no_start_of_its_own(tmp_path, events, rows):
    lines = ("C1,{},2026-06-01 {},{}\n".format(*event.rsplit(" ", 2)) for event in events)
    assert picked(audit(tmp_path, "case,activity,time,lifecycle:transition\n" + "".join(lines)), "row") == rows


@pytest.mark.parametrize(
    ("instances", "rows"), [("xx", []), ("xy", [5]), (("x", ""), []), (("", "y"), []), (("", ""), [])]
)
def test_a_start_is_not_the_start_of_another_instance(tmp_path, instances, rows):
    log = (
        "case,activity,time,lifecycle:transition,concept:instance\n"
        "C1,Clear A,2026-06-01,complete,\nC1,Start,2026-06-02,start,{}\n"
        "C1,Reopen A,2026-06-03,complete,\nC1,Start,2026-06-04,complete,{}\n"
    )
    assert picked(audit(tmp_path, log.format(*instances)), "row") == rows


def test_xes_instances_that_begin_late_in_the_log(tmp_path):
    event = (
        '<event><string key="concept:name" value="Start"/><date key="time:timestamp" value="2026-06-0{}"/>{}</event>'
    )
    phase = '<string key="lifecycle:transition" value="{}"/><string key="concept:instance" value="{}"/>'
    paired = [event.format(n, phase.format(*each)) for n, each in enumerate([("start", 1), ("complete", 2)], 1)]
    traces = [event.format(1, "") * 600, "".join(paired), event.format(1, "") * 600]
    log = "".join(f'<trace><string key="concept:name" value="{n}"/>{each}</trace>' for n, each in enumerate(traces))
    assert picked(audit(tmp_path, f"<log>{log}</log>"), "case").count("1") == 2


def test_with_two_times_to_a_row_work_starts_at_the_first_and_a_condition_clears_at_the_second(tmp_path):
    log = (
        "Case ID,Activity,Start Timestamp,Complete Timestamp\n"
        "C1,Clear A,2026-06-01 08:00,2026-06-01 10:00\n"
        "C1,Start,2026-06-01 09:00,2026-06-01 11:00\n"
        "C2,Start,2026-06-01 12:00,\n"
    )
    result = audit(tmp_path, log)
    assert (result["events"], picked(result, "row", "cleared")) == (3, [(3, "late"), (4, "never")])


@pytest.mark.parametrize(("heading", "rows"), [("start_timestamp", [3]), ("Start date", [])])
def test_beside_xes_headings_only_a_start_timestamp_is_the_start_of_work(tmp_path, heading, rows):
    log = (
        f"case,activity,{heading},time:timestamp,lifecycle:transition\n"
        "C1,Clear A,2026-06-01 09:00,2026-06-01 10:00,complete\n"
        "C1,Start,2026-06-01 09:00,2026-06-01 11:00,complete\n"
    )
    assert picked(audit(tmp_path, log), "row") == rows


def test_activities_match_as_text_and_the_rest_are_counted(tmp_path):
    log = one_case("clear  a 08:00", "Chase 08:10", "Note 08:20", "NOTE 08:30", "START 09:00")
    result = audit(tmp_path, log + "c1,Note,2026-06-01\n")
    assert (result["cases"], result["events"], result["findings"]) == (2, 6, [])
    assert list(result["unmapped"].items()) == [("Note", 3), ("Chase", 1)]


def test_every_gap_between_the_mapping_and_the_log_is_a_warning(tmp_path):
    flow = workflow("ab", {name: ACTIVITIES[name] for name in ("Clear A", "Start")})
    log = "case,activity,time,lifecycle\n1,Cleared A,2026-06-01,\n1,Start,2026-06-02,\n2,Start,2026-06-02,Begun\n"
    assert audit(tmp_path, log, flow)["warnings"] == [
        "The activity 'Clear A' never occurs in the log. Did you mean 'Cleared A'?",
        "1 event of 'Start' did not count, as the lifecycle is 'Begun'.",
        "No activity is mapped to 'b', which 'work' waits for.",
        "No activity starts 'follow', so it was not audited.",
    ]


def test_a_log_with_no_start_is_never_a_clean_result(tmp_path):
    message = refusal(tmp_path, one_case("Clear A 08:00", "Strat 09:00"))
    assert "no start of work occurs in 2 events" in message
    assert "'Start' never occurs in the log. Did you mean 'Strat'?" in message
    assert "the log has no events" in refusal(tmp_path, HEADINGS)
    unmapped = refusal(tmp_path, one_case("Dig 08:00", "Start 09:00", "Start 10:00"), workflow(activities={}))
    assert "no activity starts an action" in unmapped
    assert unmapped.endswith("include 'Start' (2) and 'Dig' (1).")


def test_a_blocker_that_may_not_have_applied_is_a_warning(tmp_path):
    flow = workflow(case={"fields": {"size": "integer"}}, conditions={"a": {"applies_if": "case.size > 5"}, "b": {}})
    assert audit(tmp_path, one_case("Start 09:00"), flow)["warnings"][-1].startswith(
        "'a' applies only if case.size > 5"
    )
    assert "applies" not in str(audit(tmp_path, one_case("Clear A 08:00", "Start 09:00"), flow)["warnings"])


def test_the_first_whole_day_may_come_late_in_a_log(tmp_path):
    log = HEADINGS + "C1,Start,2026-06-01 09:00\n" * 3000 + "C2,Start,2026-06-02\nC2,Clear A,2026-06-02 10:00\n"
    assert picked(audit(tmp_path, log), "certainty") == ["definite"] * 3000 + ["uncertain"]


def test_one_long_case_full_of_ties(tmp_path):
    days = [f"{2000 + n // 12}-{n % 12 + 1:02}-01" for n in range(1000)]
    log = one_case(*(f"{activity}@{day}" for day in days for activity in ("Clear A", "Reopen A", "Start")))
    assert picked(audit(tmp_path, log), "certainty", "cleared") == [("uncertain", "late")] * 1000
