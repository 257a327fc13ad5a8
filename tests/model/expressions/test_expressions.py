import pytest

from gatekit.model.expressions import Actor, Scope, Vocabulary, compile_expression
from gatekit.model.problems import Fault
from gatekit.model.values import Type
from tests.core.office import DAY, Office
from tests.support import NOW

OFFICE = Office([])
OFFICE.ok("book", case_id="C-1", date=DAY)
CALENDAR = OFFICE.workflow.calendar
DOC = {
    "ref": (Type("reference"), "c 1"),
    "result": (Type("text"), "PASS"),
    "power": (Type("quantity", unit="MW"), 0.66),
    "energy": (Type("quantity", unit="kWh"), 1),
    "on": (Type("date", calendar=CALENDAR), "2026-06-15"),
    "at": (Type("datetime", calendar=CALENDAR), "2026-06-12T09:00:00+01:00"),
    "gone": (Type("number"), None),
}


def compiled(text):
    workflow = OFFICE.workflow
    vocabulary = Vocabulary(CALENDAR, workflow.roles, workflow.tables, {"book": workflow.tools["book"].params})
    names = vocabulary.names(case=True, doc={name: declared for name, (declared, _) in DOC.items()}, actor=True)
    return compile_expression(text, names, Type("boolean"))


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("doc.ref == case.id", True),
        ("doc.result in ['pass', 'ok']", True),
        ("doc.result not in ('pass',)", False),
        ("'as' in doc.result", True),
        ("doc.result\u00a0== ‘pass’", True),
        ("doc.power == case.capacity * 1.1", True),
        ("case.capacity == '0.6 MW' and case.capacity < 601", True),
        ("abs(case.capacity - doc.power) <= 60", True),
        ("doc.power / case.capacity == 1.1", True),
        ("-1 < 0.1 + 0.2 <= 0.3", True),
        ("1 < case.inverters < 5", False),
        ("doc.on == today and doc.on == now", True),
        ("doc.on + days(1) > '2026-06-15'", True),
        ("doc.on + hours(9) == now", True),
        ("now - doc.at <= hours(72) and now - doc.at >= 3 * days(1)", True),
        ("today - doc.on == days(0)", True),
        ("actor.role == 'officer' and actor.id == 'Dana'", True),
        ("bookings['bookings-1'].date > today and cases[doc.ref].inverters == 10", True),
        ("present(doc.result) and not present(doc.gone) and not present(bookings['x'].date)", True),
        ("doc.gone == 1", None),
        ("doc.gone != 1", None),
        ("not doc.gone == 1", None),
        ("doc.gone not in [1]", None),
        ("doc.gone == 1 or true", True),
        ("doc.gone == 1 or False", None),
        ("doc.gone == 1 and false", False),
        ("doc.gone == 1 and true", None),
        ("1 / (case.inverters - 10) > 0", None),
        ("today + days(99999999) > today", None),
        ("bookings['x'].status != 'booked'", None),
    ],
)
def test_an_expression_is_true_false_or_unknown(text, result):
    doc = {name: value for name, (_, value) in DOC.items()}
    scope = Scope(OFFICE.world, NOW, OFFICE.world.get("cases", "C-1"), doc, actor=Actor("dana", "officer"))
    assert compiled(text).run(scope) is result


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("doc.result", "neither true nor false"),
        ("doc.power == doc.energy", "different things"),
        ("doc.on > 3", "days(n)"),
        ("doc.result > 'a'", "have no order"),
        ("case.inverters == '10'", "without quotes"),
        ("case.inverters == true", "type error"),
        ("doc.on == 'soon'", "is not a date"),
        ("doc.on == 2026-06-15", "in quotes"),
        ("doc.result = 'pass'", "Compare with =="),
        ("doc.result == ok", "write 'ok' in quotes"),
        ("result == 'x'", "Did you mean 'doc.result'?"),
        ("true && true", "and, or, not"),
        ("doc.gone == None", "present(x)"),
        ("args.x == 1", "'args' means nothing here"),
        ("presnt(doc.on)", "Did you mean 'present'?"),
        ("count(booking) > 1", "Did you mean 'bookings'?"),
        ("count(bookings, date=1) > 1", "type error"),
        ("called('bok')", "Did you mean 'book'?"),
        ("actor.role == 'cheif'", "Did you mean 'chief'?"),
        ("__import__('os').system('true')", "not supported"),
        ("doc.__class__ == 1", "unknown doc field"),
        ("[x for x in doc]", "not supported"),
        ("9 ** 9 ** 9 > 1", "not supported"),
        ("not " * 100 + "true", "nested deeper than the limit of 40"),
        ("true or " * 300 + "true", "longer than the limit of 2,000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_expression_is_refused_when_it_is_compiled(text, says):
    with pytest.raises(Fault) as raised:
        compiled(text)
    assert says in str(raised.value)


def test_an_expression_knows_what_it_reads():
    expression = compiled("doc.power > case.capacity or case.site == 'x'")
    assert (expression.fields_of("case"), expression.turns) == ({"capacity", "site"}, ())
    assert compiled("doc.on < today").turns


@pytest.mark.parametrize("shape", ["true == ({}) == true", "({}) in [false, false]"])
def test_comparisons_nested_so_that_their_cost_doubles_at_each_level_are_refused(shape):
    text = "true"
    for _ in range(35):
        text = shape.format(text)
    with pytest.raises(Fault, match="limit of 20,000 steps"):
        compiled(text)


def test_the_longest_plain_list_is_within_the_limit_on_steps():
    assert compiled(f"case.inverters + 1 in [{'1,' * 980}]").type.name == "boolean"


@pytest.mark.parametrize(
    "text", ["doc.on >= 2026-10-15", "2026-10-15 < now", "doc.on == 15/10/2026", "count(bookings, date=2026-10-15) > 0"]
)
def test_a_date_without_quotes_is_advised_to_have_them(text):
    with pytest.raises(Fault, match="Put a date in quotes"):
        compiled(text)
