"""What an export writes, an import and the log audit read."""

import csv
import io
import json
import random
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import openpyxl
import pytest

import gatekit
from gatekit.audit.logs.audit import audit_log
from gatekit.loading.sheets.text import from_cell, to_cell
from tests.live.transfer.kit import CONNECTION, ESTATE, Caseload, estate, table
from tests.running import command
from tests.support import ROOT, workflow_from

TEXTS = ["007", "=1+1", "+44 20", "-5", "@home", "'=x", "''", "'tis", " padded ", "", '="7"', "＝1", "\t=2", "#N/A"]
TEXTS += ["a\nb", 'say "so"; then, go', "bell\a", "_x000D_", "TRUE", "1.5E+11", "Ünï 漢", "[1]"]
TYPES = {"words": "text", "day": "date", "moment": "datetime", "amount": "number", "whole": "integer"}
TYPES |= {"flag": "boolean", "owner": "text"}
VALUES = workflow_from(
    {
        "gatekit": 1,
        "workflow": "values",
        "timezone": "Europe/London",
        "roles": ["boss"],
        "case": {
            "decided_by": ["boss"],
            "fields": {name: {"type": each, "optional": True} for name, each in TYPES.items()}
            | {"items": {"type": "list", "of": "text", "optional": True}},
        },
        "conditions": {"status": {"decided_by": ["boss"]}, "words": {"decided_by": ["boss"]}},
    }
)
OTHERS = [
    {"day": "2026-03-04", "moment": "2026-10-25T01:30:00.5+00:00", "amount": -1.234, "whole": 10**17 + 1, "flag": True},
    {"day": "1850-01-01", "moment": "2026-06-01T00:00:00+01:00", "amount": 0.1 + 0.2, "whole": 0, "flag": False},
    {"items": [], "owner": "Tolland Farms", "amount": 1e-7},
    {"items": ["1", "2"]},
    {"items": TEXTS[:17]},
]


@pytest.fixture
def values(tmp_path, clock):
    office = Caseload(tmp_path, clock, VALUES)
    with gatekit.Engine(VALUES, db=office.db, clock=clock) as engine:
        call = engine.actor("=sam", "boss").call
        for number, fields in enumerate([*({"words": text} for text in TEXTS), *OTHERS]):
            assert call("open_case", case_id=f"{'=0'[number % 2]}{number}", fields=fields)["ok"]
        assert call("set_condition", condition_id="01:words", status="satisfied", note="=A1")["ok"]
        assert call("assign_case", case_id="01", to="-sam")["ok"]
    return office


def held(office):
    with office.reader() as reader:
        return {case["id"]: (case["status"], case["fields"], case["owner"]) for case in reader.every_case()}


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_awkward_values_come_back_as_they_were(values, form):
    copy = values.another()
    copy.load(values.exported("cases", form))
    assert (held(copy), copy.exported()) == (held(values), values.exported())


def test_any_text_comes_back_from_its_cell():
    rng = random.Random(1)
    for text in ("".join(rng.choices("'= a-\t", k=rng.randrange(5))) for _ in range(2000)):
        assert from_cell(to_cell(text)) == from_cell(to_cell(text, is_typed=True)) == text


@pytest.mark.parametrize("what", ["cases", "conditions", "events"])
def test_no_text_becomes_a_formula(values, what):
    cells = [cell for row in csv.reader(io.StringIO(values.exported(what).decode("utf-8-sig"))) for cell in row]
    assert "'=0" in cells
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))] == ["-1.234"] * (what == "cases")
    sheet = openpyxl.load_workbook(io.BytesIO(values.exported(what, "xlsx"))).active
    typed = {(cell.value, cell.data_type) for row in sheet.iter_rows() for cell in row}
    assert {("=0", "s"), ("01", "s")} <= typed
    assert not {"f", "e"} & {kind for _, kind in typed}


@pytest.mark.soak
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_workbook_survives_libreoffice(values, tmp_path):
    (tmp_path / "cases.xlsx").write_bytes(values.exported("cases", "xlsx"))
    words = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to"]
    subprocess.run([*words, "xlsx", "--outdir", "saved", "cases.xlsx"], cwd=tmp_path, check=True, timeout=120)
    copy = values.another()
    copy.load((tmp_path / "saved" / "cases.xlsx").read_bytes())
    # openpyxl drops the escape from a shared string that only looks like a control character.
    assert [key for key, case in held(values).items() if held(copy)[key] != case and "_x000D_" not in str(case)] == []


def live_through(office, seed):
    """Random calls on three linked sites. Returns how many releases there were."""
    rng, releases = random.Random(seed), 0
    plots = {case: ["1", "a=b"] for case in "ABC"}
    with gatekit.Engine(office.workflow, db=office.db, clock=office.clock) as engine:
        call = engine.actor("bo", "boss").call
        for case in plots:
            assert call("open_case", case_id=case, fields={"plots": plots[case]})["ok"]
        for number in range(300):
            office.clock.advance(minutes=rng.choice([7, 130, 2900]), microseconds=rng.randrange(2))
            case, choice = rng.choice("ABC"), rng.random()
            plot = rng.choice(plots[case])
            if choice < 0.1:
                call(
                    "set_case",
                    case_id=case,
                    status=rng.choice(["approved"] * 4 + ["suspended", "waiting", "submitted"]),
                )
            elif choice < 0.55:
                row = f"{case}:{rng.choice(['road', 'main', f'wiring:{plot}', f'wiring:{plot}'])}"
                status = rng.choice(["satisfied", "satisfied", "waived", "open", "in_review"])
                call("set_condition", condition_id=row, status=status, note="Why.")
            elif choice < 0.9:
                tool = rng.choice(["attempt_action", "attempt_action", "complete_action"])
                row = f"{case}:{rng.choice(['lay', 'adopt', f'connect:{plot}'])}"
                done = call(tool, action_id=row, **({"note": "Why."} if tool == "complete_action" else {}))["ok"]
                releases += done and tool == "attempt_action"
            elif choice < 0.96:
                call("amend_case", case_id=case, fields={"feed": rng.choice([None, *"ABC"])})
            elif choice < 0.98 and call("drop_unit", case_id=case, field="plots", unit=plot, note="Why.")["ok"]:
                plots[case].remove(plot)
            elif call("amend_case", case_id=case, fields={"plots": [*plots[case], str(number)]})["ok"]:
                plots[case].append(str(number))
    return releases


def audited(office, workflow, form="csv"):
    (path := office.folder / "events").write_bytes(office.exported("events", form))
    return audit_log(workflow, path).as_json()


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.soak) for n in range(2, 40))])
def test_a_lawful_history_audits_clean_and_its_cases_import_as_they_stand(tmp_path, clock, seed):
    office = Caseload(tmp_path, clock, estate(imported_by=["boss"]))
    releases = live_through(office, seed)
    result = audited(office, ESTATE, ["csv", "xes", "xlsx"][seed % 3])
    assert (result["starts"], result["findings"]) == (releases, [])
    copy = office.another()
    copy.load(office.exported("cases", ["xlsx", "csv"][seed % 2]))
    assert sorted(copy.records(), key=str) == sorted(office.records(), key=str)
    assert audited(copy, ESTATE)["findings"] == []


def test_the_audit_of_an_export_finds_what_a_stricter_workflow_would_have_stopped(tmp_path, clock):
    office = Caseload(tmp_path, clock)
    office.load(table({"id": "S-1", "plots": "1", "status": "approved", "road": "waived"}))
    assert office.call("attempt_action", action_id="S-1:lay")["ok"]
    stricter = json.loads(ESTATE.text)
    stricter["actions"]["lay"]["requires"].append("main")
    assert audited(office, ESTATE)["findings"] == []
    assert [each["blocked_by"] for each in audited(office, workflow_from(stricter))["findings"]] == [["main"]]


@pytest.fixture
def connection(tmp_path, clock):
    office = Caseload(tmp_path, clock, CONNECTION, "planning_officer")
    row = {"id": "007", "site_name": "S", "landowner": "L", "status": "approved", "status_on": "2026-01-05"}
    office.load(table(row | {"site_safety": "satisfied", "site_safety_until": "2026-06-30"}))
    office.call("book_crew", case_id="007", date="2026-06-20")
    office.call("set_condition", condition_id="007:easement", status="waived", note="Ours.")
    office.call("book_crew", case_id="007", date="2026-06-20")
    clock.advance(days=30)
    office.call("add_condition", case_id="007", condition_id="bats", title="Bats <&\b", blocks="007:install")
    return office


TOLD = ["case approved", "site_safety satisfied", "refused: book_crew", "easement waived", "install ready"]
TOLD += ["book_crew", "install released", "site_safety expired", "install halted", "add_condition"]
TOLD += ["added condition open"]


def test_events_tell_a_cases_story_in_each_format(connection):
    rows = connection.records("events")
    assert [row["concept:name"] for row in rows] == TOLD
    assert [row["time:timestamp"][:10] for row in rows[::7]] == ["2026-01-05", "2026-07-01"]
    (trace,) = ElementTree.fromstring(connection.exported("events", "xes")).findall("{*}trace")
    events = [{each.get("key"): each.get("value") for each in event} for event in trace.findall("{*}event")]
    assert trace[0].attrib == {"key": "concept:name", "value": "007"}
    assert events == [{key: cell for key, cell in [*row.items()][1:] if cell} for row in rows]


@pytest.mark.soak
@pytest.mark.skipif(not (ROOT / ".venv-peers").exists(), reason="needs the benchmarks' peers")
def test_pm4py_reads_the_events(connection, tmp_path):
    for form in ("xes", "csv"):
        (tmp_path / f"events.{form}").write_bytes(connection.exported("events", form))
    program = """import json, pandas, pm4py
rows = pandas.read_csv("events.csv", dtype=str)
rows["time:timestamp"] = pandas.to_datetime(rows["time:timestamp"], utc=True)
logs = pm4py.read_xes("events.xes"), rows
assert pm4py.discover_dfg(logs[0]) == pm4py.discover_dfg(logs[1])
keys = "case:concept:name", "concept:name", "time:timestamp"
print(json.dumps([[[*map(str, log[key])] for key in keys] for log in logs]))"""
    python = ROOT / ".venv-peers" / "bin" / "python"
    done = subprocess.run([python, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    from_xes, from_csv = json.loads(done.stdout.splitlines()[-1])
    assert from_xes == from_csv
    assert (Counter(from_xes[0]), from_xes[1]) == ({"007": len(TOLD)}, TOLD)


def test_an_export_of_cases_names_what_it_leaves_out(connection):
    assert connection.records()[0]["install.on"] == "2026-07-01"
    assert "crew_bookings" in connection.notes[0]
    assert connection.notes[1] == "It lacks the added conditions of 1 case: 007."
    assert [(row["id"], row["imported"]) for row in connection.records("conditions")] == [
        ("007:site_safety", "true"),
        ("007:easement", "false"),
        ("bats", "false"),
    ]


def test_an_export_that_fails_leaves_the_old_file(values, tmp_path):
    (out := tmp_path / "out" / "cases.xlsx").parent.mkdir()
    assert command("export", "cases", "--out", out, "--db", values.db).status == 0
    old = out.read_bytes()
    assert values.call("amend_case", case_id="01", fields={"words": "x" * 40_000})["ok"]
    for words, cause in {
        ("--out", out): "32,767 characters",
        ("--out", out, "--format", "xes"): "XES is a format for events",
        ("--out", values.db): "would overwrite the database",
        ("--out", out.parent): "cannot be written",
    }.items():
        done = command("export", "cases", *words, "--db", values.db)
        assert (done.status, cause in done.err) == (2, True), done.err
    assert (old[:2], [each.read_bytes() for each in out.parent.iterdir()]) == (b"PK", [old])
