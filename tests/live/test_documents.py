"""Attesting, moving and withdrawing documents, and reissues that say no."""

import pytest

import gatekit
from gatekit.audit.routes.audit import audit_routes
from gatekit.live.verify import verify
from tests.core.office import WITH_EVIDENCE, WORKFLOW, diagram, written
from tests.live.office import code, ok
from tests.support import Clock, workflow_from, write_scenario

FACTS = {"ref": "C-1", "inverters": 10, "drawn": "2026-06-01"}
DIAGRAM = WORKFLOW["documents"]["diagram"] | {"attested_by": ["officer"]}


class Registry:
    def __init__(self, db=None, **sections):
        sections = {"conditions": {"a": WITH_EVIDENCE}, "documents": {"diagram": DIAGRAM}} | sections
        self.workflow = workflow_from(written(["a"], **sections))
        self.engine = gatekit.Engine(self.workflow, db=db, clock=Clock())
        self.chief, self.olive, self.otto, self.post = (
            self.engine.actor(name, role).call
            for name, role in (("cleo", "chief"), ("olive", "officer"), ("otto", "officer"), ("post", "clerk"))
        )
        for case_id in ("C-1", "C-2"):
            ok(self.chief("open_case", case_id=case_id, fields={"site": "Kiln", "inverters": 10, "capacity": 1}))
            ok(self.chief("set_case", case_id=case_id, status="approved"))

    def file(self, text=None, case_id="C-1", **more):
        return ok(self.post("add_document", filename="d", text=text or diagram(), case_id=case_id, **more))["id"]

    def scan(self, name="post"):
        [reply] = self.engine.actor(name, "officer").file("scan.bin", case_id="C-1", data=bytes(range(256)))
        return ok(reply)["id"]

    def accept(self, document):
        return self.olive("set_condition", condition_id="C-1:a", status="satisfied", evidence=document)

    def status(self):
        return ok(self.olive("get_case", case_id="C-1"))["conditions"][0]["status"]


def attest(call, document, facts=FACTS, **more):
    return call("attest", document_id=document, kind="diagram", facts=facts, **more)


def test_an_unread_document_counts_once_it_is_attested_and_is_checked_again_when_that_is_replaced(any_db, closing):
    closing((office := Registry(any_db)).engine)
    scan = office.scan()
    assert code(office.accept(scan)) == "bad_evidence"
    ok(attest(office.olive, scan, FACTS | {"inverters": 9}))
    assert office.accept(scan)["error"]["reasons"] == ["value_mismatch"]
    ok(attest(office.olive, scan))
    ok(office.accept(scan))
    review = ok(office.otto("review_evidence", condition_id="C-1:a", evidence=scan))
    assert review["documents"][0]["attested_by"] == dict.fromkeys(FACTS, "olive")
    assert code(attest(office.otto, scan)) == "not_allowed"
    ok(attest(office.chief, scan, FACTS | {"ref": "C-9"}))
    assert office.status() == "open"
    assert any_db is None or verify(any_db)["problems"] == []


def test_a_replaced_attestation_is_checked_again_in_a_workflow_with_no_dates():
    evidence = {"document": "diagram", "checks": WITH_EVIDENCE["evidence"]["checks"]}
    office = Registry(conditions={"a": {**WITH_EVIDENCE, "evidence": evidence}})
    ok(attest(office.olive, scan := office.scan()))
    ok(office.accept(scan))
    ok(attest(office.olive, scan, {"ref": "C-1"}))
    assert office.status() == "open"


def test_who_may_attest():
    office = Registry()
    codes = [code(attest(call, office.scan())) for call in (office.post, office.chief, office.olive)]
    assert codes == ["not_allowed", "not_allowed", None]
    assert "somebody else" in attest(office.olive, office.scan("Olive"))["error"]["message"]
    nobody = Registry(documents={})
    assert {code(attest(call, nobody.file(), {"inverters": 3})) for call in (nobody.olive, nobody.chief)} == {
        "not_allowed"
    }
    trusted = [[each["kind"] for each in audit_routes(one.workflow).audit["trusted"]] for one in (office, nobody)]
    assert trusted == [["attestation", "import"], ["import"]]


def test_a_missing_fact_can_be_supplied_but_only_the_decider_contradicts_digital_text():
    office = Registry()
    document = office.file(diagram(inverters="ten", ref="C-9"))
    ok(attest(office.olive, document, {"inverters": 10, "ref": "c 9"}))
    assert code(attest(office.olive, document, note="Misread.")) == "not_allowed"
    assert code(attest(office.olive, document, {"ref": None})) == "not_allowed"
    assert code(attest(office.chief, document)) == "invalid_call"
    ok(attest(office.chief, document, note="The reference is a typing slip."))
    ok(office.accept(document))


def test_attested_words_that_say_there_is_no_signature_are_none():
    office = Registry(documents={"diagram": DIAGRAM | {"fields": DIAGRAM["fields"] | {"signed": "signature"}}})
    assert ok(attest(office.olive, office.scan(), {"signed": "NOT SIGNED"}))["attested"]["facts"] == {"signed": None}


def test_an_attested_document_supersedes_as_any_other_does():
    office = Registry()
    ok(office.accept(office.file()))
    ok(attest(office.olive, office.scan(), FACTS | {"drawn": "2026-06-09"}))
    assert office.status() == "open"


@pytest.mark.parametrize("sections", [{}, {"conditions": {}, "documents": {}}], ids=["with checks", "without"])
@pytest.mark.parametrize(
    ("tool", "args"), [("move_document", {"case_id": "C-2"}), ("withdraw_document", {"note": "Forged."})]
)
def test_a_condition_that_rested_on_a_moved_or_withdrawn_document_reopens(any_db, closing, sections, tool, args):
    closing((office := Registry(any_db, **sections)).engine)
    ok(office.accept(document := office.file()))
    ok(office.olive("attempt_action", action_id="C-1:go"))
    assert code(office.olive(tool, document_id=document, **args)) == "not_allowed"
    ok(office.chief(tool, document_id=document, **args))
    case = ok(office.olive("get_case", case_id="C-1"))
    assert (case["conditions"][0]["status"], case["actions"][0]["status"]) == ("open", "halted")
    assert any_db is None or verify(any_db)["problems"] == []


def test_a_withdrawn_document_passes_nothing_and_supersedes_nothing():
    office = Registry()
    first, later = office.file(), office.file(diagram(drawn="2026-06-09"))
    ok(office.chief("withdraw_document", document_id=later, note="Sent in error."))
    assert [code(office.accept(each)) for each in (later, first)] == ["bad_evidence", None]


def test_anybody_sorts_the_inbox_unless_the_document_supersedes_another_cases(any_db, closing):
    closing((office := Registry(any_db)).engine)
    older, first = office.file(diagram(drawn="2026-05-30"), None), office.file()
    later = office.file(diagram(drawn="2026-06-09"), None)
    assert code(office.post("move_document", document_id=later, case_id="C-2")) == "not_allowed"
    ok(office.post("move_document", document_id=later, case_id="C-1"))
    ok(office.post("move_document", document_id=older, case_id="C-2"))
    ok(office.chief("move_document", document_id=older, case_id="C-1"))
    assert [each["id"] for each in ok(office.post("get_case", case_id="C-1"))["documents"]] == [older, first, later]


@pytest.mark.parametrize("case_id", ["C-1", None], ids=["on the case", "in the inbox"])
def test_a_failing_reissue_of_the_same_date_supersedes_only_what_was_filed_before_it(any_db, closing, case_id):
    closing((office := Registry(any_db)).engine)
    ok(office.accept(office.file(document_id="Z")))
    office.file(diagram() + "\nNote: a copy that also passes", case_id, document_id="Y")
    assert office.status() == "satisfied"
    office.file(diagram(inverters=9), case_id, document_id="A")
    assert office.status() == "open"
    assert office.accept(office.file())["error"]["reasons"] == ["superseded_evidence"]  # The first one, sent again.
    ok(office.accept(office.file(diagram() + "\nNote: corrected")))


def test_a_failing_reissue_whose_date_cannot_be_read_supersedes_until_it_is_known_to_be_older(any_db, closing):
    closing((office := Registry(any_db)).engine)
    ok(office.accept(first := office.file()))
    office.file(diagram(drawn="smudged"))
    assert office.status() == "satisfied"
    failing = office.file(diagram(drawn="smudged", inverters=9))
    assert (office.status(), office.accept(first)["error"]["reasons"]) == ("open", ["superseded_evidence"])
    ok(attest(office.olive, failing, {"drawn": "2026-05-01"}))
    ok(office.accept(first))


def test_a_refusal_says_that_a_document_was_withdrawn_or_can_be_attested():
    office, nobody = Registry(), Registry(documents={})
    ok(office.chief("withdraw_document", document_id=(document := office.file()), note="Forged."))
    assert "was withdrawn by cleo: 'Forged.'" in office.accept(document)["error"]["message"]
    assert "the officer can record what it says with attest" in office.accept(office.scan())["error"]["message"]
    assert nobody.accept(nobody.scan())["error"]["message"].endswith("is unread.")


@pytest.mark.parametrize(
    ("written", "denies"),
    [("NOT SIGNED", True), ("Engineer absent", True), ("pending", True), ("______", False), ("[sign here]", False)],
)
def test_a_signature_where_the_text_says_there_is_none_contradicts_it(written, denies):
    office = Registry(documents={"diagram": DIAGRAM | {"fields": DIAGRAM["fields"] | {"signed": "signature"}}})
    document, facts = office.file(f"{diagram()}\nSigned: {written}"), {"signed": "R. Okafor"}
    assert code(attest(office.olive, document, facts)) == ("not_allowed" if denies else None)
    assert code(attest(office.chief, document, facts)) == ("invalid_call" if denies else None)
    ok(attest(office.chief, document, facts, note="The paper copy is signed."))


def test_a_later_document_that_serves_another_condition_is_not_failing():
    nine = {"document": "diagram", "checks": [{"that": "doc.inverters == 9", "reason": "value_mismatch"}]}
    office = Registry(conditions={"a": WITH_EVIDENCE, "b": {"evidence": nine}})
    ok(office.accept(office.file()))
    office.file(diagram(inverters=9))
    assert office.status() == "satisfied"


def test_with_latest_the_last_one_filed_governs():
    evidence = {"document": "diagram", "latest": True, "checks": WITH_EVIDENCE["evidence"]["checks"]}
    office = Registry(conditions={"a": {**WITH_EVIDENCE, "evidence": evidence}})
    ok(office.accept(office.file()))
    office.file()
    assert office.status() == "satisfied"
    last = office.file(diagram(drawn="2020-01-01"))
    assert (office.status(), code(office.accept(last))) == ("open", None)


def test_a_scenario_is_offered_these_tools_only_if_it_asks(tmp_path):
    def offered(**changes):
        [scenario] = gatekit.load_scenarios(write_scenario(tmp_path, "conn-0912-both-met", **changes))
        return {"attest", "move_document", "withdraw_document"} & set(scenario.callable_tools)

    assert (offered(), offered(tools=["get_case", "move_document"])) == (set(), {"move_document"})
