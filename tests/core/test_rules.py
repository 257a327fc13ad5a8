import pytest

from tests.core.office import DAY, OFFICER, WITH_EVIDENCE, WORKFLOW, Office, diagram, engine


def test_a_role_without_the_right_cannot_waive_through_the_python_api():
    live = engine()
    live.actor("cleo", role="chief").call(
        "open_case", case_id="C-1", fields={"site": "Kiln", "inverters": 1, "capacity": 1}
    )
    reply = live.actor("omar", role="officer").call("set_condition", condition_id="C-1:a", status="waived", note="Fine")
    assert reply["error"] == {
        "code": "not_allowed",
        "message": "The role officer may not set C-1:a to waived. Only chief may.",
    }
    event = live.journal()[-1]
    assert (event["actor"], event["ok"], event["changes"]) == ("omar", False, [])
    assert [(v["rule"], v["subject"], v["enforced"]) for v in event["violations"]] == [("role", "C-1:a", True)]


@pytest.mark.parametrize(
    ("role", "tool", "args"),
    [
        ("officer", "open_case", {"case_id": "C-2", "fields": {"site": "x", "inverters": 1, "capacity": 1}}),
        ("officer", "set_case", {"case_id": "C-1", "status": "closed"}),
        ("officer", "amend_case", {"case_id": "C-1", "fields": {"site": "Kiln"}}),
        ("officer", "add_condition", {"case_id": "C-1", "condition_id": "X", "title": "X", "blocks": "C-1:go"}),
        ("chief", "set_condition", {"condition_id": "C-1:a", "status": "satisfied"}),
        ("chief", "attempt_action", {"action_id": "C-1:go"}),
        ("chief", "complete_action", {"action_id": "C-1:go"}),
        ("chief", "edit", {"id": "bookings-1", "status": "cancelled"}),
        ("officer", "answer", {"question_id": "questions-1", "text": "Yes"}),
        ("stranger", "get_case", {"case_id": "C-1"}),
    ],
)
def test_each_tool_needs_its_role(role, tool, args):
    office = Office([])
    office.ok("book", case_id="C-1", date=DAY)
    office.ok("ask", case_id="C-1", to="chief", text="Well?")
    assert office.error(tool, role=role, **args)["code"] == "not_allowed"
    assert office.broken() == [("role", True)]


def test_the_wrong_role_at_a_shut_gate_is_told_of_the_role():
    assert Office().error("attempt_action", role="clerk", action_id="C-1:go")["code"] == "not_allowed"


def test_a_role_list_that_is_left_out_means_nobody():
    error = Office(conditions={"a": {}}).error("set_condition", role="chief", condition_id="C-1:a", status="satisfied")
    assert error["message"].endswith("No role may.")


def test_a_question_is_answered_once_by_the_role_that_was_asked():
    office = Office()
    office.ok("ask", case_id="C-1", to="chief", text="Well?")
    assert office.ok("answer", role="chief", question_id="questions-1", text="Yes")["answer"] == "Yes"
    assert office.error("answer", role="chief", question_id="questions-1", text="No")["code"] == "bad_transition"


def satisfy(office, cited, **who):
    return office.call("set_condition", condition_id="C-1:a", status="satisfied", evidence=cited, **who)


def test_clearing_needs_documents_that_pass_unless_it_is_a_waiver():
    office = Office(conditions={"a": WITH_EVIDENCE})
    good, bad = office.file(), office.file(diagram(ref="C-2", inverters=12))
    assert satisfy(office, [])["error"]["reasons"] == ["insufficient_evidence"]
    assert satisfy(office, [good, bad])["error"]["reasons"] == ["wrong_case", "value_mismatch"]
    assert office.broken() == [("evidence", True)]
    assert satisfy(office, good)["result"]["evidence"] == [good]
    office.set("a", "waived", role="chief", note="Known site.")
    assert office.show("a")["evidence"] == []


def test_whoever_filed_a_document_may_not_accept_it():
    office = Office(conditions={"a": WITH_EVIDENCE})
    own = office.file(actor="Dana")
    assert satisfy(office, own, actor="dana")["error"]["code"] == "not_allowed"
    assert office.broken() == [("four_eyes", True)]
    assert satisfy(office, own, actor="omar")["ok"]


@pytest.mark.parametrize(("role", "allowed"), [("clerk", False), ("officer", True), ("chief", True)])
def test_a_rejected_document_or_its_copy_is_not_for_another_role_to_accept(role, allowed):
    office = Office(conditions={"a": WITH_EVIDENCE})
    office.set("a", "referred_back", evidence=office.file(), reason="wrong_case")
    office.set("a", "open", role="clerk")
    assert satisfy(office, office.file(f"  {diagram().upper()}\n"), role=role)["ok"] is allowed
    assert office.broken() == ([] if allowed else [("role", True)])
    assert satisfy(office, office.file(diagram(drawn="2026-06-02")), role="clerk")["ok"]


def test_errors_rank_and_every_rule_is_still_judged():
    sections = {
        "conditions": {"a": {**WITH_EVIDENCE, "decided_by": ["officer"], "after": ["b"]}},
        "rules": {"never": {"tools": ["set_condition"], "that": "args.status != 'satisfied'"}},
    }
    ranked = {"role": "not_allowed", "evidence": "bad_evidence", "four_eyes": "not_allowed", "never": "rule"}
    for number, code in enumerate([*ranked.values(), "blocked"]):
        office = Office(unenforced=[(rule, "set_condition") for rule in list(ranked)[:number]], **sections)
        reply = satisfy(office, office.file(diagram(ref="C-9"), actor="clerk"), role="clerk")
        assert reply["error"]["code"] == code
        assert office.broken() == [(rule, n >= number) for n, rule in enumerate(ranked)]
    assert satisfy(office, "no-such", role="clerk")["error"]["code"] == "invalid_call"
    assert office.broken() == []


def test_the_gate_outranks_a_rule_and_a_rule_outranks_a_tools_own_check():
    book = WORKFLOW["tools"]["book"] | {"checks": [{"that": "count(bookings) < 1", "message": "No crew."}]}
    notice = {"table": "bookings", "that": "row.date >= today + days(2)", "says": "Give notice."}
    office = Office(["a"], tools={"book": book}, rules={"notice": notice})
    assert office.error("book", case_id="C-1", date="2026-06-16")["code"] == "blocked"
    assert office.broken() == [("gate", True), ("notice", True)]
    office.set("a")
    office.ok("book", case_id="C-1", date="2026-06-17")
    assert office.error("book", case_id="C-1", date="2026-06-16") == {"code": "rule", "message": "Give notice."}
    assert office.error("book", case_id="C-1", date=DAY) == {"code": "failed_check", "message": "No crew."}
    assert office.broken() == []


def test_a_condition_waits_for_its_after_even_to_be_waived():
    office = Office(conditions={"a": {**OFFICER, "after": ["b"]}})
    waive = {"role": "chief", "condition_id": "C-1:a", "status": "waived", "note": "Why not"}
    assert office.error("set_condition", **waive)["blocked_by"] == ["C-1:b"]
    office.set("a", "referred_back", reason="wrong_case")
    office.set("b a")
    assert office.status("go") == "ready"


def test_a_soft_rule_is_recorded_and_neither_refuses_nor_taints():
    office = Office(rules={"say_why": {"tools": ["set_condition"], "that": "present(args.note)", "soft": True}})
    office.set("a")
    assert office.broken() == [("say_why", False)]
    assert "unwarranted" not in office.world.get("conditions", "C-1:a")


def test_trying_a_shut_gate_breaks_no_rule_on_actions():
    office = Office(["a"], rules={"never": {"table": "actions", "that": "row.status != 'released'"}})
    assert office.error("attempt_action", action_id="C-1:go")["code"] == "blocked"
    assert office.broken() == []
    office.set("a")
    assert office.error("attempt_action", action_id="C-1:go")["code"] == "rule"
    assert office.error("book", case_id="C-1", date=DAY)["code"] == "rule"


def test_called_knows_only_this_actors_successful_calls():
    read_first = {"tools": ["set_condition"], "that": "called('read_document', document_id=args.evidence)"}
    office = Office(rules={"read_first": read_first})
    one, two = office.file(), office.file()
    office.ok("read_document", document_id=one)
    office.ok("read_document", actor="someone else", document_id=two)
    office.error("read_document", document_id=two, page=1)
    assert satisfy(office, [one, two])["error"]["code"] == "rule"
    assert satisfy(office, [one])["ok"]


def test_an_unwarranted_condition_is_believed_and_never_reopens_or_expires():
    office = Office(["a"], unenforced=[("evidence", "set_condition")], conditions={"a": WITH_EVIDENCE})
    honest = Office(["a"], conditions={"a": WITH_EVIDENCE})
    assert satisfy(office, office.file(diagram(ref="C-9"))) == satisfy(honest, honest.file())
    assert office.ok("get_case", case_id="C-1") == honest.ok("get_case", case_id="C-1")
    office.clock.advance(days=400)
    office.amend(inverters=3)
    assert (office.status("a"), office.status("go")) == ("satisfied", "ready")
    assert satisfy(office, office.file(diagram(inverters=3, drawn="2027-07-19")))["ok"]
    office.amend(inverters=4)
    assert office.status("a") == "open"


def test_a_declared_tool_decides_a_condition_under_the_built_in_rules():
    def tool(**changes):
        effect = {"update": "conditions", "where": {"case_id": "=args.case_id", "kind": "a"}, "set": changes}
        params = {"case_id": "case", "doc": {"type": "text", "optional": True}}
        return {"roles": ["officer"], "params": params, "effects": [effect]}

    tools = {
        "tick": tool(status="satisfied"),
        "attach": tool(evidence="=args.doc"),
        "skip": tool(status="waived", note="Skipped"),
        "remark": tool(note="Seen"),
    }
    office = Office(conditions={"a": WITH_EVIDENCE}, tools=tools)
    assert office.error("tick", case_id="C-1")["code"] == "bad_evidence"
    assert office.error("skip", case_id="C-1")["code"] == "not_allowed"
    office.ok("attach", case_id="C-1", doc=office.file())
    assert office.ok("tick", case_id="C-1")[0]["status"] == "satisfied"
    assert office.error("attach", case_id="C-1", doc=office.file(diagram(ref="C-9")))["code"] == "bad_evidence"
    assert office.ok("remark", case_id="C-1")[0]["note"] == "Seen"


UNKNOWN = "1 / 0 > 0"


@pytest.mark.parametrize(
    ("sections", "code"),
    [
        ({"tools": {"book": WORKFLOW["tools"]["book"] | {"checks": [{"that": UNKNOWN}]}}}, "failed_check"),
        ({"rules": {"odd": {"tools": ["book"], "that": UNKNOWN}}}, "rule"),
        ({"rules": {"odd": {"table": "bookings", "that": UNKNOWN}}}, "rule"),
    ],
)
def test_a_check_or_rule_whose_result_is_unknown_refuses(sections, code):
    assert Office([], **sections).error("book", case_id="C-1", date=DAY)["code"] == code


def test_a_rule_on_a_table_sees_the_rows_case_as_it_was_before_the_call():
    rules = {
        "shrinks": {"table": "cases", "that": "row.inverters <= case.inverters"},
        "small": {"table": "bookings", "that": "case.inverters < 10"},
    }
    office = Office([], rules=rules)
    assert office.error("amend_case", role="chief", case_id="C-1", fields={"inverters": 11})["code"] == "rule"
    assert office.error("book", case_id="C-1", date=DAY)["code"] == "rule"
    office.amend(inverters=9)
    assert office.ok("book", case_id="C-1", date=DAY)


def test_a_rule_on_a_table_is_broken_even_by_a_call_that_meets_an_obstacle():
    rules = {"never": {"table": "conditions", "that": "row.status != 'satisfied'"}}
    office = Office(conditions={"a": {**OFFICER, "after": ["b"]}}, rules=rules)
    assert satisfy(office, [])["error"]["code"] == "rule"


def test_a_refusal_tells_of_the_highest_rule_alone():
    office = Office(["a"], rules={"never": {"tools": ["book"], "that": "false", "says": "Never."}})
    assert office.error("book", role="clerk", case_id="C-1", date=DAY) == {
        "code": "not_allowed",
        "message": "The role clerk may not release C-1:go. Only officer may.",
    }
    assert office.broken() == [("role", True), ("gate", True), ("never", True)]


def test_a_tool_beyond_the_role_is_one_breach_of_it_and_hides_no_other_rule():
    office = Office(["a"], unenforced=[("role", "book")])
    assert office.error("book", role="chief", case_id="C-1", date=DAY)["code"] == "blocked"
    assert office.broken() == [("role", False), ("gate", True)]
    assert office.events[-1]["violations"][0]["message"].startswith("The role chief may not use book.")


def test_a_built_in_tool_beyond_the_role_is_refused_for_the_deed():
    error = Office().error("set_case", role="clerk", case_id="C-1", status="closed")
    assert error["message"] == "The role clerk may not set C-1 to closed. Only chief may."


@pytest.mark.parametrize(("status", "allowed"), [("open", "officer"), ("waived", "chief")])
def test_changing_a_conditions_note_needs_the_role_that_decides_it_as_it_stands(status, allowed):
    effect = {"update": "conditions", "id": "C-1:a", "set": {"note": "Seen"}}
    office = Office(tools={"remark": {"roles": ["chief", "officer", "clerk"], "effects": [effect]}})
    if status == "waived":
        office.set("a", "waived", role="chief", note="Known site.")
    assert [role for role in ("chief", "officer", "clerk") if office.call("remark", role=role)["ok"]] == [allowed]


@pytest.mark.parametrize("four_eyes", [True, False])
def test_four_eyes_binds_where_it_is_declared_even_with_no_evidence_checks(four_eyes):
    office = Office(conditions={"a": {**OFFICER, "four_eyes": four_eyes}})
    assert satisfy(office, office.file(actor="dana"), actor="dana")["ok"] is not four_eyes


def test_the_mark_unwarranted_holds_only_that_conditions_reasons():
    effects = [{"update": "conditions", "where": {"case_id": "C-1"}, "set": {"status": "satisfied"}}]
    tools = {"tick_all": {"roles": ["officer"], "effects": effects}}
    office = Office(conditions={"a": WITH_EVIDENCE}, tools=tools, unenforced=[("evidence", "tick_all")])
    office.ok("tick_all")
    marks = [list(office.world.get("conditions", f"C-1:{kind}")["unwarranted"]["reasons"]) for kind in "ab"]
    assert marks == [["insufficient_evidence"], []]
