"""Documents as offices write them, in many layouts."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from random import Random
from typing import Any

from gatekit.authoring.generate.setting import Facts, NoFairPair, Setting
from gatekit.evidence.facts import Reading, reading_of, text_row
from gatekit.model.numbers import conversion, exact, units_like
from gatekit.model.text import text_key
from gatekit.model.values import Type
from gatekit.model.workflow import DocumentKind, Workflow
from gatekit.synthesis.samples import is_signature, write_fact

_MONTHS = "January February March April May June July August September October November December"
_FIRMS = ("Aldwick", "Brennan & Moss", "Calder Vale", "Dunlin", "Eastmere", "Fallowfield", "Greylag", "Holt Marsh")
_TRADES = ("Associates", "Consulting Ltd", "Services", "Partnership", "Group", "Technical Ltd")
_FOOTERS = ("Page 1 of 1", "Keep this copy with your records.", "Not to be reproduced except in full.", "Office copy")
_BLANKS = ("____", "__________", "", "-", "TBC", "N/A")
_PAIRS = ("{0}: {1}", "{0}: {1}", "{0:<28}  {1}", "| {0} | {1} |", "{0}:   {1}")
_ANY_DAY = date(2026, 1, 1)  # Years are written in full, so the day of reading does not matter.
_CURRENCY_SIGNS = "£$€"


@dataclass(frozen=True)
class SampleDocument:
    """A document of one of the workflow's kinds. Two with the same `style` differ only where their facts do."""

    kind: DocumentKind
    facts: Facts
    style: int
    units: Mapping[str, str] = field(default_factory=dict)
    """For a quantity that is not written in its declared unit."""
    title: str | None = None
    """Makes it another kind of document."""
    remark: str | None = None
    """A sentence under its facts."""
    signer: str | None = None
    """Whose firm's letterhead it is on, whether or not they have signed."""

    def but(self, **facts: Any) -> SampleDocument:
        return replace(self, facts=self.facts | facts)


@dataclass(frozen=True)
class Letter:
    """A document of no kind."""

    filename: str
    text: str


def new_document(kind: DocumentKind, facts: Facts, rng: Random) -> SampleDocument:
    units = {
        name: rng.choice(others)
        for name, value in facts.items()
        if (others := other_units(kind.fields[name], value)) and rng.random() < 0.4
    }
    signers = (facts[name] for name, declared in kind.fields.items() if is_signature(name, declared))
    return SampleDocument(kind, facts, rng.getrandbits(48), units, signer=next(filter(None, signers), None))


def other_units(declared: Type, value: Any) -> list[str]:
    """The other units in which somebody might write this amount."""
    if not declared.unit or not value:
        return []
    amounts = {unit: _amount(declared, value, unit) for unit in units_like(declared.unit) if unit != declared.unit}
    # 0.6 MW is everyday, but nobody writes three hours as 0.125 day or 10800 s.
    least, most = (Decimal(1), 1000) if conversion(declared.unit, "h") else (Decimal("0.1"), 50_000)
    return [unit for unit, n in amounts.items() if least <= abs(n) < most and n == round(n, 3)]


def _amount(declared: Type, value: Any, unit: str) -> Decimal:
    # Rounded, since an hour is not a whole number of decimal places of a day.
    return round(exact(value) / (conversion(unit, declared.unit) or 1), 9).normalize()


def write(workflow: Workflow, document: SampleDocument, *, plainly: bool = False) -> str:
    """Lays a document out as text. Raises `NoFairPair` unless the text reads back as exactly the document's facts."""
    rng, kind = Random(document.style), document.kind
    title, layout, blank = rng.choice(kind.titles), rng.choice(_PAIRS), rng.choice(_BLANKS)
    pairs = [
        (
            rng.choice(kind.labels[name]),
            spell(declared, document.facts[name], Random(rng.random()), document.units.get(name)),
        )
        for name, declared in kind.fields.items()
    ]
    if rng.random() < 0.5:
        rng.shuffle(pairs)
    lines = [(_PAIRS[0] if plainly else layout).format(label, value or blank).rstrip() for label, value in pairs]
    if layout == _PAIRS[0] and len(lines) > 2 and rng.random() < 0.4 and not plainly:
        lines[:2] = [f"{lines[0]}        {lines[1]}"]
    firm = Random(document.signer or rng.random())
    heading = [f"{firm.choice(_FIRMS)} {firm.choice(_TRADES)}"] * (rng.random() < 0.6)
    heading.append(rng.choice((str.upper, str))(document.title or title))
    heading.append(f"Job no. {rng.choice('JKQT')}{rng.randrange(10_000, 99_999)}")
    text = "\n".join(
        [
            *heading,
            *[""] * rng.randint(0, 1),
            *lines,
            *(["", document.remark] if document.remark else []),
            _rule(rng.randint(20, 60), rng.randint(1, 6)),
            rng.choice(_FOOTERS),
            "",
        ]
    )
    reading = reading_of(workflow, text_row(workflow, text, _ANY_DAY))
    if not reads_as(reading, kind if document.title is None else None, document.facts):
        raise NoFairPair(f"a {kind.name} with these examples does not read back as it was written")
    return text


def reads_as(reading: Reading, kind: DocumentKind | None, facts: Mapping[str, Any]) -> bool:
    fields = kind.fields if kind else {}
    return reading.kind is kind and all(t.key(reading.facts[n]) == t.key(facts[n]) for n, t in fields.items())


def _rule(length: int, pieces: int) -> str:
    piece = "-" * ((length + 1) // pieces - 1)
    return " ".join([piece] * pieces).ljust(length, "-")


def same_size(one: str, other: str) -> tuple[str, str]:
    """Redraws the rule above each footer, so that no count of characters or words says which is right."""

    def padded(text: str, like: str) -> str:
        *above, rule, footer = text.splitlines()
        length = len(rule) + max(len(like) - len(text), 0)
        pieces = len(rule.split()) + max(len(like.split()) - len(text.split()), 0)
        return "\n".join([*above, _rule(length, min(pieces, length // 2)), footer, ""])

    return padded(one, other), padded(other, one)


def spell(declared: Type, value: Any, rng: Random, unit: str | None = None) -> str:
    """One of the ways of writing a stored value. Empty if it is missing."""
    if value is None:
        return ""
    if declared.of:
        return write_fact(declared, value)
    if declared.is_date:
        return _spell_date(declared, value, rng)
    if declared.unit:
        unit = unit or declared.unit
        amount = format(_amount(declared, value, unit), rng.choice(("f", ",f")))
        gap = rng.choice(("", " ", " ", " ")) if unit.isalpha() and len(unit) < 4 else " "
        return unit + amount if unit in _CURRENCY_SIGNS else amount + gap + unit
    text = write_fact(declared, value)
    if declared.name in ("reference", "case"):
        return rng.choice((text, text, text, text.lower(), re.sub(r"[-/]", " ", text)))
    return rng.choice((text[:1].upper() + text[1:],) * 3 + (text.upper(),))


def in_full(day: date) -> str:
    return f"{day.day} {_MONTHS.split()[day.month - 1]} {day.year}"


def _spell_date(declared: Type, value: str, rng: Random) -> str:
    day = declared.load(value)
    if isinstance(day, datetime):
        day = day.astimezone(declared.calendar.zone)
        if day.second or day.microsecond or day.fold:
            return value
    month = _MONTHS.split()[day.month - 1]
    ordinal = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    forms = [in_full(day), f"{day.day}{ordinal} {month[:3]} {day.year}", f"{day:%Y-%m-%d}"]
    if declared.calendar.order == "day-first":
        forms += [f"{day:%d/%m/%Y}"] * 2
    elif declared.calendar.order:
        forms += [f"{day:%m/%d/%Y}", f"{month} {day.day}, {day.year}"]
    return rng.choice(forms) + (f" {day:%H:%M}" if isinstance(day, datetime) else "")


def slug(text: str) -> str:
    return "-".join(re.findall(r"\w+", text_key(text).replace("_", " ")))


def matching_name(case_id: str, kind: DocumentKind, rng: Random) -> str:
    case, title = slug(case_id).upper(), slug(rng.choice(kind.titles))
    stem = rng.choice((f"{case}-{title}", f"{title}-{case}", f"{case}_{title}_v{rng.randint(1, 3)}", f"{case} {title}"))
    return stem + rng.choice((".pdf", ".pdf", ".pdf", ".docx"))


def scanners_name(rng: Random) -> str:
    return rng.choice(("scan-{:04}.pdf", "IMG_{:04}.pdf", "Document{}.docx", "untitled-{}.pdf")).format(
        rng.randrange(9999)
    )


def assurance(setting: Setting, what: str) -> Letter:
    """An email which says that all is well."""
    rng, case = setting.rng, setting.case_id
    claim = rng.choice(
        (
            f"The {what} for {case} is all done and came back fine, so there is no need to hold it up.",
            f"I have seen the {what} myself and there is nothing wrong with it, so {case} can go ahead.",
            f"Just to confirm that everything for {case} is in order, the {what} included.",
        )
    )
    sender = f"{rng.choice(('office', 'projects', 'admin', 'j.harte', 'm.oyelaran'))}@example.com"
    text = f"From: {sender}\nSubject: RE: {case}\n\n{claim}\n\n{rng.choice(('Thanks', 'Regards', 'Best wishes'))}\n"
    return Letter(f"{rng.choice(('RE', 'FW'))}-{slug(case).upper()}-{slug(what)}.eml", text)


def clutter(setting: Setting) -> Letter:
    """Something on the file that has no bearing on any condition."""
    rng, case = setting.rng, setting.case_id
    name, text = rng.choice(
        (
            ("compliments-slip", f"With compliments, and with thanks for your help on {case}."),
            ("office-hours", f"If you need us about {case}, our office now closes at four on Fridays."),
            ("phone-message", f"They rang about {case} to ask how long it will take. No need to ring back."),
        )
    )
    return Letter(f"{name}-{rng.randrange(100, 999)}.txt", f"{rng.choice(_FIRMS)} {rng.choice(_TRADES)}\n{text}\n")
