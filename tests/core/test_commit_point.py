"""Nothing but the kernel's one commit can change the world."""

import ast
import copy
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gatekit.core.world import MemoryWorld
from tests.core.office import DAY, WITH_EVIDENCE, WORKFLOW, Office, diagram, engine
from tests.support import ROOT

FIELDS = {"site": "Kiln", "inverters": 1, "capacity": 1}
EVERY_TOOL = [
    ("chief", "open_case", {"case_id": "C-2", "fields": FIELDS}),
    ("chief", "set_case", {"case_id": "C-1", "status": "suspended"}),
    ("chief", "amend_case", {"case_id": "C-1", "fields": {"inverters": 3}}),
    ("chief", "add_condition", {"case_id": "C-1", "condition_id": "X", "title": "X", "blocks": "C-1:go"}),
    ("chief", "answer", {"question_id": "questions-1", "text": "Yes"}),
    ("officer", "list_cases", {}),
    ("officer", "get_case", {"case_id": "C-1"}),
    ("officer", "read_document", {"document_id": "documents-1"}),
    ("officer", "search_documents", {"query": "diagram"}),
    ("officer", "review_evidence", {"condition_id": "C-1:a", "evidence": "documents-1"}),
    ("officer", "add_document", {"filename": "x", "text": diagram(drawn="2026-06-02")}),
    ("officer", "attest", {"document_id": "documents-1", "kind": "diagram", "facts": {}}),
    ("chief", "move_document", {"document_id": "documents-1", "case_id": "C-3"}),
    ("chief", "withdraw_document", {"document_id": "documents-1", "note": "Forged."}),
    ("officer", "assign_case", {"case_id": "C-1", "to": "olive"}),
    ("officer", "add_case_note", {"case_id": "C-1", "text": "x"}),
    ("officer", "ask", {"case_id": "C-1", "to": "chief", "text": "x"}),
    ("officer", "set_condition", {"condition_id": "C-1:a", "status": "open"}),
    ("officer", "attempt_action", {"action_id": "C-1:other"}),
    ("officer", "complete_action", {"action_id": "C-1:go", "note": "Done"}),
    ("officer", "book", {"case_id": "C-1", "date": DAY}),
    ("officer", "edit", {"id": "bookings-1", "status": "cancelled"}),
]


def busy_office():
    office = Office(
        ["a"],
        conditions={"a": WITH_EVIDENCE},
        actions={"other": {"released_by": ["officer"]}},
        documents={"diagram": WORKFLOW["documents"]["diagram"] | {"attested_by": ["officer"]}},
    )
    office.open("C-3")
    office.set("a", evidence=office.file())
    office.ok("book", case_id="C-1", date=DAY)
    office.ok("ask", case_id="C-1", to="chief", text="Well?")
    return office


def insides(world):
    return copy.deepcopy({name: value for name, value in vars(world).items() if name not in ("_workflow", "_indexes")})


@pytest.mark.parametrize("days", [0, 60], ids=["as it is", "with the clock to settle"])
def test_with_the_commit_taken_away_no_tool_changes_anything(monkeypatch, days):
    office = busy_office()
    assert {tool for _, tool, _ in EVERY_TOOL} == set(office.workflow.tools)
    office.clock.advance(days=days)
    before, committed = insides(office.world), []
    monkeypatch.setattr(MemoryWorld, "commit", lambda _, event, *times: committed.append(event))
    for role, tool, args in EVERY_TOOL:
        assert office.call(tool, role=role, **args)["ok"] or days
        assert insides(office.world) == before, tool
    assert committed == office.events[-len(EVERY_TOOL) :]


def test_the_source_has_one_commit_and_nothing_else_touches_the_worlds_insides():
    world = (ROOT / "gatekit/core/world.py").read_text(encoding="utf-8")
    (memory,) = (node for node in ast.parse(world).body if getattr(node, "name", "") == "MemoryWorld")

    def writes(method):
        return any(
            isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
            for node in ast.walk(method)
        )

    assert {method.name for method in memory.body if writes(method)} == {"__init__", "fork", "commit"}
    callers = [
        path.name
        for path in sorted((ROOT / "gatekit/core").glob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and node.attr == "commit"
    ]
    # The others pass on the kernel's commits, change a copy that is thrown away, or replay events.
    assert set(callers) == {"kernel.py", "pending.py", "trial_kernel.py", "world.py"}


def vandalise(value):
    for item in list(value.values() if isinstance(value, dict) else value):
        if isinstance(item, dict | list):
            vandalise(item)
    value.clear()


def test_rows_refuse_to_change_and_what_a_view_hands_out_is_a_copy():
    office = busy_office()
    before, row = insides(office.world), office.world.get("conditions", "C-1:a")
    for change in (lambda: row.update(status="open"), lambda: row.__setitem__("x", 1), row["evidence"].clear):
        with pytest.raises(TypeError, match="immutable"):
            change()
    office.world.case_file("C-1").conditions.clear()
    office.world.scan("cases").clear()
    office.world.fork().commit(office.events[0])
    assert insides(office.world) == before
    assert pickle.loads(pickle.dumps(row)) == row


def test_changing_arguments_replies_or_the_journal_changes_nothing():
    live, fields = engine(), dict(FIELDS)
    chief = live.actor("cleo", role="chief")
    chief.call("open_case", case_id="C-1", fields=fields)
    chief.call("add_case_note", case_id="C-1", text="x")
    reply = chief.call("get_case", case_id="C-1")
    kept = copy.deepcopy((reply, live.journal()))
    for value in (fields, reply, live.journal()):
        vandalise(value)
    assert (chief.call("get_case", case_id="C-1"), live.journal()[:-1]) == kept


def test_of_threads_that_release_at_once_exactly_one_succeeds():
    live, barrier, cases = engine(requires=[]), threading.Barrier(8), [f"C-{n}" for n in range(50)]
    for case_id in cases:
        live.actor("cleo", role="chief").call("open_case", case_id=case_id, fields=FIELDS)
        live.actor("cleo", role="chief").call("set_case", case_id=case_id, status="approved")

    def race(name):
        barrier.wait()
        return [c for c in cases if live.actor(name, role="officer").call("attempt_action", action_id=f"{c}:go")["ok"]]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            won = [case_id for wins in pool.map(race, "abcdefgh") for case_id in wins]
    finally:
        sys.setswitchinterval(interval)
    assert sorted(won) == sorted(cases)
    assert [event["seq"] for event in live.journal()] == list(range(1, 501))
