import random
import re

import pytest

import gatekit
from gatekit.core.reviews import review_cited
from gatekit.live.reader import Reader
from gatekit.synthesis.samples import sample_case, sample_documents
from gatekit.wording.check_words import failed_checks, worded_checks
from tests.live.office import WORKFLOW, Office, certificate, ok
from tests.support import NOW, WORKFLOWS, Clock, data_of, shipped, workflow_from


def said(tmp_path, *texts, check=None, cited=1):
    """What is wrong with the first of these documents."""
    data, clock = data_of(WORKFLOW.path), Clock()
    if check:
        data["conditions"]["site_safety"]["evidence"]["checks"] = [{"that": check, "reason": "failed_result"}]
    with gatekit.Engine(workflow_from(data), db=tmp_path / "a.db", clock=clock) as engine:
        sam = Office(engine).approved().sam
        ids = [ok(sam.call("add_document", case_id="CONN-1", filename="a.txt", text=text))["id"] for text in texts]
    with (reader := Reader(tmp_path / "a.db", clock=clock)).at_case("CONN-1") as (view, _):
        failed = failed_checks(view, view.get("conditions", "CONN-1:site_safety"), ids[:cited])
    reader.close()
    return " ".join(each.sentence for each in failed)


GOOD = certificate("CONN-1")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([GOOD], ""),
        ([], "It needs a document titled “Site safety certificate”."),
        ([certificate("CONN-2")], "“Connection ref” is CONN-2, but must be the case’s reference (CONN-1)."),
        ([certificate("CONN-1", result="Poor")], "“Result” is Poor, but must be satisfactory."),
        ([GOOD.replace("R. Okafor", "")], "“Signed by” is missing."),
        (
            [certificate("CONN-1", "2024-03-01")],
            "It was valid only until 1 Mar 2025 (“Inspection date” plus 365 days).",
        ),
        ([certificate("CONN-1", "2027-03-01")], "It is dated 1 Mar 2027, which is after today."),
        ([certificate("CONN-1", "2026-05-01"), GOOD], "It is dated 1 May 2026, and a later document replaces it."),
        (["Easement agreement"], "It is titled “Easement agreement”, not “Site safety certificate”."),
        (["Hello"], "It is not titled “Site safety certificate”."),
    ],
)
def test_each_way_to_fail_is_a_sentence(tmp_path, texts, expected):
    assert said(tmp_path, *texts) == expected


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ("doc.result in ['a', 'b']", "“Result” is Satisfactory, but must be a or b."),
        ("not doc.result == 'satisfactory'", "“Result” is Satisfactory, but must be other than satisfactory."),
        (
            "'2026-01-01' < doc.inspected_on < '2026-02-01'",
            "“Inspection date” is 1 Jun 2026, but must be before 2026-02-01.",
        ),
        (
            "'2026-07-01' <= doc.inspected_on",
            "“Inspection date” is 1 Jun 2026, but must be no earlier than 2026-07-01.",
        ),
        (
            "doc.result == 'a' or not present(doc.signed_by)",
            "Either “Result” (Satisfactory) must be a, or “Signed by” (R. Okafor) must be left out.",
        ),
        (
            "count(crew_bookings, case_id=case.id) > 0",
            "The number of crew bookings whose case id is the case’s reference is 0, but must be more than 0.",
        ),
        ("'x' in doc.result", "“Result” (Satisfactory) must be one with x in it."),
        (
            "today - doc.inspected_on < days(3)",
            "Today minus “Inspection date” is 14 days, but must be less than 3 days.",
        ),
        ("count(crew_bookings) > 1", "The number of crew bookings is 0, but must be more than 1."),
    ],
)
def test_any_shape_of_check_is_a_sentence(tmp_path, check, expected):
    assert said(tmp_path, GOOD, check=check) == expected


@pytest.mark.parametrize("name", sorted(path.stem for path in WORKFLOWS.glob("*.yaml") if "checks" in path.read_text()))
def test_no_shipped_check_shows_its_expression_or_loses_a_reason(name, tmp_path):
    workflow, rng, clock = shipped(name), random.Random(1), Clock()
    fields = sample_case(workflow, "X-1", NOW, rng)
    with gatekit.Engine(workflow, db=tmp_path / "a.db", clock=clock) as engine:
        decider = engine.actor("dana", min(workflow.case.decided_by))
        ok(decider.call("open_case", case_id="X-1", fields=fields))
        for evidence in filter(None, (each.evidence for each in workflow.conditions.values())):
            samples = sample_documents(workflow, evidence, {"id": "X-1", **fields}, NOW, rng) or ()
            for text in (*samples, evidence.document.titles[0]):
                ok(decider.call("add_document", case_id="X-1", filename="a.txt", text=text))
    with (reader := Reader(tmp_path / "a.db", clock=clock)).at_case("X-1") as (view, case):
        for condition in view.case_file("X-1").conditions.values():
            review = review_cited(view, condition, [each["id"] for each in case["documents"]])
            for reviewed in review.documents if review else ():
                checks = worded_checks(view, condition, reviewed)
                assert {each.reason for each in checks} - {None} == set(reviewed.reasons)
                assert not [each for each in checks if re.search(r"[_=<>]|\w\(|(doc|case)\.\w", each.sentence)]
    reader.close()
