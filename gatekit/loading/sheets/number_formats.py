"""What a cell's number format makes of its value (ECMA-376 Part 1, 18.8.31)."""

from __future__ import annotations

import operator
import re
from datetime import date, datetime, time
from decimal import Decimal

# Quoted text, an escaped character, a currency, something that is not shown, or one character.
_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|General|E[+-][0#]+|(.)', re.IGNORECASE)
_CONDITION = re.compile(r"\[(<[=>]?|>=?|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DENOMINATOR = re.compile(r"/[1-9]+")
_DIGITS = ("0", "#", "?", "general")

Section = list[re.Match[str]]


def formatted(value: object, number_format: str) -> str:
    """A number keeps all its digits, however few the format shows."""
    sections: list[Section] = [[]]
    for piece in _PIECE.finditer(number_format):
        if piece[0] == ";":
            sections.append([])
        else:
            sections[-1].append(piece)
    if isinstance(value, date | time):
        return _moment(value, {(piece[4] or "").lower() for piece in sections[0]})
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), sections[:3])
    text = ("Yes" if value else "No") if isinstance(value, bool) else str(value)
    if len(sections) < 4 and not any(piece[0] == "@" for piece in sections[-1]):
        return text
    return "".join(text if piece[0] == "@" else _words(piece) for piece in sections[-1])


def _words(piece: re.Match[str]) -> str:
    return next(filter(None, piece.groups()), "")


def _moment(value: date | time, letters: set[str]) -> str:
    if isinstance(value, date) and "y" in letters and "d" not in letters:
        # Typing a month stores its first day, which nobody wrote.
        return f"{value:%B %Y}" if "m" in letters else str(value.year)
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    return value.isoformat()


def _section_for(amount: Decimal, sections: list[Section]) -> Section:
    usual = (amount > 0 or (amount == 0 and len(sections) < 3), amount < 0)
    for section, applies in zip(sections[:-1], usual, strict=False):
        condition = next(filter(None, (_CONDITION.fullmatch(piece[0]) for piece in section)), None)
        if _COMPARE[condition[1]](amount, Decimal(condition[2])) if condition else applies:
            return section
    return sections[-1]


def _number(amount: Decimal, sections: list[Section]) -> str:
    section = _section_for(amount, sections)
    places = [at for at, piece in enumerate(section) if piece[0].lower() in _DIGITS or piece[0] == "@"]
    if not places:  # Words stand for the number, as in `"Pass";;"Fail"`.
        return "".join(map(_words, section)).strip()
    start, end = places[0], places[-1] + 1
    start -= start > 0 and section[start - 1][0] == "."
    while end < len(section) and section[end][0] in ",.":
        end += 1
    # A fraction's fixed denominator, as in `# ?/8`, says only how the number is rounded.
    fraction = _DENOMINATOR.match("".join(piece[0] for piece in section[end:]))
    rest = section[end + (fraction.end() if fraction else 0) :]
    before, picture, after = ("".join(map(_words, each)) for each in (section[:start], section[start:end], rest))
    sign = "-" * (amount < 0)
    amount = abs(amount) * 100 ** sum(piece[0] == "%" for piece in section)
    amount /= 1000 ** sum(map(len, re.findall(r",+(?=\.|$)", picture)))
    if sign:  # However the format marks it.
        before, after = re.sub(r"[-−(]", "", before), re.sub(r"[-−)]\s*$", "", after)
    return f"{sign}{before.lstrip()}{_digits(f'{amount.normalize():f}', section[start:end])}{after}".strip()


def _digits(written: str, pieces: Section) -> str:
    """A code such as `00-000` has its zeros and its dashes."""
    picture, zeros = "".join(map(_words, pieces)), sum(piece[0] == "0" for piece in pieces)
    if not written.isdecimal() or not re.fullmatch(r"[^.,?]+", picture) or re.search(r"[# ]#*/", picture):
        return written
    if re.fullmatch(r"#+(?:\s#+)*0*", picture):  # Its spaces part the thousands.
        return written.zfill(zeros)
    left, filled = list(written.zfill(zeros)), ""
    for piece in reversed(pieces):
        filled = (_words(piece) if piece[0] not in ("0", "#") else left.pop() if left else "") + filled
    return written if picture == "@" else "".join(left) + filled
