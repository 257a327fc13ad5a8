"""A folder's files are filed once each, and on a case only if they name exactly one."""

import os
from email.message import EmailMessage

import pytest

import gatekit
from gatekit.live import intake
from gatekit.live.reader import Reader
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from tests.live.office import FIELDS, WORKFLOW, certificate, ok
from tests.running import command, result_of


@pytest.fixture
def drop(tmp_path):
    def drop(name, content):
        (path := tmp_path / "scans" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (len(list(path.parent.iterdir())),) * 2)
        return path

    return drop


@pytest.fixture
def take(db, start, clock, closing, tmp_path):
    def take(workflow=WORKFLOW, actor=Actor("scanner", "case_officer")):  # noqa: B008
        reader = closing(Reader(db, clock=clock, viewer=lambda: actor))
        taken = intake.Intake(start(db, workflow).engine, reader, actor).take(tmp_path / "scans")
        return {each["file"]: (each["outcome"], [row["case_id"] for row in each["documents"]]) for each in taken}

    return take


def changed(tmp_path, old, new):
    (path := tmp_path / "changed.yaml").write_text(WORKFLOW.text.replace(old, new))
    return gatekit.load_workflow(path)


def test_each_document_goes_to_the_one_case_that_it_names(db, start, drop, take):
    office = start(db).approved().approved("CONN-12")
    email = EmailMessage()
    email.set_content("Here are the papers for CONN-1 and CONN-12.")
    for case_id in ("CONN-1", "CONN-12"):
        email.add_attachment(certificate(case_id, "2026-06-02"), filename="certificate.txt")
    drop("mail.eml", email.as_bytes())
    drop("june/CONN-1.txt", certificate("conn 12"))
    drop("CONN-1.bin", b"\0\1\2")
    drop("other.txt", certificate("CONN-123"))
    drop("empty.txt", "")
    for name in (".hidden", "~$draft.docx", "big.pdf.part", "Thumbs.db", ".git/config"):
        drop(name, certificate("CONN-1") + name)
    (drop("target", "x").parent / "link.txt").symlink_to(WORKFLOW.path)
    first = take()
    assert first == {
        "mail.eml": ("filed", [None, "CONN-1", "CONN-12"]),
        "june/CONN-1.txt": ("filed", ["CONN-12"]),
        "CONN-1.bin": ("filed", [None]),
        "other.txt": ("filed", [None]),
        "empty.txt": ("refused", []),
        "target": ("filed", [None]),
    }
    office.approved("CONN-123")
    events = len(office.engine.journal())
    drop("renamed.txt", certificate("CONN-123"))
    again = take(actor=Actor("postroom", "planning_officer"))
    assert {outcome for name, (outcome, _) in again.items() if name != "empty.txt"} == {"already_filed"}
    assert (len(office.engine.journal()), verify(db)["ok"]) == (events, True)


def test_when_in_doubt_a_document_goes_to_the_inbox(db, start, drop, take):
    start(db).approved("CONN-3").approved("CONN-2").approved("A-4").approved("PA/2026/4")
    places = {
        certificate("CONN-99") + "Next door to CONN-3": None,
        certificate("CONN-99") + "Application no: CONN-3": None,
        "Invoice\nConnection ref: CONN-99\nNext door to CONN-3": None,
        "Invoice. Cable conn 3 m long": None,
        "INVOICE. CABLE CONN 3 M LONG, FOR CONN-3-B": None,
        "Printed on A4 paper": None,
        "About CONN-3 and conn 2": None,
        certificate("CONN-2") + "See also CONN-3": None,
        certificate("conn 2") + "Cable conn 3 m long": "CONN-2",
        "Invoice\nConnection ref: conn 3": "CONN-3",
        "Re: (conn\u20113).": "CONN-3",
        "Re PA/2026/4.": "PA/2026/4",
    }
    for number, text in enumerate(places):
        drop(f"{number}.txt", text)
    taken = take()
    assert {text: taken[f"{number}.txt"][1][0] for number, text in enumerate(places)} == places


def test_what_is_left_in_the_inbox_supersedes_nothing_until_it_is_moved(db, start, drop, take):
    office = start(db).ready().approved("CONN-2")
    ok(office.book())
    drop("a.txt", certificate("CONN-1", "2026-06-10", "Failed") + "See also CONN-2")
    assert (take()["a.txt"], office.statuses()["install"]) == (("filed", [None]), "released")
    ok(office.sam.call("move_document", document_id="documents-2", case_id="CONN-1"))
    assert (office.statuses()["install"], verify(db)["ok"]) == ("halted", True)


@pytest.mark.parametrize("order", [1, -1])
def test_the_same_bytes_reach_a_case_once_whoever_brings_them(db, start, drop, take, tmp_path, order):
    workflow = changed(tmp_path, "rules:\n", "sees: {case_officer: case.landowner == actor.id}\nrules:\n")
    start(db, workflow).approved("CONN-2", FIELDS | {"landowner": "ann"})
    drop("a.txt", certificate("CONN-2"))
    actors = [Actor("scanner", "planning_officer"), Actor("ann", "case_officer")][::order]
    assert [take(workflow, each)["a.txt"] for each in actors] == [("filed", ["CONN-2"]), ("already_filed", ["CONN-2"])]


def test_a_file_that_is_still_being_written_waits(db, start, drop, take, monkeypatch):
    start(db).approved()
    (path := drop("a.txt", "Site safety certificate\nConnection ref: CONN-1")).touch()
    monkeypatch.setattr(intake.time, "sleep", lambda _: path.write_text(certificate("CONN-1")))
    assert take() == {"a.txt": ("still_changing", [])}


def test_what_a_rule_keeps_off_its_case_goes_to_the_inbox(db, start, drop, take, tmp_path):
    rule = "rules:\n  sorted:\n    table: documents\n    that: not present(row.case_id)\n"
    start(db, workflow := changed(tmp_path, "rules:\n", rule)).approved()
    drop("a.txt", certificate("CONN-1"))
    assert [take(workflow)["a.txt"] for _ in range(2)] == [("filed", [None]), ("already_filed", [None])]


def test_a_role_files_only_within_what_it_sees(db, start, drop, take, tmp_path):
    workflow = changed(tmp_path, "rules:\n", "sees: {case_officer: case.landowner == actor.id}\nrules:\n")
    start(db, workflow).approved().approved("CONN-2", FIELDS | {"landowner": "ann"})
    drop("theirs.txt", certificate("CONN-1"))
    drop("both.txt", "CONN-1 and CONN-2")
    assert take(workflow, Actor("ann", "case_officer")) == {
        "theirs.txt": ("filed", [None]),
        "both.txt": ("filed", ["CONN-2"]),
    }


def test_the_command(start, drop, tmp_path):
    start(db := tmp_path / "scans.db").approved()
    folder, who = drop("a.txt", certificate("CONN-1")).parent, ("--actor", "scanner", "--db", db, "--role")
    assert "Did you mean 'case_officer'" in command("intake", folder, *who, "case_oficer").err
    assert "no such file or folder" in command("intake", tmp_path / "scnas", *who, "case_officer").err
    assert command("intake", folder, *who, "case_officer").out == "a.txt: documents-1 on CONN-1\n1 filed.\n"
    drop("b.txt", " ")
    files = result_of("intake", folder, *who, "case_officer", status=1)["files"]
    assert [(each["outcome"], each["cause"]) for each in files] == [
        ("already_filed", None),
        ("refused", "the file is empty. Ask for it to be sent again."),
    ]
