"""`gatekit audit log`, and what it shows and writes."""

import csv
import importlib.util
import io
import json

import pytest
from rich.console import Console

from gatekit import LoadError
from gatekit.audit.logs.audit import audit_log
from gatekit.report.exports.log_csv import check_destination, write_findings
from gatekit.report.terminal import log_progress
from gatekit.report.terminal.log import print_log_audit
from tests.audit.logs.kit import HEADINGS, picked, refusal, workflow
from tests.support import ROOT, cli

FLOW, LOG = ROOT / "examples" / "connection-log.yaml", ROOT / "examples" / "connection-log.csv"


def audit_of(folder, cases):
    with (folder / "log.csv").open("w", encoding="utf-8", newline="") as file:
        file.write(HEADINGS)
        csv.writer(file).writerows([case, "Start", "2026-06-01 09:00"] for case in cases)
    return audit_log(workflow(), folder / "log.csv")


def test_the_example_opens_with_a_summary_and_exports_its_findings(tmp_path):
    done = cli("audit", "log", FLOW, LOG, "--csv", tmp_path / "found.csv")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("4 of 7 starts came under a closed gate, in 4 cases.")
    assert "CONN-4102 install 2026-03-17 easement 9 days late definite 10" in " ".join(done.stdout.split())
    assert "6  Application approved" in done.stdout
    rows = list(csv.DictReader(io.StringIO((tmp_path / "found.csv").read_text(encoding="utf-8-sig"))))
    assert [(row["case"], row["cleared"], row["late_by_seconds"]) for row in rows] == [
        ("CONN-4102", "late", "777600"),
        ("CONN-4103", "never", ""),
        ("CONN-4104", "late", "0"),
        ("CONN-4105", "late", "18000"),
    ]
    assert (rows[0]["at"], rows[3]["at"]) == ("2026-03-17", "2026-04-23T08:30:00+01:00")


def test_json_from_a_pipe_with_ties_in_file_order():
    done = cli("audit", "log", FLOW, "/dev/stdin", "--json", "--ties", "file-order", input=LOG.read_text("utf-8"))
    assert (done.returncode, picked(json.loads(done.stdout), "certainty")) == (1, ["definite"] * 4)


def test_a_clean_log_exits_0_with_its_warnings_and_one_with_no_start_exits_2(tmp_path):
    lines = LOG.read_text("utf-8").splitlines(keepends=True)
    (tmp_path / "clean.csv").write_text("".join(lines[:9]))
    clean = cli("audit", "log", FLOW, tmp_path / "clean.csv", "--json")
    assert (clean.returncode, json.loads(clean.stdout)["findings"]) == (0, [])
    assert "Warning: The activity 'Supply energised' never occurs" in clean.stderr
    (tmp_path / "idle.csv").write_text("".join(lines[:8]))
    idle = cli("audit", "log", FLOW, tmp_path / "idle.csv", "--json")
    assert (idle.returncode, idle.stdout) == (2, "")


def test_no_case_id_becomes_a_formula(tmp_path):
    formulas, others = ["=1+1", "+1", "-1", "@SUM(A1)", "\u200b=1", "＝1", "\x01=1"], ["A-1", 'say "a,b"', "Zoë"]
    write_findings(tmp_path / "found.csv", audit_of(tmp_path, formulas + others).findings)
    with (tmp_path / "found.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["case"] for row in csv.DictReader(file)] == [f"'{text}" for text in formulas] + others


def test_the_export_never_replaces_an_input_and_needs_a_folder(tmp_path):
    (tmp_path / "link.csv").symlink_to(LOG)
    with pytest.raises(LoadError, match="would overwrite this input"):
        check_destination(tmp_path / "link.csv", [FLOW, LOG])
    with pytest.raises(LoadError, match="cannot be written"):
        check_destination(tmp_path / "absent" / "found.csv", [FLOW, LOG])


def test_the_terminal_gets_users_text_as_text_and_only_the_first_findings(tmp_path):
    out = Console(file=io.StringIO(), width=120)
    print_log_audit(out, audit_of(tmp_path, ["[red]x\x1b[2J", *range(49)]))
    assert "[red]x\\x1b[2J" in out.file.getvalue()
    assert "10 more. --csv FILE" in out.file.getvalue()


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_a_bar_in_a_terminal_and_plain_lines_elsewhere(monkeypatch, terminal):
    monkeypatch.setattr(log_progress, "_SECONDS_BETWEEN_LINES", 0)
    monkeypatch.setattr("os.environ", {"TERM": "xterm"})
    monkeypatch.setattr("sys.stderr", out := type("Stream", (io.StringIO,), {"isatty": lambda self: terminal})())
    with log_progress.showing_progress() as progress:
        progress("Reading", 0.5)
    shown = out.getvalue()
    assert "50%" in shown
    assert ("\x1b" in shown) == terminal


def test_progress_rises_through_reading_and_then_judging(tmp_path):
    audit_of(tmp_path, range(10_000))
    told = []
    audit_log(workflow(), tmp_path / "log.csv", progress=lambda *report: told.append(report))
    reading, judging = ([done for stage, done in told if stage == name] for name in ("Reading", "Judging"))
    assert 0 < reading[0] < reading[-1] == 1
    assert judging[0] < judging[-1] < 1


def test_a_workbook_without_the_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "pip install '.[xlsx]'" in refusal(tmp_path, b"PK\x03\x04")


def test_a_missing_log_suggests_the_nearest_name():
    with pytest.raises(LoadError, match=r"Did you mean .*connection-log\.csv"):
        audit_log(workflow(), LOG.with_name("conection-log.csv"))
