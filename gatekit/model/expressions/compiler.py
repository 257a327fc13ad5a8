"""From an expression's text to a type-checked closure."""

from __future__ import annotations

import ast
import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from gatekit.model.expressions import derived, operators
from gatekit.model.expressions.lengths import HOURS, MAKERS, is_whole
from gatekit.model.expressions.lookups import Lookup, is_common, steady_part
from gatekit.model.expressions.operators import BOOLEAN, NUMBER, TEXT, Term, constant, fit
from gatekit.model.expressions.scope import Names, Scope
from gatekit.model.expressions.syntax import parse
from gatekit.model.expressions.turns import Trend, Turn, bisected, next_turn, reads_clock, sampled, solved, trend_of
from gatekit.model.matching import is_present
from gatekit.model.numbers import read_number
from gatekit.model.problems import Fault, quote
from gatekit.model.tables import CASES_BY_REFERENCE, LIFECYCLE_TABLES, Index, Key, Record
from gatekit.model.text import plain, reference_key
from gatekit.model.values import Fields, Type

RECORD_NAMES = ("case", "doc", "row", "args", "actor")
RESERVED_NAMES = (*RECORD_NAMES, "now", "today", "since")
_FUNCTIONS = ("present", "abs", "min", "max", *MAKERS, "working_days_between", "count", "latest", "called")
_USAGE = {"count": "table, field=value", "called": "'tool', arg=value", "working_days_between": "start, end"}
_USAGE |= dict.fromkeys(("min", "max"), "one, other")


@dataclass(frozen=True)
class UnitTest:
    """A comparison of a document's facts with `unit`, which says whether the document is about that unit."""

    run: Callable[[Scope], Any]
    fact: str | None
    """Set if it is just `doc.FACT == unit`."""


@dataclass(frozen=True)
class Expression:
    text: str
    type: Type
    run: Callable[[Scope], Any]
    """Its value, or None for unknown. Never raises."""
    reads: frozenset[tuple[str, str]]
    """Each record or table that it looks at, with the field: `("case", "capacity")`."""
    lookups: tuple[Lookup, ...]
    turns: tuple[Turn, ...]
    """Empty unless it reads the clock."""
    tree: ast.expr
    relies_on: frozenset[str] = frozenset()
    """The kinds of condition whose evidence it reads."""
    clocks: frozenset[str] = frozenset()
    unit_tests: tuple[UnitTest, ...] = ()

    def __str__(self) -> str:
        return self.text

    def fields_of(self, *records: str) -> frozenset[str]:
        return frozenset(name for record, name in self.reads if record in records)

    def next_turn(self, scope: Scope) -> datetime | None:
        """The first instant after the scope's at which the passing of time may change what this decides."""
        return next_turn(self.turns, scope)


def compile_expression(text: str, names: Names, wanted: Type | None = None) -> Expression:
    """Raises `Fault`. With `wanted`, the result is converted to that type."""
    text = " ".join(plain(text).split())
    tree = parse(text)
    compiler = _Compiler(names)
    term = compiler.term(tree)
    if wanted is not None:
        if wanted.name == "boolean":
            _truth(term)
        term = fit(term, wanted, names.vocabulary.calendar)
    if term.family == "moment" and reads_clock(tree):
        # A document's date, or its last valid day, is compared with the clock by whoever asked for it.
        compiler.note_turns(ast.Name("now"), ast.Eq(), tree)
        compiler.note_turns(ast.Name("today"), ast.Eq(), tree)
    return Expression(
        text=text,
        type=term.type,
        run=term.run,
        reads=frozenset(compiler.reads),
        lookups=tuple(compiler.lookups),
        turns=tuple(compiler.turns),
        tree=tree,
        relies_on=frozenset(compiler.relies_on),
        clocks=frozenset(compiler.clocks),
        unit_tests=tuple(compiler.unit_tests),
    )


def _truth(term: Term) -> Term:
    if term.type.name != "boolean":
        advice = f"Compare it with something, or write present({term.text})."
        raise Fault(f"type error: {term} is neither true nor false", advice)
    return term


class _Compiler:
    def __init__(self, names: Names) -> None:
        self.reads: set[tuple[str, str]] = set()
        self.lookups: list[Lookup] = []
        self.turns: list[Turn] = []
        self.relies_on: set[str] = set()
        self.clocks: set[str] = set()
        self.unit_tests: list[UnitTest] = []
        self._names = names
        self._vocabulary = names.vocabulary
        self._calendar = names.vocabulary.calendar
        self._terms: dict[ast.expr, Term] = {}

    def term(self, node: ast.expr) -> Term:
        if node not in self._terms:
            self._terms[node] = self._term(node)
        return self._terms[node]

    def _term(self, node: ast.expr) -> Term:
        text = ast.unparse(node)
        match node:
            case ast.Constant(bool() as value):
                return constant(text, BOOLEAN, value)
            case ast.Constant(str() as value):
                return constant(text, TEXT, value)
            case ast.Constant(int() | float() as value):
                return constant(text, NUMBER, read_number(value))
            case ast.Constant(None) | ast.Name("null" | "none"):
                raise Fault("a value cannot be compared with nothing", "Write present(x), or not present(x).")
            case ast.Name(name):
                return self._name(name)
            case ast.Attribute(ast.Name(record), name):
                return self._record_field(record, name, text)
            case ast.Attribute(ast.Subscript(ast.Name(table), row_id), name):
                return self._table_field(table, row_id, name, text)
            case ast.Attribute(ast.Call(ast.Name("latest"), [ast.Name(table)], keywords), name):
                return self._latest(table, keywords, name, text)
            case ast.Attribute(ast.Attribute(ast.Name("clocks"), name), part):
                return self._clock(name, part, text)
            case ast.Attribute(ast.Attribute(ast.Name("evidence"), kind), name):
                self.relies_on.add(kind)
                return derived.evidence_term(self._names, kind, name, text)
            case ast.IfExp(test, yes, no):
                return operators.choose(_truth(self.term(test)), self.term(yes), self.term(no), self._calendar, text)
            case ast.BoolOp(op, values):
                terms = [_truth(self.term(value)) for value in values]
                return operators.junction(terms, isinstance(op, ast.Or), text)
            case ast.UnaryOp(ast.Not(), operand):
                return replace(_truth(self.term(operand)).then(operator.not_), text=text)
            case ast.UnaryOp(ast.USub(), operand):
                return self._magnitude(operator.neg, operand, text)
            case ast.BinOp(left, op, right):
                return self._calculation(left, op, right, text)
            case ast.Compare(first, ops, rest):
                pairs = zip(itertools.pairwise([first, *rest]), ops, strict=True)
                found = len(self.lookups)
                links = [self._comparison(left, op, right, text) for (left, right), op in pairs]
                compared = links[0] if len(links) == 1 else operators.junction(links, False, text)
                if is_common(node):
                    self.lookups[found:] = [replace(each, common=compared.run) for each in self.lookups[found:]]
                self._note_unit_test(node, compared)
                return compared
            case ast.List(items):
                return self._ids(items, text)
            case ast.Call(ast.Name(name)):
                return self._call(name, node, text)
        advice = f"Use fields, comparisons, in, and, or, not, if, + - * / and {', '.join(_FUNCTIONS)}."
        raise Fault(f"{quote(text)} is not supported in an expression", advice)

    def _clock(self, name: str, part: str, text: str) -> Term:
        clock = derived.clock_named(self._names, name)
        if name not in self.clocks:
            self.lookups += clock.lookups  # A row that moves the clock's dates bears on whatever reads them.
        self.clocks.add(name)
        if part == "overdue":
            self.turns.append(derived.turn_of_overdue(clock))
        return derived.clock_term(clock, part, text)

    def _note_unit_test(self, node: ast.Compare, compared: Term) -> None:
        if {"unit", "doc"} <= {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}:
            match node:
                case ast.Compare(ast.Attribute(ast.Name(), fact), [ast.Eq()], [ast.Name()]) | ast.Compare(
                    ast.Name(), [ast.Eq()], [ast.Attribute(ast.Name(), fact)]
                ):
                    self.unit_tests.append(UnitTest(compared.run, fact))
                case ast.Compare(_, [ast.Eq() | ast.In()], _):
                    self.unit_tests.append(UnitTest(compared.run, None))

    def _name(self, name: str) -> Term:
        calendar = self._calendar
        instant = Type("datetime", calendar=calendar)
        if name in ("true", "false"):
            return constant(name, BOOLEAN, name == "true")
        if name == "since" and self._names.since:
            return Term(name, instant, lambda scope: instant.load(scope.since))
        if name in ("now", "today"):
            now = Term(name, instant, operator.attrgetter("now"))
            return now if name == "now" else now.then(calendar.day_of, Type("date", calendar=calendar))
        if name == "unit" and (self._names.unit or not any(name in each for each in self._names.records.values())):
            return derived.unit_term(self._names)
        if name in self._names.records:
            raise Fault(f"{name!r} needs a field", f"Write {name}.<field>.")
        for record, fields in self._names.records.items():
            if name in fields:
                raise Fault(f"unknown name {name!r}", f"Did you mean '{record}.{name}'?")
        fault = self._unknown_name(name)
        if name not in RESERVED_NAMES and not fault.suggestion.startswith("Did"):
            raise Fault(fault.cause, f"If it is text, write {name!r} in quotes.")
        raise fault

    def _unknown_name(self, name: str) -> Fault:
        known = [*self._names.records, "now", "today", *["since"] * self._names.since]
        if name in RESERVED_NAMES:
            return Fault(f"{name!r} means nothing here", f"Here you can use: {', '.join(known)}.")
        if name in ("clocks", "evidence") and name not in self._vocabulary.tables:
            usage = "clocks.NAME.due, .started, .stopped or .overdue" if name == "clocks" else "evidence.KIND.FIELD"
            return Fault(f"{name!r} needs two names after it", f"Write {usage}.")
        if name in self._vocabulary.tables:
            return Fault(f"the table {name!r} needs a row", f"Write {name}[id].field, or count({name}).")
        return Fault.unknown("name", name, known)

    def _field(self, record: str, name: str, fields: Fields) -> Type:
        if name not in fields:
            raise Fault.unknown(f"{record} field", name, fields)
        self.reads.add((record, name))
        return fields[name]

    def _record_field(self, record: str, name: str, text: str) -> Term:
        if record not in self._names.records:
            raise self._unknown_name(record)
        declared = self._field(record, name, self._names.records[record])
        if record == "actor":
            return Term(text, declared, operator.attrgetter(f"actor.{name}"))
        return _column(operator.attrgetter(record), name, declared, text)

    def _table(self, table: str) -> Fields:
        if table not in self._vocabulary.tables:
            raise Fault.unknown("table", table, self._vocabulary.tables)
        return self._vocabulary.tables[table].fields

    def _table_field(self, table: str, row_id: ast.expr, name: str, text: str) -> Term:
        declared = self._field(table, name, self._table(table))
        id_term = fit(self.term(row_id), TEXT, self._calendar)
        run_id, part = id_term.run, steady_part(row_id, id_term.then(self._table(table)["id"].key).run)
        self.lookups.append(Lookup(table, (name,), {"id": part} if part else {}))

        def row(scope: Scope) -> Record | None:
            found = run_id(scope)
            if found is None:
                return None
            if table == "cases":
                return next(iter(scope.world.find(CASES_BY_REFERENCE, (reference_key(found),))), None)
            return scope.world.get(table, found)

        return _column(row, name, declared, text)

    def _calculation(self, left: ast.expr, op: ast.operator, right: ast.expr, text: str) -> Term:
        result = operators.calculate(self.term(left), op, self.term(right), self._calendar, text)
        if result.family == "moment":
            moment, length = (left, right) if self.term(left).family == "moment" else (right, left)
            match length:
                # Days and hours are added in different ways, so a sum of both is added a part at a time.
                case ast.BinOp(first, ast.Add() | ast.Sub() as then, second) if self.term(length).type is HOURS:
                    if self.term(first).family == "duration":
                        start = ast.BinOp(moment, op, first)
                        sign = ast.Add() if type(op) is type(then) else ast.Sub()
                        if self.term(start).type.name == "datetime":
                            return self._calculation(start, sign, second, text)
        return result

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr, text: str) -> Term:
        if not isinstance(op, ast.In | ast.NotIn):
            left, right = self._as_moments(left, right) or (self._as_moments(right, left) or (right, left))[::-1]
            compared = operators.compare(self.term(left), op, self.term(right), self._calendar, text)
            self.note_turns(left, op, right)
            return compared
        if isinstance(right, ast.List | ast.Tuple | ast.Set):
            if not right.elts:
                raise Fault(f"the list in {quote(text)} is empty", "Give it an item.")
            found = operators.junction([self._comparison(left, ast.Eq(), e, text) for e in right.elts], True, text)
        else:
            found = operators.contains(self.term(left), self.term(right), self._calendar, text)
        return found if isinstance(op, ast.In) else found.then(operator.not_)

    def _as_moments(self, gap: ast.expr, length: ast.expr) -> tuple[ast.expr, ast.expr] | None:
        """`a - b` against a length in another unit, as `a` against `b` plus that length, so that both forms agree."""
        match gap:
            case ast.BinOp(a, ast.Sub(), b) if self.term(a).family == self.term(b).family == "moment":
                if self.term(length).is_length and self.term(gap).type is not self.term(length).type:
                    if self.term(length).type is HOURS:  # A date that meets hours is its first moment.
                        a = ast.BinOp(a, ast.Add(), ast.Call(ast.Name("hours"), [ast.Constant(0)], []))
                    return a, ast.BinOp(b, ast.Add(), length)
        return None

    def note_turns(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> None:
        """Records how to find when a comparison will change."""
        trends = trend_of(left), trend_of(right)
        if trends == (Trend.STILL, Trend.STILL):
            return
        # Every comparison follows from whether one side is below the other, or above it, or both.
        if not isinstance(op, ast.Gt | ast.LtE):
            self.turns.append(self._turn_of_less(left, right, trends[0] + -trends[1]))
        if not isinstance(op, ast.Lt | ast.GtE):
            self.turns.append(self._turn_of_less(right, left, trends[0] + -trends[1]))

    def _turn_of_less(self, low: ast.expr, high: ast.expr, trend: Trend) -> Turn:
        calendar = self._calendar
        for clock, bound in ((low, high), (high, low)):
            if isinstance(clock, ast.Name) and clock.id in ("now", "today") and trend_of(bound) is Trend.STILL:
                _, aligned = operators.align(self.term(clock), self.term(bound), calendar)
                return solved(aligned.run, calendar, on_passing=clock is high)
        less = operators.compare(self.term(low), ast.Lt(), self.term(high), calendar, "")
        return self._searched(less, trend, low, high)

    def _searched(self, term: Term, trend: Trend, *nodes: ast.expr) -> Turn:
        if trend is not Trend.ANY:
            return bisected(term.run)
        return sampled(term.run, self._calendar, hourly=any(reads_clock(node, ["now"]) for node in nodes))

    def _ids(self, items: list[ast.expr], text: str) -> Term:
        runs = [fit(self.term(item), TEXT, self._calendar).run for item in items]
        return Term(text, Type("ids"), lambda scope: [one for run in runs if (one := run(scope)) is not None])

    def _magnitude(self, function: Callable[[Any], Any], node: ast.expr, text: str) -> Term:
        term = self.term(node)
        if term.family != "number" and not term.is_length:
            raise Fault(f"type error: {term} is not a number", "Use a number or a length of time.")
        return replace(term.then(function), text=text)

    def _call(self, name: str, call: ast.Call, text: str) -> Term:
        if name not in _FUNCTIONS:
            raise Fault.unknown("function", name, _FUNCTIONS)
        match name, call.args, call.keywords:
            case "present", [node], []:
                run = self.term(node).run
                return Term(text, BOOLEAN, lambda scope: is_present(run(scope)))
            case "abs", [node], []:
                size = self._magnitude(abs, node, text)
                if (trend := trend_of(node)) is not Trend.STILL:
                    self.turns.append(self._searched(self.term(node).then(lambda x: x == abs(x)), trend, node))
                return size
            case _, [node], [] if name in MAKERS:
                unit, make, result = MAKERS[name]
                amount = fit(self.term(node), Type("quantity", unit=unit), self._calendar)
                if isinstance(amount.literal, float) and not is_whole(name, amount.literal):
                    raise Fault(f"{text} is not a whole number of months or working days", "Leave out the fraction.")
                return replace(amount.then(make, result), text=text)
            case "working_days_between", [start, end], []:
                first, last = (
                    fit(self.term(each), Type("date", calendar=self._calendar), self._calendar) for each in (start, end)
                )
                return operators.combine(first, last, self._calendar.working_days.between, Type("integer"), text)
            case "min" | "max", [one, other], []:
                return operators.extreme(
                    min if name == "min" else max, self.term(one), self.term(other), self._calendar, text
                )
            case "count", [ast.Name(table) | ast.Constant(str() as table)], keywords:
                return self._count(table, keywords, text)
            case "called", [ast.Name(tool) | ast.Constant(str() as tool)], keywords:
                return self._called(tool, keywords, text)
        if name == "latest":
            raise Fault(f"{quote(text)} is not a field of a table's row", "Write latest(table, field=value).field.")
        usage = _USAGE.get(name, "value")
        raise Fault(f"{quote(text)} has the wrong arguments", f"Write {name}({usage}).")

    def _keys(self, record: str, fields: Fields, keywords: list[ast.keyword], each: bool) -> dict[str, Term]:
        """For each field, in index order, a term for the list of keys to look up."""
        keys = {}
        for keyword in sorted(keywords, key=lambda keyword: keyword.arg or ""):
            name = keyword.arg or "**"
            declared, term = self._field(record, name, fields), self.term(keyword.value)
            if name in keys:
                raise Fault(f"{name!r} is given twice", "Remove one.")
            if declared.name in ("ids", "mapping", "list"):
                raise Fault(f"{name!r} holds several values, so it cannot be matched", "Match another field.")
            if not (each and term.family == "ids" and declared.name in ("id", "text")):
                term = fit(term, declared, self._calendar).then(lambda one: [one])
            keys[name] = term.then(_keys_of(declared))
        return keys

    def _matching(
        self, table: str, keywords: list[ast.keyword], *read: str
    ) -> tuple[Index, Callable[[Scope], Key | None]]:
        """The index that finds the rows, and how to work out their key. `read` names what else is read of them."""
        keys = self._keys(table, self._table(table), keywords, each=False)
        runs = [term.run for term in keys.values()]
        self.reads.add((table, "id"))
        given = {keyword.arg: keyword.value for keyword in keywords}
        parts = {name: steady_part(given[name], term.then(operator.itemgetter(0)).run) for name, term in keys.items()}
        self.lookups.append(Lookup(table, (*keys, *read), {name: part for name, part in parts.items() if part}))

        def key(scope: Scope) -> Key | None:
            parts = [run(scope) for run in runs]
            return None if None in parts else tuple([part[0] for part in parts])

        return self._vocabulary.index(table, keys), key

    def _count(self, table: str, keywords: list[ast.keyword], text: str) -> Term:
        index, key_of = self._matching(table, keywords)

        def count(scope: Scope) -> int | None:
            return None if (key := key_of(scope)) is None else scope.world.count(index, key)

        return Term(text, Type("integer"), count)

    def _latest(self, table: str, keywords: list[ast.keyword], name: str, text: str) -> Term:
        if table in LIFECYCLE_TABLES or table == "documents":
            raise Fault(f"the rows of {table} are not numbered, so none is the latest", f"Write {table}[id].{name}.")
        declared = self._field(table, name, self._table(table))
        index, key_of = self._matching(table, keywords, name)

        def order(row: Record) -> tuple[bool, int, str]:
            # A scenario's own rows can have any ids, and were there before those that calls have numbered.
            return row["id"].startswith(f"{table}-"), len(row["id"]), row["id"]

        def latest(scope: Scope) -> Record | None:
            key = key_of(scope)
            return None if key is None else max(scope.world.find(index, key), key=order, default=None)

        return _column(latest, name, declared, text)

    def _called(self, tool: str, keywords: list[ast.keyword], text: str) -> Term:
        if "actor" not in self._names.records:
            raise Fault("called() means nothing here", "Use it in a rule, or in a tool's checks.")
        if tool not in self._vocabulary.params:
            raise Fault.unknown("tool", tool, self._vocabulary.params)
        keys = self._keys(tool, self._vocabulary.params[tool], keywords, each=True)
        index = self._vocabulary.call_index(tool, keys)
        runs = [term.run for term in keys.values()]

        def called(scope: Scope) -> bool | None:
            parts = [run(scope) for run in runs]
            if None in parts or scope.actor is None:
                return None
            return all(scope.world.has_called(index, scope.actor.id, key) for key in itertools.product(*parts))

        return Term(text, BOOLEAN, called)


def _keys_of(declared: Type) -> Callable[[list[Any]], list[Any]]:
    # A value that the field could never hold is still a value: it matches nothing.
    if declared.is_date:
        stamp = declared.calendar.stamp
        return lambda values: [stamp(v) if isinstance(v, datetime) else v.isoformat() for v in values]
    return lambda values: [declared.key(value) for value in values]


def _column(record_of: Callable[[Scope], Record | None], name: str, declared: Type, text: str) -> Term:
    def stored(scope: Scope) -> Any:
        record = record_of(scope)
        return None if record is None else record.get(name)

    term = Term(text, declared, stored)
    return term.then(declared.load) if term.family == "moment" else term
