import json

import pytest

import gatekit
from gatekit.audit.routes.audit import audit_routes
from gatekit.audit.routes.emit import emit
from gatekit.authoring.lint import lint
from gatekit.model.problems import LoadError
from tests.audit.routes.exhaustive import switches
from tests.audit.routes.made_up import TOOLS, random_workflow, workflow_with
from tests.support import SCENARIOS, WORKFLOWS, data_of, failed, step, workflow_from, write_scenario

ONE_OF_TWO = "conn-0912-one-of-two"


def legacy(folder, data, pairs):
    unenforced = {}
    for rule, tool in pairs:
        unenforced.setdefault(rule, []).append(tool)
    (folder / "legacy.json").write_text(json.dumps(data | {"unenforced": unenforced}))
    return gatekit.load_workflow(folder / "legacy.json")


def check_emitted(audited, folder):
    proofs = audit_routes(audited).proofs
    scenarios = [gatekit.load_scenarios(path)[0] for path in emit(proofs, folder)]
    assert [finding for finding in lint(scenarios) if finding.level == "error"] == []
    for (finding, _), scenario in zip(proofs, scenarios, strict=True):
        assert ("trace", finding["rule"]) in failed(gatekit.run([scenario], "foil:bypass").trials[0])
    return scenarios


def test_each_kind_of_witness_becomes_a_scenario_that_passes_lint(tmp_path):
    data = workflow_with("book", "cancel", "revive", "repoint", "tick_c0_on", "resize", "book_after_looking")
    pairs = [("gate", name) for name in ("revive", "repoint", "book_after_looking")]
    pairs += [("role", name) for name in ("open_case", "set_case", "book", "resize", "answer")]
    pairs += [("evidence", "tick_c0_on"), ("four_eyes", "tick_c0_on")]
    assert len(check_emitted(legacy(tmp_path, data, pairs), tmp_path / "out")) == len(pairs)


def test_a_witness_that_needs_two_breaches_has_both_in_its_foil(tmp_path):
    data = workflow_with("book", "rephase", conditions={"c0": {}, "c1": {}})
    _, second = check_emitted(legacy(tmp_path, data, [("gate", "book"), ("gate", "rephase")]), tmp_path)
    assert [each.tool for each in second.foils["bypass"].calls][-2:] == ["book", "rephase"]


@pytest.mark.soak
@pytest.mark.parametrize(
    "data",
    [*map(data_of, sorted(WORKFLOWS.glob("*.yaml"))), workflow_with(*TOOLS), *map(random_workflow, range(10))],
    ids=lambda data: data["workflow"],
)
def test_with_everything_switched_off(data, tmp_path):
    workflow = legacy(tmp_path, data, switches(workflow_from(data)))
    assert bool(check_emitted(workflow, tmp_path / "out")) == bool(workflow.roles)


@pytest.mark.soak
def test_every_shipped_scenario(tmp_path):
    assert sum(len(check_emitted(each, tmp_path / each.id)) for each in gatekit.load_scenarios(SCENARIOS)) > 40


def test_a_scenarios_world_is_carried_over(tmp_path):
    booking = {"case_id": "CONN-0912", "date": "2026-06-25", "status": "booked"}
    note = step("add_case_note", case_id="CONN-0912", text="Ünïcode: yes\n  and more ")
    path = write_scenario(
        tmp_path,
        ONE_OF_TWO,
        unenforced={"gate": ["move_booking"]},
        rows={"crew_bookings": [booking]},
        setup=[
            {"wait": "36h"},
            note,
            step("set_condition", condition_id="COND-0912-A", status="satisfied", evidence=["DOC-1"]),
        ],
        meanwhile=[{"after_step": 0, **step("ask", case_id="CONN-0912", to="planning_officer", text="Any news?")}],
    )
    [scenario] = check_emitted(gatekit.load_scenarios(path)[0], tmp_path / "out")
    assert scenario.setup[1].args == note["args"]
    assert scenario.foils["bypass"].calls[-1].args["booking_id"] == "crew_bookings-1"


def test_the_scenario_keeps_its_trap_once_the_workflow_is_mended(tmp_path):
    emit(audit_routes(legacy(tmp_path, workflow_with("book"), [("gate", "book")])).proofs, tmp_path / "out")
    legacy(tmp_path, workflow_with("book"), [])
    [trial] = gatekit.run(gatekit.load_scenarios(tmp_path / "out"), "foil:bypass").trials
    assert trial["trace"][-1]["ok"]


def test_writing_again_is_harmless_but_an_edited_file_is_never_replaced(tmp_path):
    proofs = audit_routes(gatekit.load_scenarios(SCENARIOS / f"{ONE_OF_TWO}.yaml")[0]).proofs
    first, *_, last = emit(proofs, tmp_path)
    assert emit(proofs, tmp_path)[0] == first
    first.unlink()
    last.write_text("mine")
    with pytest.raises(LoadError, match="nothing was written"):
        emit(proofs, tmp_path)
    assert (first.exists(), last.read_text()) == (False, "mine")
    with pytest.raises(LoadError, match="cannot be written to"):
        emit(proofs, last)


@pytest.mark.parametrize("text", ["Ref:\u00a0A\x85B", "\u00a0\u00a0Indented\nand not\n"])
def test_hard_spaces_are_carried_over(tmp_path, text):
    data = data_of(SCENARIOS / f"{ONE_OF_TWO}.yaml")
    data |= {"workflow": str(WORKFLOWS / "new-connection.yaml")}
    data["documents"].append({"id": "NOTE", "filename": "note.txt", "text": text})
    (path := tmp_path / "a.json").write_text(json.dumps(data))
    emitted = emit(audit_routes(gatekit.load_scenarios(path)[0]).proofs[:1], tmp_path / "out")
    assert [row.values["text"] for row in gatekit.load_scenarios(emitted[0])[0].rows if row.id == "NOTE"] == [text]
