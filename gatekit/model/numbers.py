"""Numbers and quantities. Conversions are decimal, so that 0.6 MW is exactly 600 kW."""

from __future__ import annotations

import functools
import re
from decimal import Decimal

from gatekit.model import limits
from gatekit.model.problems import Fault, quote
from gatekit.model.text import plain, text_key

Number = int | float

# A comma only ever groups thousands, so 1,2 and 0,600 are unreadable.
_DIGITS = r"[+-]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d\d?)?"
_NUMBER = re.compile(_DIGITS, re.ASCII)
_QUANTITY = re.compile(rf"(?P<sign>[£$€]|[A-Z]{{3}})? ?(?P<amount>{_DIGITS}) ?(?P<unit>[^\d.,].*)?", re.ASCII)
_BOUND = re.compile(r"(?:(?P<under><=?|≤|less than)|>=?|≥|(?:more|greater) than) ?(?P<amount>\.?\d.*)", re.IGNORECASE)

# Only money is abbreviated like this. Anywhere else, 5m is five metres.
_CURRENCY = "[£$€]|GBP|EUR|USD|AUD|BRL|CAD|CHF|CNY|CZK|DKK|HKD|INR|JPY|MXN|NOK|NZD|PLN|SEK|SGD|ZAR"
_POWERS = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "bn": 9, "billion": 9}
_ABBREVIATED = re.compile(rf"(?P<money>(?:{_CURRENCY}) ?{_DIGITS}) ?(?P<power>(?i:{'|'.join(_POWERS)}))", re.ASCII)

_PREFIXES = {"m": "0.001", "": "1", "k": "1e3", "M": "1e6", "G": "1e9"}
# For each thing that is measured, its units and their sizes.
_MEASURES: dict[str, dict[str, str]] = {
    **{
        base: {prefix + base: size for prefix, size in _PREFIXES.items()}
        for base in ("W", "Wh", "Wp", "VA", "var", "V", "A", "Hz")
    },
    "pressure": {"Pa": "1", "kPa": "1e3", "MPa": "1e6", "mbar": "100", "bar": "1e5"},
    "length": {"mm": "0.001", "cm": "0.01", "m": "1", "km": "1e3", "metres": "1", "meters": "1"},
    "area": {"m2": "1", "ha": "1e4", "km2": "1e6"},
    "volume": {"ml": "0.001", "l": "1", "litres": "1", "liters": "1", "m3": "1e3", "Ml": "1e6"},
    "mass": {"mg": "0.001", "g": "1", "kg": "1e3", "t": "1e6", "tonnes": "1e6"},
    "time": {"ms": "0.001", "s": "1", "seconds": "1", "min": "60", "minutes": "60"}
    | {"h": "3600", "hour": "3600", "hours": "3600", "day": "86400", "days": "86400"},
    "concentration": {"ug/l": "0.001", "μg/l": "0.001", "mg/l": "1", "g/l": "1e3"},
    "GBP": {"GBP": "1", "£": "1"},
    "EUR": {"EUR": "1", "€": "1"},
    "USD": {"USD": "1", "$": "1"},
}
_UNITS = {unit: (measure, Decimal(size)) for measure, units in _MEASURES.items() for unit, size in units.items()}


def exact(number: Number) -> Decimal:
    return Decimal(repr(number))


def as_number(amount: Decimal) -> Number:
    if not amount.is_finite() or abs(amount) > limits.LARGEST_NUMBER:
        raise Fault(f"{amount:.3g} is out of range", f"The largest number is {limits.LARGEST_NUMBER:.0e}.")
    return int(amount) if amount == amount.to_integral_value() else float(amount)


def _short(text: str) -> str:
    return " ".join(plain(text).split()) if len(text) <= limits.VALUE_CHARACTERS else ""


class Bound(Fault):
    """Such as `<0.5`, which a laboratory writes for less than it can measure."""


def _refuse_a_bound(given: object) -> None:
    if isinstance(given, str) and (bound := _BOUND.fullmatch(_short(given))):
        side = "an upper" if bound["under"] else "a lower"
        advice = f"Against {side} limit, it is safe to give the bound's own number, {bound['amount']}."
        raise Bound(f"{quote(given)} is a bound, not an amount", advice)


def read_number(given: object) -> Number:
    if isinstance(given, int | float) and not isinstance(given, bool):
        return as_number(exact(given))
    if isinstance(given, str) and _NUMBER.fullmatch(text := _short(given)):
        return as_number(Decimal(text.replace(",", "")))
    _refuse_a_bound(given)
    raise Fault(f"{quote(given)} is not a number", "Write it as 1200, 1,200 or 1200.5.")


def is_abbreviated_money(text: str) -> bool:
    """Such as `£5m` or `USD 2 million`."""
    return bool(_ABBREVIATED.fullmatch(_short(text)))


def read_quantity(given: object, unit: str, *, bare: bool) -> Number:
    """The amount in `unit`. `bare` says whether a number with no unit is taken to be in it."""
    if not isinstance(given, str):
        return read_number(given)
    text, power = _short(given), 0
    if abbreviated := _ABBREVIATED.fullmatch(text):
        text, power = abbreviated["money"], _POWERS[abbreviated["power"].lower()]
    match = _QUANTITY.fullmatch(text)
    if match is None or (match["sign"] and match["unit"]):
        _refuse_a_bound(given)
        raise Fault(f"{quote(given)} is not a quantity", f"Write it as 600 {unit}.")
    written = match["sign"] or match["unit"]
    if written is None and not bare:
        raise Fault(f"{quote(given)} has no unit", f"Write it as {given.strip()} {unit}.")
    factor = conversion(written or unit, unit)
    if factor is None:
        raise Fault(f"{quote(given)} cannot be read as {unit}", f"Give it in {unit}.")
    return as_number(Decimal(match["amount"].replace(",", "")) * factor * 10**power)


def conversion(source: str, target: str) -> Decimal | None:
    """How many of `target` make one `source`, if they measure the same thing."""
    (measure, size), (target_measure, target_size) = _unit(source), _unit(target)
    return size / target_size if measure == target_measure else None


def units_like(unit: str) -> list[str]:
    return list(_MEASURES.get(_unit(unit)[0], [unit]))


@functools.lru_cache(maxsize=256)
def _unit(written: str) -> tuple[str, Decimal]:
    written = plain(written)
    if written in _UNITS:
        return _UNITS[written]
    # KW can only be kW, but mw could be a milliwatt or a megawatt.
    alike = [unit for unit in _UNITS if unit.casefold() == written.casefold()]
    if len(alike) > 1:
        alike = [unit for unit in alike if unit[0] == written[0] and written[1:].isupper()]
    return _UNITS[alike[0]] if len(alike) == 1 else (f"?{text_key(written).replace(' ', '')}", Decimal(1))
