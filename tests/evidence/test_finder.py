"""Each kind of layout that the finder reads, and the near misses that it must not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.evidence.made import read
from tests.support import workflow_from

WORKFLOW = workflow_from("""
    gatekit: 1
    workflow: finder
    dates: day-first
    documents:
      report:
        titles: [Test report]
        fields:
          result: text
          results: {type: list, of: text, labels: [Verdict]}
          approver: signature
          capacity: {type: quantity, unit: kW}
          count: {type: quantity, unit: cfu/ml}
          earthed: boolean
          date: date
""")


def fact(field, text):
    return read(WORKFLOW, f"Test report\n\n{text}").facts[field]


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("result", "Result: ☐ Pass ☒ Fail", "Fail"),
        ("result", "Result: Pass [ ]  Fail [x]", "Fail"),
        ("result", "Result (tick one):\n☐ Pass\n☑ Fail", "Fail"),
        ("result", "Result: ☒ Pass ☒ Fail", None),
        ("result", "Result: ☐ Pass ☐ Fail", None),
        ("result", "Result: Pass ☒ Fail", None),
        ("result", "Result: Pass / Fail", None),
        ("result", "Result: Pass ___ Fail _X_", "Fail"),
        ("result", "Result: ~~Pass~~ / Fail", "Fail"),
        ("result", "Result: Pass\nFail", None),
        ("result", "Result: Pass\nphotos are attached", None),
        ("approver", "Approver:      Licence holder", None),
        ("result", "Result | Pass | Fail", None),
        ("result", "Item | Pass | Fail\nResult | | X", "Fail"),
        ("result", "Result: Pass\nsubject to a retest", "Pass subject to a retest"),
        ("result", "Result (last year): Pass", None),
        ("result", "4. Result*: Pass", "Pass"),
        ("result", "Date          Result\n9 June 2026   Fail", "Fail"),
        ("result", "Item | Result\nA | Pass\nB | Fail", None),
        ("earthed", "☒ Earthed  ☐ Bonded", True),
        ("earthed", "☐ Earthed  ☒ Bonded", None),
        ("earthed", "Earthed: Yes ☐ No ☒", False),
        ("results", "Result: Pass\n\nItem | Verdict\nA | Pass\nB | Fail", ["Pass", "Fail"]),
        ("results", "Item     Verdict\nEarth    Pass\nRCD      Fail", ["Pass", "Fail"]),
        ("results", "Item | Verdict\nA | Pass\nB | \nC | Pass", None),
        ("results", "Item     Verdict\nEarth    Pass\n\n\n\nRCD      Fail", None),
        ("capacity", "Capacity (MW): 0.6", 600),
        ("capacity", "Capacity (kVA): 600", None),
        ("capacity", "Capacity | 600 | kW", 600),
        ("capacity", "Capacity | 600 kW | 550 kW", None),
        ("capacity", "Capacity: 25¹ kW", 25),
        ("capacity", "Capacity: 1,250 MW\nVoltage: 10,5 kV", None),
        ("capacity", "Capacity: 0,6 MW\nVoltage: 10,5 kV", 600),
        ("count", "Count: 2.5 × 10³ cfu/ml", 2500),
        ("count", "Count: 10² cfu/ml\n\n² After flushing.", None),
        ("date", "Date: 14/12/26", "2026-12-14"),
        ("date", "Date: 14/12/99", "1999-12-14"),
        ("date", "Date (mm/dd/yyyy): 03/04/2026", "2026-03-04"),
        ("approver", "Approver: R. Okafor ______ Date ______", "R. Okafor"),
        ("approver", "Approver ________ Date ________", None),
        ("approver", "Approver: NOT SIGNED", None),
        ("approver", "Approver: 9 June 2026", None),
        ("approver", "Approver | Position | Date\n | Engineer | 9 June 2026", None),
    ],
)
def test_what_is_on_the_page_gives_this_fact(field, text, value):
    assert fact(field, text) == value


@pytest.mark.parametrize(
    "title", ["3. Test report", "Test Report (Rev B)", "Form TR1 - Test report", "Test report No. 4471", "Test\nreport"]
)
def test_a_title_may_carry_a_number_a_code_or_a_revision(title):
    assert read(WORKFLOW, title).kind


@pytest.mark.parametrize(
    "text",
    ["Request for test report", "Test report to follow", "Please send us the\ntest report", "Subject:   Test report"],
)
def test_a_mention_is_no_title(text):
    assert read(WORKFLOW, text).kind is None


def test_both_honest_readings_are_shown():
    why = read(WORKFLOW, "Test report\nCapacity | 600 kW | 550 kW").missing["capacity"]
    assert why == "line 2: it could be '600 kW' or '550 kW'"


def test_a_label_that_is_repeated_past_the_limit_gives_no_fact():
    assert fact("result", "Result: Pass\n" * 2_000) == "Pass"
    assert "limit of 2,000 times" in read(WORKFLOW, "Test report\n" + "Result: Pass\n" * 2_001).missing["result"]


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*"☒☐✓X:|\t\n\n/²(*", "  ", "Result", "Verdict", "Capacity", "Approver", "Pass", "10", "kW", "____"]
        ),
        max_size=40,
    )
)
def test_any_arrangement_of_labels_and_marks_gives_a_fact_or_says_why_not(pieces):
    reading = read(WORKFLOW, "Test report\n\n" + "".join(pieces))
    assert {name for name, value in reading.facts.items() if value is None} == set(reading.missing)
