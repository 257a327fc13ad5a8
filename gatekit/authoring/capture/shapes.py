"""What looks personal in free text, by its shape or its place. In doubt, it is personal."""

from __future__ import annotations

import enum
import itertools
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gatekit.authoring.capture.ordinary import STREETS, VERDICTS
from gatekit.evidence.finder.values import is_no_signature
from gatekit.model.text import text_key

RUN = re.compile(r"[^\W\d_]+|\d+")
PERSONAL_LABELS = (
    "name|owner|applicant|customer|client|claimant|tenant|occupier|developer|contact|address|location|premises|site|"
    "postcode|town|phone|mobile|mail|account|officer|inspector|witness"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
DATE = re.compile(
    r"\b(?:\d{4}-\d\d-\d\d(?:T[\d:.]+)?|(?<!code )(?<!code: )(?<!\d[/.-])\d\d?[/.-]\d\d?[/.-]\d{2,4}(?![/.-]?\d)"
    rf"|\d\d?(?:st|nd|rd|th)?[ -]{_MONTH}\b(?:,?[ -]\d{{2,4}})?|{_MONTH}\.? (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}"
    r"|\d\d?:\d\d(?::\d\d)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day\b|(?=,? \d)))",
    re.IGNORECASE,
)
PHONE = re.compile(
    r"(?<![\w£$€+])(?<!\d[.,:/])(?:(?P<country>\+\d{1,3}[ .-](?:\(0\))?|\+)[\d(][\d ().-]{5,16}\d"
    r"|(?P<trunk>\(?0)\d{1,4}\)?[ .-]?\d{3,4}[ .-]?\d{3,4}"
    r"|(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|\d{3}-\d{4}|\d{10,11})(?!\w|[.,:/-]\d)"
)
_ONLINE = re.compile(
    r"(?<![\w.+'-])(?:[\w.+'-]+@[\w-]+(?:\.[\w-]+)+|(?P<site>(?:https?://|www\.)[\w.-]+"
    r"|(?:[\w-]+\.)+(?:com|org|net|gov|edu|info|biz|io|uk|ie|eu|us|ca|au|nz|de|fr)\b)(?:[/?#][^\s<>\"|]*)?)",
    re.IGNORECASE,
)

_CAPITALISED = r"[^\W\d_a-z][^\W\d_]*+(?:['’-][^\W\d_]+)*+"
_NAMES = rf"{_CAPITALISED}(?:(?:(?<=\b\w)\.)? {_CAPITALISED}){{0,3}}"
_NAMED = re.compile(
    rf"\b(?:Dear|Hi|Hello|Attn:?|(?:Mr|Mrs|Ms|Miss|Mx|Dr|Prof)\.?|/s/) ({_NAMES})"
    rf"|(?i:\b(?:regards|sincerely|faithfully|thanks|wishes)),?\s*\n\s*({_NAMES}) *$"
    rf"|\b({_NAMES}) \(signed\)"
    r"|(?<![\w.])((?:[A-Z]\. ?){1,4}[A-Z][^\W\d_]{2,})",
    re.MULTILINE,
)
_FIRM = re.compile(rf"\b(?:{_CAPITALISED} (?:& )?){{1,4}}(?:Ltd|Limited|LLP|LLC|Inc|[Pp]lc|PLC)\b")

_POSTCODE = r"(?i:\b[A-Z]{1,2}\d[A-Z\d]? ?\d(?!st|nd|rd|th|am|pm|k[wvgm]|mm)[A-Z]{2}\b)"
_ADDRESS_WORD = rf"(?:{_POSTCODE}|{_CAPITALISED}|\d++(?:-\d+)?[A-Za-z]?)(?!\w|:)"
_ADDRESS_RUN = re.compile(rf"(?<![\w/-]){_ADDRESS_WORD}(?:,? (?:(?:&|upon|on|the) )?{_ADDRESS_WORD})*")
_ADDRESS_MARK = re.compile(
    rf"{_POSTCODE}|\w (?:{STREETS.replace(' ', '|')}|{STREETS.upper().replace(' ', '|')})\b|\b[A-Z]{{2}},? \d{{5}}\b"
    r"|(?i:\b(?:box|flat|suite|apt|apartment) \d)"
)
_BLOCK_OPENER = re.compile(r"(?i:\baddress\b[^:]{0,20}:.*|\b(?:regards|sincerely|faithfully|wishes),?\s*)$")

_VALUE_WORD = r"[^\s|<:]++(?!:)"
_LABELLED = re.compile(
    rf"(?:(?<=[^\W\d_]|[.)#]) ?:[ \t]+|(?<=[^\W\d_]):(?=[^\W\d_a-z])|(?<=\S) \| )({_VALUE_WORD}(?: {_VALUE_WORD})*)"
)
_PERSONAL_LABEL = re.compile(rf"(?:\b(?:{PERSONAL_LABELS}|e-?mail|telephone|tel|by|from|to|cc))$", re.IGNORECASE)
_REFERENCE_LABEL = re.compile(r"(?:\b(?:no|number|num|ref|reference|id|code|serial|pin|ssn|plate|reg)\.?|#)$", re.I)
_SENTENCE_END = re.compile(r"(?<=\w{3})[.!?] ")
_LONGEST_VALUE = 3
"""In words. A longer one is prose, whose words in lower case are kept."""

_IDENTIFIER = re.compile(
    r"\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?\b"  # An IBAN
    r"|\b[A-Z]{2}(?: \d\d){3} [A-D]\b|\b[A-Z]{2}\d\d [A-Z]{3}\b"  # A National Insurance number, or a number plate
    r"|\b\d{3,4}(?: \d{3,4}){2,}\b|\b\d{3} \d\d \d{4}\b"
    r"|(?<![^\W_])(?<![£$€])(?<!\d[.,])[A-Za-z\d]++(?:[/-](?:[A-Z]++(?![a-z])|[A-Za-z]*+\d[A-Za-z\d]*+))*+(?![.,]\d)"
)
_AMOUNT = re.compile(r"\d+(?:[/-]\d+)?(?:[a-z]{1,4}[23]?|[kMm]?(?:V|VA|W|Wh|A|Pa|Hz))|\d{1,4}(?:[/-]\d{1,4})?")
_UNIT = re.compile(r" ?(?:%|(?:[kMm]?(?:V|VA|W|Wh|Pa)|[kcm]?m[23]?|kg|litres|tonnes|pounds|GBP|USD|EUR)\b)")


class Reach(enum.Enum):
    """Where else a word that was found is replaced."""

    EVERYWHERE = enum.auto()
    AS_A_NAME = enum.auto()
    """Where it has a capital, or is in a file name."""
    NOWHERE = enum.auto()


class Found(NamedTuple):
    start: int
    word: str
    reach: Reach


def personal_words(text: str, ordinary: Collection[str]) -> Iterator[Found]:
    """Runs of letters or of digits. Some may be in a date, or be the workflow's own."""

    def words(span: tuple[int, int], reach: Reach) -> Iterator[Found]:
        for run in RUN.finditer(text, *span):
            yield Found(run.start(), run[0], Reach.NOWHERE if text_key(run[0]) in ordinary else reach)

    for match in _NAMED.finditer(text):
        if not is_no_signature(match[group := match.lastindex or 0]):
            yield from (each._replace(reach=Reach.EVERYWHERE) for each in words(match.span(group), Reach.NOWHERE))
    for match in _ONLINE.finditer(text):
        yield from words(match.span(), Reach.NOWHERE)
        yield from words(match.span("site" if match["site"] else 0), Reach.EVERYWHERE)
    for match in PHONE.finditer(text):
        yield from words(match.span(), Reach.EVERYWHERE)
    for match in _FIRM.finditer(text):
        yield from words(match.span(), Reach.AS_A_NAME)
    for span in (*_addresses(text, ordinary), *_address_blocks(text)):
        yield from words(span, Reach.AS_A_NAME)
    for match in filter(_is_identifier, _IDENTIFIER.finditer(text)):
        for each in words(match.span(), Reach.EVERYWHERE):
            yield each if each.word.isdigit() else each._replace(reach=Reach.NOWHERE)
    for match in _LABELLED.finditer(text):
        label = text[max(match.start() - 30, 0) : match.start()]
        value = _SENTENCE_END.split(match[1], maxsplit=1)[0]
        is_personal = bool(_PERSONAL_LABEL.search(label))
        found = [*words((match.start(1), match.start(1) + len(value)), Reach.AS_A_NAME)]
        if not is_no_signature(value):
            yield from _in_a_value(found, is_personal, is_numbered=is_personal or bool(_REFERENCE_LABEL.search(label)))


def _in_a_value(words: list[Found], is_personal: bool, *, is_numbered: bool) -> Iterator[Found]:
    is_prose = len(words) > _LONGEST_VALUE
    for n, each in enumerate(words):
        before, after = (words[at].word if 0 <= at < len(words) else "" for at in (n - 1, n + 1))
        if each.word.isdigit():
            is_kept = not is_numbered
        elif text_key(each.word) in VERDICTS or (before.isdigit() and not is_numbered and not each.word.istitle()):
            is_kept = True  # A verdict, or a unit.
        elif each.word.islower():
            is_kept = is_prose or each.reach is Reach.NOWHERE
        else:  # An ordinary word may owe its capital to coming first.
            is_kept = each.reach is Reach.NOWHERE and n == 0 and not (after.istitle() or (is_personal and not after))
        if not is_kept:
            yield each._replace(reach=Reach.EVERYWHERE) if is_personal and each.reach is Reach.AS_A_NAME else each


def _is_identifier(match: re.Match[str]) -> bool:
    token, digits = match[0], sum(map(str.isdigit, match[0]))
    if token.isdigit():  # A whole text that is a short number is some field's amount.
        return digits >= (7 if token == match.string else 5) and not _UNIT.match(match.string, match.end())
    return (digits >= 3 or (digits >= 2 and len(token) >= 6 and token.isupper())) and not _AMOUNT.fullmatch(token)


def _addresses(text: str, ordinary: Collection[str]) -> Iterator[tuple[int, int]]:
    """Each run of capitalised words and numbers that has a street, a postcode or the like in it."""
    for match in (each for each in _ADDRESS_RUN.finditer(text) if _ADDRESS_MARK.search(each[0])):
        first, _, rest = match[0].partition(" ")
        is_a_verb = text_key(first) in ordinary and rest[:1].isdigit()
        yield match.start() + len(first) * is_a_verb, match.end()


def _address_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Lines in a row that are nothing but such runs, if one is an address or they follow a label or a farewell."""

    def is_a_run(line: re.Match[str]) -> bool:
        return bool(_ADDRESS_RUN.fullmatch(line[0].strip().rstrip(",.")))

    above = ""
    for is_block, group in itertools.groupby(re.finditer(r"^.*$", text, re.MULTILINE), is_a_run):
        lines = [*group]
        if is_block and (_BLOCK_OPENER.search(above) or any(_ADDRESS_MARK.search(each[0]) for each in lines)):
            yield lines[0].start(), lines[-1].end()
        above = lines[-1][0]
