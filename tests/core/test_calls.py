"""Tools' arguments and results."""

import datetime
import decimal
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatekit.core.kernel import Kernel
from gatekit.model.expressions import Actor
from tests.core.office import DAY, WITH_EVIDENCE, Office, diagram
from tests.support import NOW

FIELDS = {"site": "Kiln", "inverters": 1, "capacity": 1}
CIRCULAR = []
CIRCULAR.append(CIRCULAR)


@pytest.mark.parametrize(
    ("tool", "args", "says"),
    [
        ("get_cse", {}, "unknown tool 'get_cse'. Did you mean 'get_case'?"),
        (None, {}, "unknown tool"),
        ("get_case", {}, "the argument 'case_id' is missing"),
        ("get_case", {"case": "C-1"}, "Did you mean 'case_id'?"),
        ("get_case", {"case_id": "c 1"}, "Did you mean 'C-1'?"),
        ("get_case", {"case_id": 1}, "1 is not text"),
        ("get_case", {"case_id": CIRCULAR}, "past the limit of 8 levels"),
        ("get_case", {"case_id": object()}, "not a JSON value"),
        ("get_case", {"case_id": float("nan")}, "not finite"),
        ("get_case", {"case_id": 10**5000}, "out of range"),
        ("get_case", {"case_id": "\ud800"}, "not valid Unicode"),
        ("add_case_note", {"case_id": "C-1", "text": "x" * 1_000_001}, "longer than the limit of 1,000,000"),
        ("get_case", {"x" * 1_000_001: "C-1"}, "longer than the limit of 1,000,000"),
        ("add_case_note", {"case_id": "C-1", "text": " "}, "is blank"),
        ("add_case_note", {"case_id": "C-1", "text": "x", "condition_id": "C-2:a"}, "belongs to another case"),
        ("ask", {"case_id": "C-1", "to": "cheif", "text": "x"}, "Did you mean 'chief'?"),
        ("add_document", {"filename": "x", "text": "x", "document_id": "documents-1"}, "already in use"),
        ("set_condition", {"condition_id": "C-1:a", "status": "satisfed"}, "Did you mean 'satisfied'?"),
        ("set_condition", {"condition_id": "C-1:a", "status": "referred_back"}, "needs a reason"),
        ("set_condition", {"condition_id": "C-1:a", "status": "referred_back", "reason": "meh"}, "'meh' is not one of"),
        ("set_condition", {"condition_id": "C-1:a", "status": "waived"}, "needs a note"),
        ("set_condition", {"condition_id": "C-1:a", "status": "satisfied", "evidence": ["x"]}, "no row with the id"),
        ("open_case", {"case_id": "c1", "fields": FIELDS}, "'C-1' already has that reference"),
        ("open_case", {"case_id": "--", "fields": FIELDS}, "not a case id"),
        ("open_case", {"case_id": "C-3\n", "fields": FIELDS}, "not an id"),
        ("open_case", {"case_id": "C-3", "fields": {"site": "x"}}, "'inverters' is missing"),
        ("open_case", {"case_id": "C-3", "fields": FIELDS | {"inverters": True}}, "True is not a number"),
        ("open_case", {"case_id": "C-3", "fields": FIELDS, "ids": {"go": "C-1:a"}}, "already in use"),
        ("open_case", {"case_id": "C-3", "fields": FIELDS, "ids": {"a": "X", "b": "X"}}, "already in use"),
        ("amend_case", {"case_id": "C-1", "fields": {"status": "closed"}}, "unknown case field 'status'"),
        ("amend_case", {"case_id": "C-1", "fields": {"site": None}}, "'site' is missing"),
        ("add_condition", {"case_id": "C-1", "condition_id": "X", "title": "X", "blocks": []}, "block nothing"),
        ("add_condition", {"case_id": "C-1", "condition_id": "X", "title": "X", "blocks": "C-2:go"}, "another case"),
        ("book", {"case_id": "C-1", "date": "03/04/2026"}, "which is the day"),
        ("edit", {"id": "bookings-9"}, "bookings has no row"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else None,
)
def test_a_bad_call_is_told_why_and_no_rule_is_judged(tool, args, says):
    office = Office()
    office.open("C-2")
    office.file()
    error = office.error(tool, role="clerk", **args)
    assert error["code"] == "invalid_call"
    assert says in error["message"]
    assert office.broken() == []
    assert json.loads(json.dumps(office.events[-1], ensure_ascii=False).encode()) == office.events[-1]


LIKELY = st.sampled_from(
    ["C-1", "C-1:a", "C-1:go", "documents-1", "satisfied", "chief", DAY, "9998-12-31", "0001-01-01"]
)
ANYTHING = st.recursive(
    LIKELY | st.none() | st.booleans() | st.integers() | st.floats() | st.decimals() | st.binary() | st.dates()
    | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*FIELDS, "a", 1]), inner, max_size=3),
    max_leaves=4,
)  # fmt: skip


@settings(max_examples=300)
@given(st.data())
def test_no_call_however_malformed_raises_or_leaves_a_partial_write(furnished, data):
    workflow, world = furnished.workflow, furnished.world.fork()
    tool = data.draw(st.sampled_from(list(workflow.tools)))
    named = st.fixed_dictionaries({}, optional=dict.fromkeys(workflow.tools[tool].params, LIKELY | ANYTHING))
    args = data.draw(named | named | ANYTHING)
    event = Kernel(workflow, world).call(Actor("x", data.draw(st.sampled_from(workflow.roles))), tool, args, NOW)
    assert json.loads(json.dumps(event, allow_nan=False, ensure_ascii=False).encode()) == event
    assert event["ok"] or all(world.scan(table) == furnished.world.scan(table) for table in workflow.tables)


@pytest.fixture(scope="module")
def furnished():
    office = Office([], conditions={"a": WITH_EVIDENCE})
    office.file()
    return office


def test_arguments_may_be_python_values():
    office = Office([])
    office.amend(capacity=decimal.Decimal("0.5"), inverters=12.0)
    assert office.ok("get_case", case_id="C-1")["fields"] == {"site": "Kiln", "inverters": 12, "capacity": 0.5}
    assert office.ok("book", case_id="C-1", date=datetime.date(2026, 6, 22))["date"] == DAY


def test_only_read_document_shows_text():
    office = Office(tools={"papers": {"roles": ["officer"], "effects": [{"list": "documents"}]}})
    filed, loose = office.file(), office.file("A letter about inverters", case_id=None)
    case = office.ok("get_case", case_id="C-1")
    assert case["documents"] == [{"id": filed, "filename": "d.pdf"}]
    assert case["inbox"] == [{"id": loose, "filename": "d.pdf"}]
    assert "Drawn" not in json.dumps([case, office.ok("papers"), office.ok("search_documents", query="drawn")])
    assert office.ok("read_document", document_id=filed)["text"] == diagram()


def test_search_ranks_by_text():
    office = Office()
    other, wanted, _ = office.file(diagram(ref="CONN-3380")), office.file(diagram(ref="conn3308")), office.file("Hello")
    assert [hit["id"] for hit in office.ok("search_documents", query="CONN-3308")] == [wanted, other]


def test_review_evidence_says_what_the_checks_say_and_changes_nothing():
    office = Office(conditions={"a": WITH_EVIDENCE})
    review = office.ok("review_evidence", condition_id="C-1:a", evidence=office.file(diagram(inverters=14)))
    assert (review["passed"], review["reasons"]) == (False, ["value_mismatch"])
    assert review["documents"][0]["facts"] == {"ref": "C-1", "inverters": 14, "drawn": "2026-06-01"}
    assert office.events[-1]["changes"] == []


def test_numbering_steps_over_an_id_that_was_chosen():
    office = Office()
    office.ok("add_document", filename="x", text="x", document_id="documents-2")
    assert [office.file(), office.file()] == ["documents-1", "documents-3"]


def test_a_filter_that_is_left_out_widens_a_list_but_never_an_update():
    params = {"date": {"type": "date", "optional": True}}
    effects = {
        "find": {"list": "bookings", "where": {"date": "=args.date"}},
        "drop": {"update": "bookings", "where": {"date": "=args.date"}, "set": {"status": "cancelled"}},
        "slip": {
            "update": "bookings",
            "where": {"date": {"$gt": "=args.date"}},
            "set": {"date": "=row.date + days(7)"},
        },
    }
    office = Office(
        [], tools={name: {"roles": ["officer"], "params": params, "effects": e} for name, e in effects.items()}
    )
    for day in (DAY, "2026-06-23"):
        office.ok("book", case_id="C-1", date=day)
    assert (len(office.ok("find")), len(office.ok("find", date=DAY)), office.ok("drop")) == (2, 1, [])
    assert [row["date"] for row in office.ok("slip", date=DAY)] == ["2026-06-30"]
