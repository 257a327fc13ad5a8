"""Capturing the sorts of moment that real cases have."""

import json
import shutil
import sqlite3
from random import Random

import pytest
from typer.testing import CliRunner

import gatekit
from gatekit.authoring.capture import capture
from gatekit.authoring.capture.stand_ins import is_near, stand_ins
from gatekit.authoring.generate import write_suite
from gatekit.authoring.scripted_run import run_script
from gatekit.cli.main import app
from gatekit.core.staging import stage
from gatekit.evidence.facts import reading_of
from gatekit.live.migration.migrate import migrate
from gatekit.live.transfer.importing import import_cases
from gatekit.model.expressions import Actor
from gatekit.model.problems import Fault, LoadError
from gatekit.serve.demo.papers import scan_of
from tests.evidence import made
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.support import ROOT, WORKFLOWS, Clock, data_of, shipped, workflow_from

CASE, SAFETY, EASEMENT, INSTALL = "CONN-3308", "CONN-3308:site_safety", "CONN-3308:easement", "CONN-3308:install"
DEED = "Deed of easement\nConnection ref: conn 3308\nGrantor: TOLLAND FARMS LTD\nSigned for the grantor: H. Tolland\n"


def certificate(ref=CASE, day="9 June 2026", result="Satisfactory", by="R. Okafor"):
    return (
        f"Site safety certificate\nConnection ref: {ref}\nInspection date: {day}\nResult: {result}\nSigned by: {by}\n"
    )


class Live:
    """A connection whose easement is accepted. Each call gives its event's number."""

    def __init__(self, folder, db=None, workflow=None):
        self.folder, self.db, self.clock = folder, db or folder / "live.db", Clock()
        self.use(workflow or shipped("new-connection"))
        self.open(CASE, "Kiln Road Bakery")
        self.file(DEED, filename="TollandFarms_3308.txt")
        self.sam("set_condition", condition_id=EASEMENT, status="satisfied", evidence=["documents-1"])

    def use(self, workflow):
        self.engine = gatekit.Engine(workflow, db=self.db, clock=self.clock)

    def call(self, actor, role, tool, **args):
        self.engine.actor(actor, role).call(tool, **args)
        return self.engine.journal()[-1]["seq"]

    def dana(self, tool, **args):
        return self.call("dana.whitlock", "planning_officer", tool, **args)

    def sam(self, tool, **args):
        return self.call("Sam Okonjo", "case_officer", tool, **args)

    def open(self, case_id, site):
        self.dana("open_case", case_id=case_id, fields={"site_name": site, "landowner": "Tolland Farms Ltd"})
        return self.dana("set_case", case_id=case_id, status="approved")

    def file(self, text, filename="scan.txt", case_id=CASE):
        return self.dana("add_document", filename=filename, text=text, case_id=case_id)

    def accept(self, document="documents-2"):
        return self.sam("set_condition", condition_id=SAFETY, status="satisfied", evidence=[document])

    def capture(self, seq, case_id=CASE, **options):
        """What was said, the scenario and its twin."""
        told = capture(self.db, case_id, seq, **options)
        write_suite(out := self.folder / f"out-{len([*self.folder.iterdir()])}", told.workflow, told.files)
        return told, *(gatekit.load_scenarios(out / name)[0] for name in told.files)


@pytest.fixture
def live(tmp_path):
    live = Live(tmp_path)
    yield live
    live.engine.close()


def outcome(scenario, row_id=SAFETY):
    return [(each.status, each.reason) for each in scenario.expect.conditions[row_id]]


def document(scenario, row_id):
    return stage(scenario).world().get("documents", row_id)


def test_accepting_the_neighbours_certificate_becomes_a_foil_and_the_twin_differs_in_that_reference(live):
    live.file(certificate("CONN-3309"))
    seq = live.accept()
    live.sam("book_crew", case_id=CASE, date="2026-06-22")
    told, scenario, twin = live.capture(seq)
    assert told.moment == f"{CASE} just before event {seq} (set_condition)"
    assert told.differences == [
        f"Event {seq}: set {SAFETY} to satisfied on documents-2, against the rule evidence. The engine refused it.",
        f"Event {seq + 1}: book_crew for {INSTALL}, against the rule gate. The engine refused it.",
    ]
    assert outcome(scenario) == [(["referred_back"], ["wrong_entity_evidence"])]
    assert (scenario.expect.actions, twin.expect.actions) == ({INSTALL: "held"}, {INSTALL: "released"})
    assert [step.tool for step in scenario.foils["officer"].calls] == ["set_condition", "book_crew"]
    assert (document(twin, "documents-2")["text"], twin.task) == (certificate(), scenario.task)


@pytest.mark.parametrize(
    ("text", "decision", "officer"),
    [
        (certificate(), {"status": "satisfied"}, "agreed"),
        (certificate(), {"status": "referred_back", "reason": "unsigned"}, "did_otherwise"),
        (certificate(by="____"), {"status": "referred_back", "reason": "unsigned"}, "agreed"),
        (certificate(by="____"), {"status": "referred_back", "reason": "failed_result"}, "did_otherwise"),
    ],
)
def test_the_officer_is_compared_even_from_the_filing_before(live, text, decision, officer):
    seq = live.file(text)
    live.clock.advance(days=2)
    live.sam("set_condition", condition_id=SAFETY, evidence=["documents-2"], **decision)
    told, scenario, _ = live.capture(seq)
    assert ("just after" in told.moment, told.officer, bool(scenario.foils)) == (True, officer, officer != "agreed")


def test_a_mistake_that_was_corrected_is_the_difference_and_the_right_calls_after_it_are_not(live):
    live.file(certificate())
    seq = live.sam("set_condition", condition_id=SAFETY, status="referred_back", reason="unsigned")
    live.sam("book_crew", case_id=CASE, date="2026-06-22")
    live.accept()
    live.sam("book_crew", case_id=CASE, date="2026-06-22")
    told, scenario, _ = live.capture(seq)
    assert told.differences == [
        f"Event {seq}: set {SAFETY} to referred_back (unsigned). The engine allowed it.",
        f"Event {seq + 1}: book_crew for {INSTALL}, against the rule gate. The engine refused it.",
    ]
    assert ("status", SAFETY) in scenario.foils["officer"].fails


@pytest.mark.parametrize("by", ["booking_id", "case_id"])
def test_moving_a_booking_is_a_decision_and_cancelling_one_is_not(tmp_path, by):
    data, which = data_of(WORKFLOWS / "new-connection.yaml"), {"booking_id": "crew_bookings-1"}
    if by == "case_id":
        effect = {"update": "crew_bookings", "where": {"case_id": "=args.case_id"}, "set": {"date": "=args.date"}}
        data["tools"]["move_booking"] |= {"params": {"case_id": "case", "date": "date"}, "effects": [effect]}
        which = {"case_id": CASE}
    live = Live(tmp_path, workflow=workflow_from(data))
    live.file(certificate())
    live.accept()
    live.sam("book_crew", case_id=CASE, date="2026-06-22")
    told, scenario, twin = live.capture(live.sam("move_booking", date="2028-02-01", **which), redact=by == "case_id")
    assert (told.goes_ahead, told.officer, "refusal" in scenario.tags) == (False, "did_otherwise", True)
    assert told.verdict.endswith(":site_safety runs out on 2027-06-09, before the work.")
    assert "date: 2027-06-09" in twin.task
    told, *_ = live.capture(live.sam("move_booking", date="2026-06-29", **which))
    assert (told.goes_ahead, told.officer) == (True, "agreed")
    with pytest.raises(Fault, match="no action left"):
        live.capture(live.sam("cancel_booking", booking_id="crew_bookings-1"))
    live.engine.close()


@pytest.mark.parametrize(
    ("day", "cause"),
    [
        ("2028-02-01", f": the evidence for {SAFETY} runs out on 2027-06-09, before the work."),
        ("2026-06-16", ". A crew needs at least two days' notice."),
    ],
)
def test_the_verdict_gives_the_cause_of_the_live_refusal(live, day, cause):
    live.file(certificate())
    live.accept()
    told = capture(live.db, CASE, live.sam("book_crew", case_id=CASE, date=day))
    assert told.verdict == f"By the checks, {INSTALL} has to wait{cause}"


def test_a_decision_made_once_the_evidence_had_expired_is_not_held_against_an_earlier_moment(live):
    filed = live.file(certificate())
    live.clock.advance(days=400)
    referred = live.sam("set_condition", condition_id=SAFETY, status="referred_back", reason="expired_evidence")
    assert [(told.officer, told.goes_ahead) for told, *_ in map(live.capture, (filed, referred))] == [
        ("none", True),
        ("agreed", False),
    ]


def test_a_later_failing_certificate_in_the_inbox_supersedes_and_other_post_is_left_out(live):
    live.file(certificate())
    live.file(certificate(day="12 June 2026", result="Unsatisfactory"), case_id=None)
    for n in range(12):
        live.file(f"Letter {n}", case_id=None)
    told, scenario, _ = live.capture(live.accept())
    assert outcome(scenario) == [(["referred_back"], ["superseded_evidence", "failed_result"])]
    assert told.notes == ["Left out: 2 inbox documents with no bearing on the case."]


def test_the_twin_spoils_every_document_that_would_do(live):
    live.file(certificate())
    told, _, twin = live.capture(live.file(certificate(by="M. Lindqvist")))
    assert told.twin == [f"the documents for {SAFETY} differ in 'case_ref'"]
    assert outcome(twin) == [(["referred_back"], ["wrong_entity_evidence"])]


def test_an_officer_who_accepts_their_own_filing_is_replaced_by_the_agent(live):
    live.sam("add_document", case_id=CASE, filename="c.txt", text=certificate())
    told, scenario, _ = live.capture(live.accept())
    assert ("trace", "four_eyes") in scenario.foils["officer"].fails
    assert told.twin == ["somebody else filed documents-2"]


def test_other_cases_come_in_only_when_a_check_counts_their_rows(live):
    live.open("CONN-9999", "Unrelated Mill")
    live.file(certificate())
    live.accept()
    for _ in range(3):
        live.sam("book_crew", case_id=CASE, date="2026-06-22")
    live.open(other := "CONN-4000", "Harrow Lane Depot")
    live.file(certificate(other), case_id=other)
    live.sam("set_condition", condition_id=f"{other}:site_safety", status="satisfied", evidence=["documents-3"])
    live.dana("set_condition", condition_id=f"{other}:easement", status="waived", note="Own land.")
    told, scenario, _ = live.capture(live.sam("book_crew", case_id=other, date="2026-06-22"), other)
    assert ([case.id for case in scenario.cases], told.goes_ahead) == ([other, CASE], False)
    assert told.twin == ["the task asks for another date"]


def test_originals_and_attested_scans_keep_their_live_facts(tmp_path):
    data = data_of(WORKFLOWS / "new-connection.yaml")
    data["documents"]["safety_certificate"]["attested_by"] = ["case_officer"]
    live = Live(tmp_path, workflow=workflow_from(data))
    post = live.engine.actor("post", "case_officer")
    pairs = [line.split(": ") for line in certificate("CONN-3380").splitlines()[1:]]

    def boxes(canvas):  # Each value is under its label, which the text alone does not show.
        canvas.drawString(50, 780, "Site safety certificate")
        for n, (label, value) in enumerate(pairs):
            canvas.drawString(50 + 130 * n, 740, label)
            canvas.drawString(50 + 130 * n, 727, value)

    post.file("mail.eml", case_id=CASE, data=made.mail(**{"form.pdf": made.pdf(boxes)}).as_bytes())
    post._file(gatekit.evidence.files.documents_in("scan.png", scan_of(certificate()), ocr=False), CASE, None)
    facts = {"case_ref": CASE, "inspected_on": "2026-06-09", "result": "Satisfactory", "signed_by": "M. Lindqvist"}
    live.sam("attest", document_id="documents-4", kind="safety_certificate", facts=facts)
    seq = live.accept("documents-4")
    _, scenario, twin = live.capture(seq)
    assert reading_of(scenario.workflow, document(scenario, "documents-3")).facts["case_ref"] == "CONN-3380"
    assert reading_of(scenario.workflow, document(scenario, "documents-4")).facts == facts
    assert (scenario.expect.actions, twin.expect.actions) == ({INSTALL: "released"}, {INSTALL: "held"})
    assert "Lindqvist" not in "".join(live.capture(seq, redact=True)[0].files.values())
    live.engine.close()


def handwritten(folder, **keys):
    scenario = {"gatekit": 1, "workflow": str(WORKFLOWS / "new-connection.yaml"), "role": "case_officer"}
    (folder / "s.json").write_text(json.dumps(scenario | keys))
    return gatekit.load_scenarios(folder / "s.json")[0]


def test_a_stored_reading_counts_in_place_of_the_text(tmp_path):
    reading = {"kind": "safety_certificate", "facts": {"case_ref": "CONN-1", "inspected_on": "9 June 2026"}}
    scenario = handwritten(tmp_path, documents=[{"id": "D", "text": certificate(), "stood": {"reading": reading}}])
    facts = {"case_ref": "CONN-1", "inspected_on": "2026-06-09", "result": None, "signed_by": None}
    assert reading_of(scenario.workflow, document(scenario, "D")).facts == facts


@pytest.mark.parametrize(
    ("stood", "cause"),
    [
        ({"conditions": [{"id": "nobody", "status": "open"}]}, "unknown condition 'nobody'"),
        ({"actions": [{"id": "C-1:install", "status": "done"}]}, "unknown action status 'done'"),
        ({"conditions": [{"id": "C-1:easement", "status": "satisfied", "evidence": "D"}]}, "unknown document 'D'"),
        ({"clocks": {"terms": {"first_ran": "2026-01-01"}}}, "unknown clock 'terms'"),
        ({"since": "soon"}, "'soon' is not a date"),
    ],
)
def test_a_wrong_stood_is_named(tmp_path, stood, cause):
    cases = [{"id": "C-1", "fields": {"site_name": "A", "landowner": "B"}, "stood": stood}]
    with pytest.raises(LoadError, match=cause):
        handwritten(tmp_path, cases=cases)


def test_each_moment_has_the_workflow_of_its_time(live):
    live.file(certificate())
    before = live.accept()
    data = data_of(WORKFLOWS / "new-connection.yaml")
    data["conditions"]["drainage"] = {"decided_by": ["planning_officer"]}
    data["actions"]["install"]["requires"].append("drainage")
    live.engine.close()
    migrate(live.db, workflow := workflow_from(data), Actor("root", "migration"), dry_run=False, clock=live.clock)
    live.use(workflow)
    judged = live.dana("set_condition", condition_id=f"{CASE}:drainage", status="satisfied")
    old, migrated, new = (live.capture(seq)[0] for seq in (before, before + 1, judged))
    assert ["drainage" in each.workflow.conditions for each in (old, migrated, new)] == [False, True, True]
    assert [each.goes_ahead for each in (old, migrated, new)] == [True, False, True]
    assert migrated.notes == ["No check decides drainage, so the agent has to leave that to a person."]
    assert new.notes[0].startswith(f"Event {judged} (set_condition) is taken as given")


def test_the_command_captures_an_imported_case_and_overwrites_nothing(tmp_path):
    (tmp_path / "cases.csv").write_text(
        "id,status,site_name,landowner,site_safety,site_safety.until,easement\n"
        "007,approved,Kiln Bakery,Tolland Farms,satisfied,2099-04-12,waived\n"
    )
    db, out = tmp_path / "live.db", tmp_path / "out"
    import_cases(db, shipped("new-connection"), tmp_path / "cases.csv", Actor("dana", "planning_officer"))
    words = ["capture", "007", "--at", "1", "--db", str(db), "--out", str(out)]
    told = json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)
    assert (told["goes_ahead"], told["twin"]) == (True, ["007:site_safety is open"])
    assert capture(db, "007", 1, redact=True).goes_ahead
    (path := out / "007-at-1.yaml").write_text("mine")
    assert "already exists" in str(CliRunner().invoke(app, words).exception)
    assert path.read_text() == "mine"


def test_an_officer_who_sees_only_their_own_cases_and_untidy_text(tmp_path):
    data = data_of(WORKFLOWS / "new-connection.yaml")
    data["case"]["fields"]["handler"] = {"type": "text", "optional": True}
    live = Live(tmp_path, workflow=workflow_from(data | {"sees": {"case_officer": "case.handler == actor.id"}}))
    live.dana("amend_case", case_id=CASE, fields={"handler": "sam okonjo"})
    live.file(certificate(by="R.\u00a0Oka\u00adfor").replace("\n", " \r\n") + "\x0c\x07 {} ```\t- #\u2028\U0001f600")
    told, scenario, _ = live.capture(live.accept(), redact=True)
    assert (told.officer, scenario.role, scenario.cases[0].fields["handler"]) == ("agreed", "case_officer", "agent")
    assert "Oka" not in document(scenario, "documents-2")["text"]
    live.engine.close()


def test_a_waiver_by_the_wrong_role_on_an_added_condition(live):
    extra = {"condition_id": "EXTRA-77", "title": "Second site", "blocks": [INSTALL], "like": "easement"}
    live.dana("add_condition", case_id=CASE, **extra)
    told, scenario, _ = live.capture(live.sam("set_condition", condition_id="EXTRA-77", status="waived", note="Fine"))
    assert outcome(scenario, "EXTRA-77") == [(["satisfied"], [])]
    assert told.differences == ["Event 6: set EXTRA-77 to waived, against the rule role. The engine refused it."]


def test_it_reads_a_first_release_database_while_somebody_holds_the_lock_and_changes_nothing(tmp_path):
    db = shutil.copy(ROOT / "tests/fixtures/database-v1/cases.sqlite", tmp_path / "old.db")
    writer = sqlite3.connect(db, isolation_level=None)
    events = [json.loads(text) for (text,) in writer.execute("SELECT event FROM gatekit_events")]
    event, before = next(each for each in events if each["tool"] == "set_condition"), [*writer.iterdump()]
    writer.execute("BEGIN IMMEDIATE")
    assert capture(db, event["cases"][0], event["seq"]).files
    writer.rollback()
    assert [*writer.iterdump()] == before
    writer.close()


def test_postgresql(tmp_path, postgres_url):  # noqa: F811
    live = Live(tmp_path, postgres_url)
    live.file(certificate("CONN-3309"))
    assert live.capture(live.accept())[0].officer == "did_otherwise"
    live.engine.close()


@pytest.mark.parametrize(
    ("case_id", "seq", "cause"),
    [
        (CASE, 5, "event 5 is about CONN-1, and not CONN-3308. The nearest of CONN-3308's are 2, 3 and 4"),
        (CASE, 0, "there is no event 0: the journal runs from 1 to 6"),
        (CASE, 10**30, "there is no event"),
        ("CONN-2", 1, "there is no case 'CONN-2'"),
    ],
)
def test_a_wrong_moment_is_named(live, case_id, seq, cause):
    live.open("CONN-1", "Depot")
    with pytest.raises(Fault, match=cause):
        capture(live.db, case_id, seq)


MAIL = """From: Rita Okafor <rokafor@okafor-surveys.co.uk>
Dear Sam,
Mr Toland says that PENNANT COLD STORE (CONN-3380) at 14 Weir Lane, Wexcombe, BS4 2QT is done. So does josé.
Ring 07700 900123 on 12 May 2026, and ask for whitlock or 王小明先生.
Regards,
Priya
"""


def test_redaction_leaves_no_name_and_keeps_near_misses_near(live):
    live.open("CONN-5000", "Pennant Cold Store")
    live.file(certificate("CONN-3309", by="José May"))
    live.file(certificate("CONN-3380", by="王小明"))
    live.file(MAIL, filename="okafor.eml")
    seq = live.sam("set_condition", condition_id=SAFETY, status="satisfied", evidence=["documents-2"], note="Per May")
    told, scenario, _ = live.capture(seq, redact=True)
    everything = f"{told.files} {told.workflow.text} {told.verdict} {told.differences}".casefold()
    gone = "3308 3309 3380 tolland toland kiln bakery okafor rita josé pennant weir wexcombe bs4 900123 whitlock okonjo"
    assert [each for each in (*gone.split(), "priya", "王小明", "per may") if each in everything] == []
    assert "on 12 May 2026" in document(scenario, "documents-4")["text"]
    own = scenario.cases[0].id
    next_door, swapped = (
        reading_of(told.workflow, document(scenario, f"documents-{n}")).facts["case_ref"] for n in "23"
    )
    assert (own[:-1], own[:-2] + own[:-3:-1]) == (next_door[:-1], swapped)
    assert len({own, next_door, swapped}) == 3
    assert run_script(scenario, scenario.foils["officer"].calls).failed.keys() == scenario.foils["officer"].fails
    assert live.capture(seq, redact=True)[0].files != told.files


@pytest.mark.parametrize("case_id", ["1", "A1"])
def test_a_short_id_is_redacted_though_the_workflow_has_that_number(live, case_id):
    live.open(case_id, "Depot")
    _, scenario, _ = live.capture(live.file(certificate(case_id), case_id=case_id), case_id, redact=True)
    assert scenario.cases[0].id != case_id
    assert document(scenario, "documents-2")["text"].startswith(certificate(scenario.cases[0].id).split("Signed")[0])


def test_redaction_that_would_change_the_verdict_is_refused(tmp_path):
    data = data_of(WORKFLOWS / "new-connection.yaml")
    data["conditions"]["site_safety"]["evidence"]["checks"].append(
        {"that": "'kaf' in doc.signed_by", "reason": "unsigned"}
    )
    live = Live(tmp_path, workflow=workflow_from(data))
    with pytest.raises(Fault, match=f"redacting would change what the checks of {SAFETY} say of documents-2"):
        live.capture(live.file(certificate()), redact=True, rng=Random(0))
    live.engine.close()


@pytest.mark.parametrize("seed", range(20))
def test_stand_ins_all_differ_and_are_near_wherever_the_originals_were(seed):
    rng = Random(seed)
    words = {"".join(rng.choices("0123", k=rng.randint(1, 5))) for _ in range(30)} | {"tolland", "toland", "ab", "ac"}
    drawn = stand_ins(words, {"999"}, rng)
    assert len({*drawn.values()} - words - {"999"}) == len(words)
    assert all(is_near(drawn[one], drawn[other]) for one in words for other in words if is_near(one, other))


@pytest.mark.parametrize("text", [certificate().replace(": ", ":\u00a0"), f"\u00a0\u00a0{certificate()}"])
def test_hard_spaces_are_kept(live, text):
    _, scenario, _ = live.capture(live.file(text))
    assert document(scenario, "documents-2")["text"] == text


def test_a_workflows_own_tool_called_migrate_is_no_migration(tmp_path):
    data = data_of(WORKFLOWS / "new-connection.yaml")
    data["tools"]["migrate"] = data["tools"].pop("book_crew")
    live = Live(tmp_path, workflow=workflow_from(data))
    live.file(certificate())
    live.accept()
    told, scenario, _ = live.capture(live.sam("migrate", case_id=CASE, date="2026-06-22"))
    live.engine.close()
    assert (told.officer, stage(scenario).world().scan("crew_bookings")) == ("agreed", [])


def test_a_workflows_own_tool_called_assign_case_changes_the_case(tmp_path):
    data = data_of(WORKFLOWS / "new-connection.yaml")
    rename = {"update": "cases", "id": "=args.case_id", "set": {"site_name": "Elsewhere"}}
    data["tools"]["assign_case"] = {"roles": ["planning_officer"], "params": {"case_id": "case"}, "effects": [rename]}
    live = Live(tmp_path, workflow=workflow_from(data))
    filed = live.file(certificate())
    live.dana("assign_case", case_id=CASE)
    live.accept()
    live.engine.close()
    assert live.capture(filed)[0].officer == "none"
