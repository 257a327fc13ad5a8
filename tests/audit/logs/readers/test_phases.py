"""`lifecycle:state`, alone and beside `lifecycle:transition`."""

import json

import pytest

from tests.audit.logs.kit import audit, picked


def as_csv(events):
    return "\n".join([",".join(events[0]), *(",".join(event.values()) for event in events), ""])


def as_json_lines(events):
    return "\n".join(map(json.dumps, events))


def as_xes(events):
    written = ("".join(f'<string key="{key}" value="{value}"/>' for key, value in each.items()) for each in events)
    return f"<log><trace>{''.join(f'<event>{each}</event>' for each in written)}</trace></log>"


def log_of(headings, *rows):
    return [
        {"case:concept:name": "C1", "time:timestamp": f"2026-06-01T1{n}:00:00"}
        | dict(zip(("concept:name", *headings), row.split("/"), strict=True))
        for n, row in enumerate(rows)
    ]


STATE, BOTH = ["lifecycle:state"], ["lifecycle:transition", "lifecycle:state"]


@pytest.mark.parametrize("written", [as_csv, as_json_lines, as_xes])
@pytest.mark.parametrize(
    ("events", "early_at"),
    [
        (log_of(STATE, "Start/Open.Running.InProgress", "Clear A/Completed", "Start/Completed.Success"), ["10"]),
        (log_of(STATE, "Start/Open.NotRunning.Assigned", "Clear A/Closed.Completed", "Start/Open.Running"), []),
        (log_of(STATE, "Clear A/Closed.Cancelled.Aborted", "Start/Completed"), ["11"]),
        (log_of(STATE, "Clear A/Completed.Failed", "Start/Completed"), ["11"]),
        (log_of(BOTH, "Clear A/complete/failure", "Start/start/inProgress"), ["11"]),
        (log_of(BOTH, "Start/schedule/assigned", "Clear A/complete/reviewed", "Start//inProgress"), []),
    ],
)
def test_a_state_says_when_work_starts_and_whether_it_clears(tmp_path, written, events, early_at):
    result = audit(tmp_path, written(events))
    assert (result["starts"], [at[11:13] for at in picked(result, "at")]) == (1, early_at)
