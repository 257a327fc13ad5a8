"""What letters say, and the templates that a workflow may have."""

import pytest

from gatekit.live.migration.migrate import differences, migrate
from gatekit.live.notices import limits
from gatekit.live.reader import Reader
from gatekit.model.expressions import Actor
from gatekit.model.letters import DEFAULT_BODIES, DEFAULT_SUBJECTS, faults_in, values_of
from gatekit.model.notices import NoticeKind
from gatekit.model.problems import LoadError
from gatekit.report.exports.json_schemas import json_schema
from tests.core.estate import Estate
from tests.live.notices.receivers import hook
from tests.live.office import WORKFLOW, certificate, ok, sql
from tests.support import workflow_from

REFERRAL = """\
New commercial connection
Case CONN-1
15 Jun 2026

This condition has been referred back, and is not yet met: Signed easement agreement.

The document is about another site, case or party.

These checks were not passed:

- “Grantor” is Tolland Farm, but must be the case’s landowner (Tolland Farms Ltd).
- “Signed for the grantor” is missing.

Note from dana:

See page 2.

Please put this right, and quote CONN-1 when you reply.
"""


def refer_easement(office):
    text = "Deed of easement\nConnection ref: CONN-1\nGrantor: Tolland Farm\n"
    filed = ok(office.sam.call("add_document", filename="deed.txt", text=text, case_id="CONN-1"))["id"]
    grounds = {"reason": "wrong_entity_evidence", "evidence": filed, "note": "See page 2."}
    ok(office.dana.call("set_condition", condition_id="CONN-1:easement", status="referred_back", **grounds))
    return filed


def with_letters(text):
    return workflow_from(f"{WORKFLOW.text}letters:\n{text}")


def test_a_referral_says_what_failed_then_whatever_has_happened_since(sqlite, start, ticker, receiver, clock, closing):
    office, sender = start(sqlite).approved(), ticker(sqlite, {"crm": hook(receiver)})
    filed = refer_easement(office)
    clock.advance(days=3)
    ok(office.dana.call("amend_case", case_id="CONN-1", fields={"landowner": "Tolland Farm"}))
    ok(office.dana.call("withdraw_document", document_id=filed, note="A draft."))
    migrate(sqlite, with_letters("  referral: Changed."), Actor("olu", "migration"), dry_run=False, clock=clock)
    sender.tick()
    [data] = (each["data"] for each in receiver.taken)
    assert data["letter"] == {"subject": "CONN-1: Signed easement agreement has been referred back", "body": REFERRAL}
    assert [each["reason"] for each in data["failed_checks"]] == ["wrong_entity_evidence", "unsigned"]
    assert data["case"]["fields"]["landowner"] == "Tolland Farms Ltd"
    assert closing(Reader(sqlite, clock=clock)).referral_letter("CONN-1:easement") == REFERRAL


def test_a_later_document_and_a_later_day_add_no_failure(sqlite, start, clock, closing):
    office = start(sqlite).approved()
    for inspected in ("2026-06-01", "2026-06-10"):
        text = certificate("CONN-1", inspected, result="Failed")
        filed = ok(office.sam.call("add_document", filename="c.txt", text=text, case_id="CONN-1"))["id"]
        if inspected == "2026-06-01":
            grounds = {"status": "referred_back", "reason": "failed_result", "evidence": filed}
            ok(office.dana.call("set_condition", condition_id="CONN-1:site_safety", **grounds))
    ok(office.sam.call("add_document", filename="c.txt", text=certificate("CONN-1", "2026-06-12")))
    clock.advance(days=500)
    letter = closing(Reader(sqlite, clock=clock)).referral_letter("CONN-1:site_safety")
    assert [line[:20] for line in letter.splitlines() if line.startswith("- ")] == ["- “Result” is Failed"]


@pytest.mark.parametrize("journalled_by", ["call", "migration"])
def test_a_halt_says_what_blocked_it_when_it_fell_due(sqlite, start, ticker, receiver, clock, journalled_by):
    office = start(sqlite).ready()
    ok(office.book())
    sender = ticker(sqlite, {"crm": hook(receiver)})
    clock.advance(days=400)
    if journalled_by == "call":
        ok(office.dana.call("set_condition", condition_id="CONN-1:easement", status="open"))
    else:
        text = WORKFLOW.text.replace("site_safety", "safe").replace(
            "  safe:\n", "  safe:\n    renamed_from: site_safety\n"
        )
        migrate(sqlite, workflow_from(text), Actor("olu", "migration"), dry_run=False, clock=clock)
    sender.tick()
    [halt] = (each["data"] for each in receiver.taken)
    assert halt["blocked_by"] == [{"id": "CONN-1:site_safety", "title": "Site safety certificate", "status": "expired"}]
    assert "newer document" not in halt["letter"]["body"]


def test_a_reminder_and_a_halt_explain_the_pause_for_a_renewal(sqlite, start, ticker, receiver, clock):
    office = start(sqlite).ready()
    ok(office.book())
    sender = ticker(sqlite, {"crm": hook(receiver)})
    clock.advance(days=340)
    sender.tick()
    ok(office.sam.call("add_document", filename="c.txt", text=certificate("CONN-1", "2027-05-01"), case_id="CONN-1"))
    sender.tick()
    reminder, halt = (each["data"]["letter"]["body"] for each in receiver.taken)
    assert "Work then pauses until an officer accepts the new one" in reminder
    assert "A newer document has come in for Site safety certificate, and awaits an officer's decision." in halt


def test_a_notice_quotes_no_document_that_has_left_for_a_hidden_case(sqlite, start, ticker, receiver):
    workflow = workflow_from(f"{WORKFLOW.text}sees: {{case_officer: case.landowner == actor.id}}\n")
    office, sender = start(sqlite, workflow).approved().approved("CONN-2"), ticker(sqlite, {"crm": hook(receiver)})
    filed = ok(office.dana.call("add_document", filename="c.txt", text=certificate("CONN-2"), case_id="CONN-1"))["id"]
    grounds = {"status": "referred_back", "reason": "wrong_entity_evidence", "evidence": filed}
    ok(office.dana.call("set_condition", condition_id="CONN-1:site_safety", **grounds))
    ok(office.dana.call("move_document", document_id=filed, case_id="CONN-2"))
    sender.tick()
    [data] = (each["data"] for each in receiver.taken)
    assert [each["text"] for each in data["failed_checks"]] == ["It needs a document titled “Site safety certificate”."]
    assert "CONN-2" not in str(data)


def test_a_damaged_document_holds_up_no_notice(sqlite, start, ticker, receiver, caplog):
    office, sender = start(sqlite).approved(), ticker(sqlite, {"crm": hook(receiver)})
    filed = ok(office.sam.call("add_document", filename="c.txt", text=certificate("CONN-1"), case_id="CONN-1"))["id"]
    grounds = {"status": "referred_back", "reason": "unsigned", "evidence": filed}
    ok(office.dana.call("set_condition", condition_id="CONN-1:site_safety", **grounds))
    sql(sqlite, "UPDATE gatekit_rows SET body = '{' WHERE id = ?", filed)
    assert sender.tick()["sent"] == 1
    assert "lacks its details" in caplog.text


def test_a_letter_names_the_unit_and_of_a_linked_case_only_its_id(sqlite, ticker, receiver, closing):
    made = Estate(sqlite, conditions__wiring__title="Wiring")
    closing(made.engine)
    made.open("F", "approved").open("E", "approved", feed="F").test_main("F")
    made.test_main()
    made.set("E:road")
    made.ok("attempt_action", action_id="E:lay")
    sender = ticker(sqlite, {"crm": hook(receiver)}, clock=made.clock)
    made.set("E:wiring:2", "referred_back", reason="early", evidence=made.file("Certificate", plot=2, on="2026-11-01"))
    made.set("F:main", "open")
    made.test_main("F")
    made.set("E:main", "open")
    sender.tick()
    referral, halt = (each["data"] for each in receiver.taken)
    assert referral["letter"]["subject"] == "E: Wiring, plot 2 has been referred back"
    assert "1 Dec 2026" in referral["failed_checks"][0]["text"]
    assert halt["blocked_by"] == [{"id": "F:main", "title": "The linked case F", "status": None}]


def test_a_workflow_words_its_own_letters(sqlite, start, ticker, receiver):
    workflow = with_letters("""\
  referral:
    subject: '{{ case.site_name }}: {{ reason_code }}'
    body: |
      Dear {{ case["landowner"] }},
      {% for check in failed_checks %}
      {% if check.reason_code == "unsigned" %}Sign it.{% else %}Look again.{% endif %} {{ unit or "" }}
      {% endfor %}
  question: "{{ question }}{{ question }}{{ question }}{{ question }}{{ question }}{{ question }}
    {{ question }}{{ question }}{{ question }}{{ question }}{{ question }}"
""")
    office, sender = start(sqlite, workflow).approved(), ticker(sqlite, {"crm": hook(receiver)})
    refer_easement(office)
    ok(office.sam.call("ask", case_id="CONN-1", to="planning_officer", text="?" * 500_000))
    sender.tick()
    referral, question = (each["data"] for each in receiver.taken)
    body = "Dear Tolland Farms Ltd,\nLook again. \nSign it. \n"
    assert referral["letter"] == {"subject": "Kiln Road Bakery: wrong_entity_evidence", "body": body}
    assert question["letter"]["subject"] == "CONN-1: a question for the planning officer"
    assert len(question["question"]["text"]) == limits.VALUE_CHARACTERS
    assert len(question["letter"]["body"]) == limits.BODY_CHARACTERS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{{ case.landlord }}", "unknown value 'landlord'. Did you mean 'landowner'?"),
        ("{{ due }}", "unknown value 'due'"),
        ("{{ note.__class__ }}", "text has no '__class__'"),
        ("{{ case.items }}", "unknown value 'items'"),
        ("{{ case[note] }}", "cannot have this"),
        ("{{ note.format() }}", "cannot have a call"),
        ("{{ note|center(999999999) }}", "cannot have a filter"),
        ("{{ note * 99 }}", "cannot have this"),
        ("{% if note < 'a' %}{% endif %}", "cannot have this"),
        ("{% set x = note %}", "cannot have this"),
        ("{% include 'other.txt' %}", "cannot have this"),
        ("{% for x in note %}{% endfor %}", "not a list. Loop over failed_checks."),
        ("{% for a in failed_checks %}{% for b in failed_checks %}{% endfor %}{% endfor %}", "one loop inside another"),
        ("{% for loop in failed_checks %}{% endfor %}", "cannot be read"),
        ("{{ note or failed_checks }}", "not text"),
        ("{{ case }}", "not text"),
        ("{% endif %}", "cannot be read"),
    ],
)
def test_a_fault_in_a_template_is_reported_on_its_line(line, cause):
    with pytest.raises(LoadError) as raised:
        with_letters(f"  referral: |\n    Dear sir,\n\n    {line}\n    Yours\n")
    [problem] = raised.value.problems
    assert problem.line == WORKFLOW.text.count("\n") + 5
    assert cause in str(problem)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  referal: Hello", "Did you mean 'referral'?"),
        ("  halt: {subject: '{{ reason }}'}", "unknown value 'reason'"),
        (f"  halt: {'x' * 10_001}", "limit of 10,000"),
        (f"  halt: '{{{{ {'(' * 2000}title{')' * 2000} }}}}'", "too complicated"),
        (f"  halt: '{'{% if title %}' * 150}{'{% endif %}' * 150}'", "too complicated"),
    ],
    ids=["kind", "subject", "long", "brackets", "nested"],
)
def test_a_bad_letter_is_refused(text, cause):
    with pytest.raises(LoadError, match=f":{WORKFLOW.text.count(chr(10)) + 2}: .*{cause}"):
        with_letters(text)


def test_the_built_in_letters_keep_to_the_same_rules():
    for kind in NoticeKind:
        assert faults_in(DEFAULT_SUBJECTS[kind] + DEFAULT_BODIES[kind], values_of(kind, ())) == []
    assert json_schema("workflow")["properties"]["letters"]["propertyNames"]["enum"] == list(NoticeKind)


def test_a_migration_lists_a_changed_letter():
    assert differences(WORKFLOW, with_letters("  halt: Stop.")) == ["added letter halt"]
    assert with_letters("").digest == WORKFLOW.digest
