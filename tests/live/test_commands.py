import json
import shlex
import sys

import pytest

from gatekit.cli.main import main
from tests.live.office import WORKFLOW, certificate, sql
from tests.live.test_filing import WORKFLOW as POST_ROOM
from tests.live.test_keys_and_work import interrupted
from tests.postgres import PASSWORD
from tests.support import cli

DANA, SAM = "--actor dana --role planning_officer", "--actor sam --role case_officer"
OPEN = f"call w.yaml open_case case_id=PA/1 'fields.site_name=[red]Kiln = Road' fields.landowner=007 {DANA}"


@pytest.fixture
def gatekit(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GATEKIT_DEBUG", "1")
    (tmp_path / "w.yaml").write_text(WORKFLOW.text)

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["gatekit", *shlex.split(line)])
        with pytest.raises(SystemExit) as exited:
            main()
        out, errors = capsys.readouterr()
        assert exited.value.code == status, out + errors
        return json.loads(out) if "--json" in line else " ".join((errors if status > 1 else out).split())

    return run


def test_from_a_first_document_to_why_the_case_is_blocked(gatekit, db, tmp_path):
    def run(line, status=0):
        return gatekit(f"{line} --db {shlex.quote(db)}", status)

    (tmp_path / "c.txt").write_text(certificate("PA/1", "2020-01-01", "Unsatisfactory"))
    assert run(f"{OPEN} --json")["result"]["fields"] == {"site_name": "[red]Kiln = Road", "landowner": "007"}
    assert "id: documents-1" in run(f"file w.yaml c.txt --case PA/1 {SAM}")
    decide = f"call w.yaml set_condition condition_id=PA/1:site_safety evidence=documents-1 {DANA}"
    assert "failed_result: The inspection or test was not passed." in run(f"{decide} status=satisfied", 1)
    run(f"{decide} status=referred_back reason=failed_result")
    shown = run("show PA/1")
    assert "[red]Kiln = Road" in shown
    assert "PA/1:install is blocked by PA/1 The case is submitted, not approved. Decided by planning_officer." in shown
    assert "It is referred_back (failed_result: The inspection or test was not passed)." in shown
    assert "PA/1 submitted install blocked approval" in run("cases")
    assert run("cases --status approved --json") == run("journal --unfinished --json") == []
    assert [event["ok"] for event in run("journal PA/1 --json")] == [True, True, False, True]
    assert "PA/1:site_safety: open -> referred_back" in run("journal")
    assert run("verify --json")["digest"] == f"4:{run('journal --json')[-1]['hash']}"
    run("original documents-1 --out copy.txt")
    assert (tmp_path / "copy.txt").read_bytes() == (tmp_path / "c.txt").read_bytes()
    assert "File exists" in run("original documents-1 --out w.yaml", 2)
    sql(db, "DELETE FROM gatekit_events WHERE seq = 3")
    assert "Event 3 is missing." in run("verify", 1)


def test_the_terminal_gives_parameters_units_and_bookings(gatekit, start, tmp_path):
    start("gatekit.db").ready().book()
    refusal = gatekit(f"call w.yaml open_case case_id=A site_name=Depot {DANA}", 1)
    assert "open_case takes: case_id=ID fields.site_name=TEXT fields.landowner=TEXT [ids." in refusal
    assert "Crew bookings crew_bookings-1 date: 2026-07-01" in gatekit("show CONN-1")
    assert 'evidence none -> ["documents-1"]' in gatekit("journal")
    assert "the name is blank" in gatekit("migrate w.yaml --actor ''", 2)
    fields = "{size: {type: quantity, unit: kW}}"
    (tmp_path / "hub.yaml").write_text(
        f"{{gatekit: 1, workflow: hub, roles: [a], case: {{decided_by: a, fields: {fields}}}, actions: {{go: {{}}}}}}"
    )
    opened = gatekit("call hub.yaml open_case case_id=H fields.size=0.9MW --actor a --role a --db hub.db")
    assert "size: 900 kW" in opened
    assert gatekit("show H --db hub.db").count("H:go blocked H:go is blocked") == 1


def test_the_command_and_python_give_one_refusal(gatekit, start):
    reply = start("gatekit.db").approved().book(date="2099-01-01")
    assert gatekit(f"call w.yaml book_crew case_id=CONN-1 date=2099-01-01 {SAM} --json", 1) == reply
    assert (
        gatekit(f"""call w.yaml book_crew --args '{{"case_id": "CONN-1"}}' date=2099-01-01 {SAM} --json""", 1) == reply
    )


def test_a_list_that_is_cut_short_says_so(gatekit, start):
    start("gatekit.db").approved().approved("CONN-2")
    assert gatekit("cases").endswith("2 cases.")
    assert "1 case. There are more" in gatekit("cases --limit 1")


def test_a_damaged_event_is_named_as_damage(gatekit, monkeypatch):
    gatekit(OPEN)
    sql("gatekit.db", "UPDATE gatekit_events SET event = '{}'")
    monkeypatch.delenv("GATEKIT_DEBUG")
    assert "a stored record is damaged. Run: gatekit verify" in gatekit("journal", 3)


def test_a_repeated_key_adds_no_event(gatekit):
    assert gatekit(f"{OPEN} --key k --json") == gatekit(f"{OPEN} --key k --json")
    assert gatekit(f"call w.yaml list_cases {DANA} --key k --json", 1)["error"]["code"] == "invalid_call"
    assert len(gatekit("journal --json")) == 1


@pytest.mark.parametrize("typed", ["evidence=a evidence=b", """'evidence=["a", "b"]'"""])
def test_a_list_is_a_repeated_name_or_json(gatekit, typed):
    gatekit(f"call w.yaml review_evidence {typed} {SAM}", 1)
    assert gatekit("journal --json")[0]["args"] == {"evidence": ["a", "b"]}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("CONN-1", "an argument is NAME=VALUE"),
        ("case_id=A case_id=B", "given twice"),
        ("fields.a=1 fields.a=2", "given twice"),
        ("fields=site", "Or write fields.NAME=VALUE"),
        ("--args '[1]'", "not a JSON object"),
        ("--args {", "not a JSON object"),
        ("--args " + "[" * 100_000, "not a JSON object"),
        ("""--args '{"a": 1, "a": 2}'""", "given twice"),
        ("--db nowhere/cases.db", "folder does not exist"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_typed_wrongly_makes_no_database(gatekit, tmp_path, typed, cause):
    assert cause in gatekit(f"call w.yaml open_case {typed} {DANA}", 2)
    assert [path.name for path in tmp_path.iterdir()] == ["w.yaml"]


@pytest.mark.parametrize("line", ["cases", "show A", "journal", "verify", "migrate w.yaml", "original a --out b"])
def test_only_a_call_makes_a_database(gatekit, tmp_path, line):
    assert "there is no such database" in gatekit(line, 2)
    assert [path.name for path in tmp_path.iterdir()] == ["w.yaml"]


def test_one_unreadable_file_stops_them_all(gatekit, tmp_path):
    gatekit(OPEN)
    (tmp_path / "a.txt").write_text("A letter.")
    assert "no such file" in gatekit(f"file w.yaml a.txt b.txt {SAM}", 2)
    assert gatekit("show PA/1 --json")["inbox"] == []


def test_nobodys_text_can_pass_for_an_event_or_reach_the_terminal(gatekit, start, capsys, monkeypatch):
    office = start("gatekit.db").approved()
    office.sam.call("add_case_note", case_id="CONN-1", text="\x1b[2J\n   9  2026-06-15  dana")
    for line in ("journal", "show CONN-1"):
        assert "\x1b" not in gatekit(line)
    monkeypatch.setattr(sys, "argv", ["gatekit", "journal"])
    with pytest.raises(SystemExit):
        main()
    assert "\n   9" not in capsys.readouterr().out


def test_a_changed_workflow_waits_for_migrate(gatekit, tmp_path):
    gatekit(OPEN)
    gatekit(f"call w.yaml set_case case_id=PA/1 status=approved {DANA}")
    (tmp_path / "w.yaml").write_text(WORKFLOW.text.replace("requires: [site_safety, easement]", "requires: []"))
    assert "Gates that open PA/1:install: ready Nothing was changed." in gatekit("migrate w.yaml --dry-run")
    assert "gatekit migrate" in gatekit(f"call w.yaml list_cases {DANA}", 2)
    assert gatekit("migrate w.yaml --actor ada --json")["applied"]
    assert "ada (migration) migrate" in gatekit("journal PA/1")
    assert "nothing to do" in gatekit("migrate w.yaml")
    gatekit(f"call w.yaml attempt_action action_id=PA/1:install {DANA}")


def test_a_store_that_fails_exits_3_without_its_password(postgres):
    done = cli("cases", "--db", postgres.url().replace("port=5432", "port=5433"))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (3, "", 1)
    assert PASSWORD not in done.stderr


def test_several_files_are_filed_together_or_not_at_all(gatekit, tmp_path):
    (tmp_path / "w.yaml").write_text(POST_ROOM.text)
    for name in ("a", "b", "draft"):
        (tmp_path / f"{name}.txt").write_text(f"Paper {name}")
    assert "none of the 2 documents was filed" in gatekit(f"file w.yaml a.txt draft.txt {SAM}", 1)
    assert "id: documents-1" in gatekit(f"file w.yaml a.txt --key k {SAM}")
    assert "was used for a different call" in gatekit(f"file w.yaml a.txt b.txt --key k {SAM}", 1)
    assert [event["ok"] for event in gatekit("journal --json")] == [False, True]


@pytest.mark.parametrize(("flag", "said"), [("done", "is done"), ("failed", "failed: Rang.")])
def test_unfinished_work_is_resolved(gatekit, db, start, flag, said):
    seq, place = interrupted(start(db).ready()), f"--db {shlex.quote(db)}"
    line = f"resolve {seq} --note Rang. {place}"
    for flags in ("", "--done --failed"):
        assert "exactly one of --done and --failed" in gatekit(f"{line} {flags} {SAM}", 2)
    assert "not_allowed" in gatekit(f"{line} --{flag} --actor eve --role visitor", 1)
    assert gatekit(f"{line} --{flag} {SAM}").endswith(f"the work of event {seq} {said}")
    assert gatekit(f"{line} --{flag} {SAM} --json", 1)["error"]["code"] == "invalid_call"
    assert gatekit(f"journal {place} --json")[seq - 1]["work"] == flag


def test_resolving_never_makes_a_database(gatekit, tmp_path):
    assert "there is no such database" in gatekit(f"resolve 1 --done --note Rang. {SAM}", 2)
    assert not (tmp_path / "gatekit.db").exists()
