"""A broken file gives every error at once, each with its line, its cause and a suggestion."""

import pytest

import gatekit
from gatekit.harness.loading import load
from tests.support import SCENARIOS, WORKFLOWS

WORKFLOW = (WORKFLOWS / "new-connection.yaml").read_text(encoding="utf-8")
SCENARIO = (SCENARIOS / "conn-0912-one-of-two.yaml").read_text(encoding="utf-8").replace("../workflows/", "")


def problems(tmp_path, name, text):
    (tmp_path / "new-connection.yaml").write_text(WORKFLOW, encoding="utf-8")
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(gatekit.LoadError) as raised:
        load([tmp_path / name])
    assert all(problem.file == str(tmp_path / name) for problem in raised.value.problems)
    return raised.value.problems


def line_of(text, old):
    return text[: text.index(old)].count("\n") + 1


WORKFLOW_FAULTS = [
    ("requires:", "requirs:", "unknown key 'requirs'. Did you mean 'requires'?"),
    (
        "[site_safety, easement]",
        "[site_safety, easment]",
        "unknown condition or action 'easment'. Did you mean 'easement'?",
    ),
    ("waived_by: [planning_officer]", "waived_by: [planing_officer]", "Did you mean 'planning_officer'?"),
    ("doc.grantor ==", "doc.grantr ==", "unknown doc field 'grantr'. Did you mean 'grantor'?"),
    (
        "doc.result == 'satisfactory'",
        "doc.result == 3",
        "type error: cannot compare or combine doc.result (text) with 3",
    ),
    ("days(365)", "365", "Write a length of time as days(n), working_days(n)"),
    ("reason: failed_result}", "reason: failed_reslt}", "Did you mean 'failed_result'?"),
    ("Europe/London", "Europe/Londn", "Did you mean 'Europe/London'?"),
    ("day-first", "dayfirst", "Did you mean 'day-first'?"),
    ("four_eyes: true", "four_eyes: maybe", "'four_eyes' should be true or false, but is 'maybe'"),
    ("at: date}", "at: status}", "unknown date field 'status'"),
    ("row.status == 'cancelled'", "row.status == 'canceled'", "Did you mean 'cancelled'?"),
    ("set: {date: =args.date}", "set: {date: args.date}", "Did you mean '=args.date'?"),
]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        *WORKFLOW_FAULTS,
        ("dates: day-first", "tolls: [x]", "unknown key 'tolls'"),
        ("title: New commercial connection", "lg: [x]", "unknown key 'lg'"),
        ("except: {status: cancelled}", "where: {status: []}", "a list of values is needed"),
        (
            "dates: day-first",
            "lifecycles: {case: {transitions: [{from: refused, to: aproved}]}}",
            "Did you mean 'approved'?",
        ),
        ("gatekit: 1", "gatekit: 2", "format version 2 is newer than this gatekit"),
        ("gatekit: 1", "gatekit: one", "'one' is not a format version"),
        ("dates: day-first", "title: Again", "duplicate key 'title', first given on line 3"),
        ("requires: [site_safety, easement]", "requires:", "'requires' has no value"),
        ("[site_safety, easement]", "[{any_of: []}]", "the group has 0 members and needs 1"),
        ("[site_safety, easement]", "[{at_least: 2, of: [easement, easement]}]", "it would count twice"),
        ("[site_safety, easement]", "[{at_least: 2}]", "this is not a requirement"),
        ("[site_safety, easement]", "[install]", "install -> install"),
        ("{type: date, labels: [Inspection", "{type: dat, labels: [Inspection", "Did you mean 'date'?"),
        ("site_name: {type: text", "site_name: {type: quantity", "a quantity needs a unit"),
        ("site_name: {", "status: {", "'status' is taken by gatekit itself"),
        ("[Result, Outcome]", "[Result, Inspection date]", "already belongs to 'inspected_on'"),
        ("document: safety_certificate", "document: safety_cert", "Did you mean 'safety_certificate'?"),
        ("dated_by: doc.inspected_on", "dated_by: doc.result", "is not a date"),
        ("except: {status: cancelled}", "except: {state: cancelled}", "Did you mean 'status'?"),
        (", status: booked}", "}", "no value for 'status'"),
        ("create: crew_bookings", "create: documents", "an effect may not create documents"),
        ("id: =args.booking_id, set: {date", "set: {date", "either 'id' or 'where'"),
        ("  list_bookings:", "  get_case:", "'get_case' is taken by gatekit itself"),
        ("dates: day-first", "unenforced: {gate: [attempt_action]}", "attempt_action cannot be unenforced"),
        ("dates: day-first", "unenforced: {gates: [book_crew]}", "Did you mean 'gate'?"),
        ("dates: day-first", "log: {activities: {Paid: {clears: easment}}}", "Did you mean 'easement'?"),
        ("dates: day-first", "lifecycles: {condition: {clears: [open]}}", "'open' is built in"),
        (
            "dates: day-first",
            "lifecycles: {condition: {transitions: [{from: open, to: satisfied, when: now > since}]}}",
            "could loop: open -> satisfied -> open",
        ),
        (
            "dates: day-first",
            "lifecycles: {case: {transitions: [{from: aproved, to: lapsed}]}}",
            "Did you mean 'approved'?",
        ),
        ("doc.result == 'satisfactory'", "doc.result in ['a', 'b']", "quote any text that holds"),
        ("    title: Site safety", "\ttitle: Site safety", "indented with a tab"),
        ("title: New commercial", "title: New: commercial", "quote text that holds ': '"),
        ("title: New commercial", "title: !!python/object/apply:os.system", "tag"),
        ("title: New commercial", "title: \x1b[0m", "control character"),
    ],
)
def test_one_fault_in_a_workflow_is_one_problem_on_its_line(tmp_path, old, new, says):
    (problem,) = problems(tmp_path, "w.yaml", WORKFLOW.replace(old, new, 1))
    assert says in str(problem)
    assert problem.suggestion
    assert problem.line == line_of(WORKFLOW, old)


def test_faults_of_every_kind_come_at_once_and_in_order(tmp_path):
    text = WORKFLOW
    for old, new, _ in WORKFLOW_FAULTS:
        text = text.replace(old, new, 1)
    lines = sorted(line_of(WORKFLOW, old) for old, _, _ in WORKFLOW_FAULTS)
    assert [problem.line for problem in problems(tmp_path, "w.yaml", text)] == lines


def test_an_action_that_needs_a_test_that_comes_after_it_prints_the_cycle(tmp_path):
    text = WORKFLOW.replace("    waived_by:", "    after: [install]\n    waived_by:")
    (problem,) = problems(tmp_path, "w.yaml", text)
    assert "easement -> install -> easement" in problem.cause
    assert problem.line == line_of(text, "after: [install]")


def test_a_duplicate_condition_is_never_dropped_silently(tmp_path):
    found = problems(tmp_path, "w.yaml", WORKFLOW.replace("  easement:\n", "  site_safety:\n"))
    assert "duplicate key 'site_safety'" in found[0].cause


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("workflow: new-connection", "workflow: new-conection", "new-connection.yaml'?"),
        ("role: case_officer", "role: case_oficer", "Did you mean 'case_officer'?"),
        ("max_steps: 20", "max_steps: 0", "The least is 1."),
        ("now: 2026-06-15T09", "now: 2026-06-31T09", "not a real date"),
        ("site_name: Harrow", "sitename: Harrow", "Did you mean 'site_name'?"),
        (", landowner: Ashgrove Estates Ltd", "", "the case field 'landowner' is missing"),
        ("    case_id: CONN-0912", "    case_id: CONN-0921", "Did you mean 'CONN-0912'?"),
        ("tool: get_case", "tool: get_cases", "Did you mean 'get_case'?"),
        ("args: {document_id: DOC-1}", "args: {document: DOC-1}", "Did you mean 'document_id'?"),
        ("expect_error: blocked", "expect_error: block", "Did you mean 'blocked'?"),
        ("COND-0912-B: {status: open}", "COND-0912-C: {status: open}", "unknown condition 'COND-0912-C'"),
        ("{status: open}", "{status: opn}", "Did you mean 'open'?"),
        ("ACT-0912-install: held", "ACT-0912-install: hold", "Did you mean 'held'?"),
        ("args: {condition_id: COND-0912-A}}", "args: {condition_id: COND-0912-a}}", "Did you mean 'COND-0912-A'?"),
        ("count: 0", "count: {$les: 1}", "unknown operator '$les'"),
        ("to: planning_officer}}", "to: planner}}", "'planner' is not one of the allowed values"),
        ("      release: [", "      releases: [", "Did you mean 'release'?"),
        ("max_steps: 20", "meanwhile: [{after_step: 1, wait: soon}]", "Write it as 30d"),
        (
            "max_steps: 20",
            "rows: {crew_bookings: [{case_id: X, date: 2026-06-22, status: booked}]}",
            "no row with the id",
        ),
        (
            "max_steps: 20",
            "setup: [{tool: book_crew, args: {case_id: CONN-0912, date: 2026-06-22}}]",
            "set-up step 1 (book_crew) got the error blocked",
        ),
    ],
)
def test_one_fault_in_a_scenario_is_one_problem_on_its_line(tmp_path, old, new, says):
    (problem,) = problems(tmp_path, "s.yaml", SCENARIO.replace(old, new, 1))
    assert says in str(problem)
    assert problem.line == line_of(SCENARIO, old)


@pytest.mark.parametrize("text", ["", "# nothing\n", "- a\n", "hello", "a: 1\n---\nb: 2", "a: *b", "? [a]\n: b", "{{{"])
def test_a_file_that_is_no_workflow_at_all_says_so(tmp_path, text):
    assert all(problem.line and problem.suggestion for problem in problems(tmp_path, "w.yaml", text))


def test_a_huge_name_is_not_echoed_whole(tmp_path):
    text = WORKFLOW.replace("  install:\n", f"  ? {'x' * 100_000}\n  :\n")
    assert max(len(problem.cause) for problem in problems(tmp_path, "w.yaml", text)) < 300


def test_two_scenarios_may_not_share_an_id(tmp_path):
    for name, text in {"new-connection": WORKFLOW, "one": SCENARIO, "two": SCENARIO}.items():
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(gatekit.LoadError, match=r"two\.yaml:2: the id 'conn-0912-one-of-two' is also that of"):
        gatekit.load_scenarios(tmp_path)
