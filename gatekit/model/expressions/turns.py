"""When an expression's value may next change, if nothing but the clock does.

Such an instant is a *turn*. Each comparison that reads the clock has a way to find its next one:

    solved      `now` or `today` against something that stands still: the other side says when
    bisected    any other comparison whose sides only ever draw apart, or only ever cross once
    sampled     the rest, tried at each midnight, or at each hour if they read `now`
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from typing import Any

from gatekit.model.dates import YEARS, Calendar
from gatekit.model.expressions.lengths import MAKERS
from gatekit.model.expressions.scope import Scope

Run = Callable[[Scope], Any]
# The first instant after the scope's at which something may change. It need not look beyond its second argument.
Turn = Callable[[Scope, datetime], datetime | None]

_HORIZON = datetime(YEARS.stop - 1, 1, 1, tzinfo=UTC)
_HOUR = timedelta(hours=1)
_SAMPLES_AHEAD = 48


class Trend(Enum):
    """How a value goes with the clock, between the turns of the comparisons inside it."""

    STILL = auto()
    RISING = auto()
    FALLING = auto()
    ONE_WAY = auto()
    """Rising or falling, depending on the data."""
    ANY = auto()

    def __neg__(self) -> Trend:
        return {Trend.RISING: Trend.FALLING, Trend.FALLING: Trend.RISING}.get(self, self)

    def __add__(self, other: Trend) -> Trend:
        if Trend.STILL in (self, other):
            return other if self is Trend.STILL else self
        return self if self is other and self is not Trend.ONE_WAY else Trend.ANY

    def scaled(self) -> Trend:
        return Trend.ONE_WAY if self in (Trend.RISING, Trend.FALLING) else self


def trend_of(node: ast.expr) -> Trend:
    match node:
        case ast.Name("now" | "today"):
            return Trend.RISING
        case ast.UnaryOp(ast.USub(), operand):
            return -trend_of(operand)
        case ast.BinOp(left, ast.Add(), right):
            return trend_of(left) + trend_of(right)
        case ast.BinOp(left, ast.Sub(), right):
            return trend_of(left) + -trend_of(right)
        case ast.BinOp(left, ast.Mult() | ast.Div(), right) if not reads_clock(right):
            return trend_of(left).scaled()
        case ast.BinOp(left, ast.Mult(), right) if not reads_clock(left):
            return trend_of(right).scaled()
        case ast.Call(ast.Name(name), [amount]) if name in MAKERS:
            return trend_of(amount)
        case ast.Call(ast.Name("working_days_between"), [start, end]):
            return trend_of(end) + -trend_of(start)
        case ast.IfExp(_, one, other) | ast.Call(ast.Name("min" | "max"), [one, other]):
            return trend_of(one) + trend_of(other)
        case ast.Call(ast.Name("abs"), [amount]):  # It has a turn of its own, where the amount passes zero.
            return trend_of(amount).scaled()
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("present")):
            return Trend.STILL
    return Trend.ANY if reads_clock(node) else Trend.STILL


def reads_clock(node: ast.AST, names: Iterable[str] = ("now", "today")) -> bool:
    return any(isinstance(each, ast.Name) and each.id in names for each in ast.walk(node))


def next_turn(turns: Iterable[Turn], scope: Scope) -> datetime | None:
    """`turns` has inner comparisons before those that hold them, so a trend is trusted only as far as it lasts."""
    first = _HORIZON
    for turn in turns:
        if (found := turn(scope, first)) and scope.now < found < first:
            first = found
    return None if first is _HORIZON else first


def solved(bound: Run, calendar: Calendar, *, on_passing: bool) -> Turn:
    """The clock reaches the day or time that `bound` gives, or with `on_passing`, leaves it behind."""

    def turn(scope: Scope, _: datetime) -> datetime | None:
        moment = bound(scope)
        if moment is None or moment.year not in YEARS:
            return None
        return calendar.end_of(moment) if on_passing else calendar.instant(moment)

    return turn


def bisected(value: Run) -> Turn:
    """For a value that never comes back to what it was."""

    def turn(scope: Scope, until: datetime) -> datetime | None:
        was = value(scope)
        if until <= scope.now or value(replace(scope, now=until)) == was:
            return None
        return _first_change(value, was, replace(scope), until)

    return turn


def sampled(value: Run, calendar: Calendar, *, hourly: bool) -> Turn:
    """If nothing changes for a while, that is given as a turn, and the search goes on from there."""

    def turn(scope: Scope, until: datetime) -> datetime:
        was, probe = value(scope), replace(scope)
        for _ in range(_SAMPLES_AHEAD):
            if (last := probe.now) >= until:
                break
            hour = last.replace(minute=0, second=0, microsecond=0)
            probe.now = hour + _HOUR if hourly else calendar.end_of(calendar.day_of(last))
            if value(probe) != was:
                return _first_change(value, was, replace(scope, now=last), probe.now) if hourly else probe.now
        return probe.now

    return turn


def _first_change(value: Run, was: Any, probe: Scope, changed: datetime) -> datetime:
    same = probe.now
    while changed - same > timedelta.resolution:
        probe.now = same + (changed - same) // 2
        same, changed = (probe.now, changed) if value(probe) == was else (same, probe.now)
    return changed
