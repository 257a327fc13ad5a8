"""Logs that nobody here wrote, with answers that were worked out separately. They are not part of the project.

The receipt log is by J.C.A.M. Buijs (CoSeLoG, 4TU.ResearchData), the travel permits by B. van Dongen (BPI Challenge
2020), Sepsis Cases by F. Mannhardt, and the help desk log by M. Polato.
"""

import csv
from collections import Counter, defaultdict

import pytest

from gatekit.audit.logs.audit import audit_log
from tests.audit.logs.kit import picked, workflow
from tests.support import ROOT, shipped

DATA = ROOT.parent / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the public logs are not in ../shared/data")


@pytest.mark.parametrize("name", ["receipt.csv", "receipt.xes.gz"])
def test_one_confirmation_was_sent_before_it_was_determined(name):
    result = audit_log(shipped("permit-receipt"), DATA / name).as_json()
    assert (result["cases"], result["events"]) == (1434, 8577)
    assert picked(result, "case", "blocked_by") == [("case-7917", ["determined"])]


@pytest.mark.parametrize(
    ("file_order", "certainty"), [(True, {"definite": 402}), (False, {"definite": 352, "uncertain": 50})]
)
def test_402_trips_began_without_a_permit(file_order, certainty):
    result = audit_log(shipped("travel-permit"), DATA / "permits.xes.gz", file_order=file_order).as_json()
    assert (result["cases"], result["events"]) == (1478, 26028)
    assert Counter(picked(result, "certainty")) == certainty
    assert Counter(picked(result, "cleared")) == {"late": 375, "never": 27}


def test_sepsis_with_its_equal_timestamps_agrees_with_a_direct_count():
    clear, start = "IV Liquid", "IV Antibiotics"
    times = defaultdict(lambda: defaultdict(list))
    with (DATA / "sepsis.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter=";"):
            times[row["Case ID"]][row["Activity"]].append(row["Complete Timestamp"])
    expected = [
        (case, "uncertain" if at in events[clear] else "definite")
        for case, events in times.items()
        for at in events[start]
        if not any(cleared < at for cleared in events[clear])
    ]
    flow = workflow(activities={clear: {"clears": "a"}, start: {"starts": "work"}})
    result = audit_log(flow, DATA / "sepsis.csv").as_json()
    assert (result["cases"], result["events"]) == (1050, 15214)
    assert sorted(picked(result, "case", "certainty")) == sorted(expected)
    assert {certainty for _, certainty in expected} == {"definite", "uncertain"}


def test_xes_with_a_namespace_is_read_whole():
    flow = workflow(activities={"Resolve ticket": {"clears": "a"}, "Closed": {"starts": "work"}})
    result = audit_log(flow, DATA / "helpdesk.xes.gz")
    assert (result.cases, result.events) == (4580, 21348)
