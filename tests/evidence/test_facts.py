"""A text document's kind and facts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.evidence.made import read
from tests.support import WORKFLOWS, data_of, shipped, workflow_from

WRITTEN = """
    gatekit: 1
    workflow: facts
    timezone: Europe/London
    documents:
      report:
        titles: [Test report, As-built report]
        fields:
          ref: {type: reference, labels: [Ref, DNO ref]}
          signed: text
          result: {type: text, one_of: [Pass, Fail]}
          units: integer
          reading: number
          earthed: boolean
          capacity: {type: quantity, unit: kW}
          date: date
          seen_at: datetime
      permit: {titles: [Permit]}
"""
WORKFLOW = workflow_from(WRITTEN)


def found(text, workflow=WORKFLOW):
    facts = read(workflow, f"Test report\n{text}").facts
    return {name: value for name, value in facts.items() if value is not None}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("TEST  REPORT", None),
        ("  test report  ", "report"),
        ("Varga Ltd\n1 High Street\n\nTEST REPORT", "report"),
        ("Varga Ltd    Test report    Page 1", "report"),
        ("| Permit | 12 |", "permit"),
        ("As\u2011built\u00a0report", "report"),
        ("Permit\nTest report", "permit"),
        ("Test report\nPermit", "report"),
        ("Subject: Test report", None),
        ("The test report is attached", None),
        ("Draft test report", None),
        ("", None),
    ],
)
def test_the_first_line_or_cell_that_is_a_title_gives_the_kind(text, kind):
    assert getattr(read(WORKFLOW, text).kind, "name", None) == kind


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("REF: A-1", {"ref": "A-1"}),
        ("Ref:A-1", {"ref": "A-1"}),
        ("Ref : A-1", {"ref": "A-1"}),
        ("Ref:      A-1", {"ref": "A-1"}),
        ("Ref    : A-1", {"ref": "A-1"}),
        ("Ref\tA-1", {"ref": "A-1"}),
        ("| Ref | A-1 | Units | 3 |", {"ref": "A-1", "units": 3}),
        ("Our ref: J-9    DNO ref: A-1", {"ref": "A-1"}),
        ("DNO\u00a0ref:\u00a0A\u20131", {"ref": "A-1"}),
        ("Seen at | 2026-06-09 14:30", {"seen_at": "2026-06-09T14:30:00+01:00"}),
        ("Ref: A-1\nDNO ref: a 1", {"ref": "A-1"}),
        ("Capacity: 600 kW\nCapacity: 0.6 MW", {"capacity": 600}),
        ("Signed:    Date: 2026-06-09", {"date": "2026-06-09"}),
        ("Signed | | Units | 3", {"units": 3}),
        ("Signed | Units | 3", {"units": 3}),
    ],
)
def test_pairs_are_read_as_people_type_them(text, facts):
    assert found(text) == facts


@pytest.mark.parametrize(
    "text",
    [
        "Our ref: A-1",
        "Reference: A-1",
        "Please quote Ref: A-1",
        "Ref A-1",
        "Signed:\nJ. Varga",
        "Signed: Date: 9 June 2026",
        "Signed:    Witness: J. Varga",
        "Signed: ________ Name: J. Varga",
        "Signed: ________ (signature)",
        "Signed: ........ (for the grantor)",
        "Signed: ___/___/___",
        "Ref: A-1\nRef: A-2",
        "Signed: J. Varga\nSigned: ____",
        *(f"Signed: {blank}" for blank in ["", "N/A", "n/a", "TBC", "[TBC]", "-", "\u2014", "____", "......"]),
    ],
)
def test_what_is_not_plainly_given_is_missing(text):
    assert found(text) == {}


@pytest.mark.parametrize(
    ("field", "written", "value"),
    [
        ("result", "PASS", "Pass"),
        ("result", "Passable", None),
        ("signed", "___J. Varga___", "J. Varga"),
        ("units", "12.0", 12),
        ("units", "1,200", 1200),
        ("units", "1,2", None),
        ("units", "12.5", None),
        ("units", "true", None),
        ("reading", "\u22120.5", -0.5),
        ("earthed", "Yes", True),
        ("earthed", "no", False),
        ("earthed", "partly", None),
        ("capacity", "0.60MW", 600),
        ("capacity", "600\u00a0KW", 600),
        ("capacity", "600 kWh", None),
        ("capacity", "600 kVA", None),
        ("capacity", "600", None),
        ("date", "9th Jun 2026", "2026-06-09"),
        ("date", "June 9, 2026", "2026-06-09"),
        ("date", "2026/06/09", "2026-06-09"),
        ("date", "03/04/2026", None),
        ("date", "31 June 2026", None),
        ("seen_at", "2026-06-09T23:30Z", "2026-06-10T00:30:00+01:00"),
    ],
)
def test_a_value_is_read_as_its_type_or_is_missing(field, written, value):
    assert found(f"{field.replace('_', ' ')}: {written}").get(field) == value


@pytest.mark.parametrize(("order", "day"), [("day-first", "2026-04-03"), ("month-first", "2026-03-04")])
def test_the_workflow_says_which_is_the_day(order, day):
    assert found("Date: 03/04/2026", workflow_from(f"{WRITTEN}    dates: {order}\n")) == {"date": day}


def test_copies_that_differ_in_case_and_spacing_are_the_same_text():
    prints = [read(WORKFLOW, text).fingerprint for text in ("Permit\nNo 1", " PERMIT\r\n\r\nno  1\n", "Permit\nNo 2")]
    assert prints[0] == prints[1] != prints[2]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(["Ref", "Date", "Capacity", ":", "|", "  ", "\n", "1", "e99"])
        | st.sampled_from("aZ9-./,_(é½٣\u00a0\u2028\0")
    )
)
def test_no_text_can_give_a_fact_whose_label_it_lacks(pieces):
    assert set(found("".join(pieces))) <= {"ref", "date", "capacity"}


def report(workflow, line):
    return read(workflow, f"Protection test report\n{line}").facts


@pytest.mark.parametrize(
    "written",
    ["[signature]", "X________", "(not signed)", "UNSIGNED", "Pending", "No", "<Insert name>", "Awaiting signature"],
)
def test_words_that_say_that_nobody_has_signed_are_no_signature(written):
    solar = shipped("solar-connection")
    assert report(solar, f"Signed: {written}")["signed_by"] is None
    assert report(solar, f"Result: {written}")["result"] == written.rstrip("_")


@pytest.mark.parametrize("name", ["X. Li", "No Min-woo", "Nil Aydin", "J. Varga (signature on file)"])
def test_a_name_that_is_like_those_words_is_a_signature(name):
    assert report(shipped("solar-connection"), f"Signed: {name}")["signed_by"] == name


@pytest.mark.parametrize("check", ["present(doc.signed_by) and doc.signed_by != 'no'", "not present(doc.signed_by)"])
def test_what_the_checks_do_with_a_signature_does_not_change_it(check):
    data = data_of(WORKFLOWS / "solar-connection.yaml")
    data["conditions"]["protection_test"]["evidence"]["checks"][2]["that"] = check
    assert report(workflow_from(data), "Signed: NOT SIGNED")["signed_by"] is None
