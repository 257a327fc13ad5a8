"""What the words that belong to a label mean, as a value of its field's type."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gatekit.evidence.finder.found import Found, Wanted, has_a_verdict
from gatekit.evidence.finder.labels import FOOTNOTE_MARKS, HINT, OUTCOMES, RULED, Label, reads_as_label
from gatekit.evidence.finder.lists import items_of
from gatekit.evidence.finder.names import is_a_name, says_nobody_signed
from gatekit.evidence.finder.notation import Notation
from gatekit.evidence.pages import HANDWRITING, PICTURE, STRUCK
from gatekit.model.numbers import conversion
from gatekit.model.problems import Fault, quote
from gatekit.model.text import plain, text_key
from gatekit.model.values import Type

_SIGNING = re.compile(r"(?<![a-z])(?:counter)?sign(?:ed|ature|atory)", re.IGNORECASE)
_WHEN = re.compile(r"(?<![a-z])(?:date|on|at)(?![a-z])", re.IGNORECASE)
_POST = re.compile(r"role|position|title|capacity", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"[\W_]*(?:n/a|tbc|dd\Wmm\Wy+|mm\Wdd\Wy+|(?:click|tap) (?:or tap )?(?:here )?to enter.*|choose an item"
    r"|(?:please )?(?:select|choose)(?: one| an option)?)?[\W_]*"
)
# What people, and templates, leave where a signature should be. Matched against its words alone.
_DENIAL = re.compile(
    r"(?:no|n|none|nil|false|void|nobody|no one|tb[acd]|outstanding|missing|absent)$"
    r"|(?:not|to be|yet to|will (?:be|sign|follow|send|not)|no signature|signature (?:not|to|missing))\b"
    r"|.*\b(?:unsigned|not (?:yet |been )*signed|pending|awaiting|awaited|to follow|refused|declined|withheld)\b"
)
_PROMPT = re.compile(
    r"x+|na|n a|null|blank|draft|unknown|(?:for and )?on behalf of .*|signature required\b.*|.*\bsign here\b.*"
    r"|(?:(?:no|insert|enter|type|your|print|full|authori[sz]ed) )*(?:signature|signatory|name)(?: here| required)?"
)
# Who is to sign, or the next blank's caption.
_ROLE = re.compile(
    r"(?:\w+ ){0,2}(?:inspector|engineer|officer|manager|director|applicant|holder|owner|contractor|installer"
    r"|supervisor|person|representative|signatory|signature|stamp|seal|number|date|name)"
)
_ALTERNATIVES = re.compile(r"\s*(?:/(?!a\b)|\bor\b|\\|_+)\s*", re.IGNORECASE)
_OPTIONS = re.compile(r"(?:[A-Z][A-Za-z -]{1,40}\*? / )+[A-Z][A-Za-z -]{1,40}\*?")
_UNKNOWN_SYMBOL = re.compile("[\ufffd\ue003-\uf8ff\x00-\x08\x0e-\x1f\ud800-\udfff]")
_ANOTHER_LABEL = re.compile(r"(?:^| )[A-Z][^\W\d_]*(?: [^\W\d_]+){0,3}:(?: |$)")
_TIME_FIRST = re.compile(r"(\d\d?:\d\d(?: ?[ap]m)?),? (?:on )?(.+)", re.IGNORECASE)
_MARK = re.compile(rf"(?<=\S)(?<!\bm)(?<!\dm) ?([{FOOTNOTE_MARKS}]+)(?=[\s.,;]|$)")
_BROKEN_OFF = re.compile(r" (?:and|or|of|the|with|but|if|subject|subject to|/)$")
_SPELT_OUT = re.compile(r"\w(?: \S){3,}")
_REFERENCE = re.compile(r"(?:[A-Z]{1,6} )?(?=\S*\d)[\w/.#-]{3,40}")
_NUMBERS = ("integer", "number", "quantity")


class Blank(Fault):
    """Nothing is written, or only something that stands in for a value."""

    def __init__(self) -> None:
        super().__init__("left blank", "")


def is_about_signing(name: str, declared: Type, labels: Sequence[str]) -> bool:
    words = " ".join([name, *labels])
    return declared.signs or (declared.name == "text" and bool(_SIGNING.search(words)))


class Field:
    """Reads one field's values, in one document."""

    def __init__(self, name: str, declared: Type, labels: Sequence[str], notation: Notation) -> None:
        self.name = name
        self.is_list = declared.name == "list"
        self.type = declared.of or declared
        self.signs = is_about_signing(name, self.type, labels)
        self._may_be_a_date = self.signs and self.type.name == "text" and bool(_WHEN.search(" ".join([name, *labels])))
        self._may_be_a_role = self.signs and bool(_POST.search(" ".join([name, *labels])))
        self._notation = notation
        named = (*self.type.one_of, *self.type.examples)
        self._options = frozenset([text_key(each) for each in named if isinstance(each, str)])

    def answers_to(self, label: Label) -> bool:
        """`Capacity (kW)` is its label, and `Capacity (export)` is not."""
        return (
            not label.aside
            or self._is_unit(label.aside)
            or (self.type.name in _NUMBERS[:2] and label.aside in ("%", "no."))
        )

    def wanted(self, label: Label) -> Wanted:
        fits = functools.partial(self._fits, label)
        return Wanted(fits, self._is_unit, self._options, self.is_list, self.signs, self.type.name in _NUMBERS)

    def unclear_verdict(self, items: Sequence[Any]) -> int | None:
        """Which item of a list of verdicts is not plainly one. `'fail' not in` would pass over `FAIL (see note)`."""
        if self.type.name != "text" or not any(map(has_a_verdict, {*items, *self._options})):
            return None
        return next((n for n, each in enumerate(items) if text_key(each) not in OUTCOMES | self._options), None)

    def items(self, found: Found, label: Label) -> list[Found]:
        """Each value that is written there. Only a list has several."""
        if not self.is_list:
            return [found]
        return items_of(found, functools.partial(self._fits, label), is_text=self.type.name == "text")

    def _is_unit(self, text: str) -> bool:
        return bool(self.type.unit and 0 < len(text) < 20 and conversion(text, self.type.unit))

    def _fits(self, label: Label, text: str) -> bool:
        if self.type.name == "text":
            return text == HANDWRITING if self.signs else text_key(text) in self._options
        if self.type.name in ("reference", "case"):
            return looks_like_a_reference(text) and not self._is_date(text)
        with contextlib.suppress(Fault):
            return self._read(text, label) is not None
        return False

    def _is_date(self, text: str) -> bool:
        if not any(map(str.isdigit, text)):
            return False
        with contextlib.suppress(Fault):
            calendar = replace(self.type.calendar, order="day-first")
            return bool(calendar.read_date(self._notation.date(text, "day-first")))
        return False

    def read(self, found: Found, label: Label) -> Any:
        """Raises `Fault`, with why there is no value."""
        if found.doubt:
            raise Fault(found.doubt, "")
        if not found.more:
            return self._read(found.text, label)
        if self.type.name == "text":
            value = self._read(found.text, label)
            if self.signs and not is_no_signature(found.more):
                return value
            raise Fault(f"it could be {quote(found.quote)}, or go on with {quote(found.more)}", "")
        if self.type.name not in ("reference", "case"):
            with contextlib.suppress(Fault):
                return self._read(f"{found.text} {found.more}", label)
        return self._read(found.text, label)

    def _read(self, text: str, label: Label) -> Any:
        written = self._off_its_line(text.replace(PICTURE, "").strip(), label)
        text = self._undeleted(written)
        if self.signs and HANDWRITING in text:
            text = text.replace(HANDWRITING, "").strip() or "signed by hand"
        if HANDWRITING in text:
            raise Fault("it is written by hand", "")
        is_blank = not any(map(str.isalnum, text)) or _PLACEHOLDER.fullmatch(text_key(text[:200]))
        if is_blank and text_key(text) not in map(text_key, self.type.one_of):
            raise Blank
        if _UNKNOWN_SYMBOL.search(text):
            raise Fault("some of its characters cannot be read", "")
        if self.type.name in _NUMBERS:
            return self._number(text, label)
        if self.type.name in ("text", "boolean") and not label.key.startswith("email"):
            if text_key(text) in self._options and text.endswith("*"):
                return self.type.read_fact(text)  # A grade, such as A*.
            self._need_no_footnote(text, is_what_is_left=STRUCK in written)
        text = plain(_MARK.sub("", text))
        if self.type.is_date:
            return self._date(text, label)
        if ":" in text and _ANOTHER_LABEL.search(text) and not label.key.startswith("email"):
            # In "Signed by: Date: 9 June" the signature was left blank.
            raise Blank if _ANOTHER_LABEL.match(text) else Fault(f"another label may stand in {quote(text)}", "")
        if self.type.name == "text" and not self.signs and _SPELT_OUT.fullmatch(text):
            raise Fault(f"{quote(text)} may be a row of boxes, each with one character", "")
        if _BROKEN_OFF.search(text) and not self.signs and not label.key.startswith("email"):
            raise Fault(f"{quote(text)} may go on somewhere else", "")
        if self.signs and (is_no_signature(text) or self._is_no_name(text)):
            raise Blank
        return self.type.read_fact(text)

    def _need_no_footnote(self, text: str, *, is_what_is_left: bool) -> None:
        """A footnote may take words back, unless it only says how to fill in the form."""
        if not (marks := _MARK.findall(text)):
            return
        bare = text_key(_MARK.sub("", text))
        is_a_verdict = self.type.name == "boolean" or self.type.one_of or bare in OUTCOMES or bare in self._options
        for mark in marks:
            if note := self._notation.footnote(mark):
                is_harmless = bool(HINT.match(note))
            else:
                is_harmless = is_what_is_left if mark == "*" else not is_a_verdict and mark.isdigit()
            if not is_harmless:
                says = f"its footnote, {quote(note)}" if note else "a footnote"
                raise Fault(f"{quote(text)} may be qualified by {says}", "")

    def _is_no_name(self, text: str) -> bool:
        """A caption, a heading, a date or a remark."""
        is_role = not self._may_be_a_role and "," not in text and _ROLE.fullmatch(text_key(text).replace("'s", ""))
        if (
            (is_role and not re.search(r" [A-Z].* [A-Z]", text))
            or re.fullmatch(r"\([^()]*\)", text)
            or (reads_as_label(text) and ":" not in text)
        ):
            return True
        if self._may_be_a_date and any(map(str.isdigit, text)):
            return False
        if not any(map(str.isalpha, text)) or self._is_date(text):
            return True
        is_other_text = not self.type.signs and (self._may_be_a_role or text_key(text) in self._options)
        return not is_other_text and not is_a_name(text)

    def _off_its_line(self, text: str, label: Label) -> str:
        """Without the ruled line that it is written on. What follows a line that is empty is something else."""
        if "__" not in text and "...." not in text and "…" not in text:
            return text
        pieces = re.split(RULED, text)
        written = [each for each in pieces if each.strip()]
        if (len(written) > 1 and self.wanted(label).are_alternatives(written[0], written[-1])) or any(
            each.strip() in ("X", "x") for each in written[1:]
        ):
            raise Fault(f"it is not clear what {quote(text)} chooses", "")
        if pieces[0].strip() or not written:
            return pieces[0].strip()
        first = written[0].strip()
        is_on_it = pieces[1][:1] != " " and not first.startswith("(") and not reads_as_label(first)
        return first if is_on_it or self._fits(label, first) else ""

    def _undeleted(self, text: str) -> str:
        """What is left of "delete as appropriate", which must be one option."""
        offers = STRUCK in text or (len(text) > 12 and bool(HINT.search(text)))
        offers |= not self.signs and bool(_OPTIONS.fullmatch(text))
        if offers:
            text = HINT.sub("", text)
        parts = [each for part in _ALTERNATIVES.split(text[:2_000]) if (each := part.strip(f"*{STRUCK} "))]
        wanted = Wanted(bool, bool, self._options)
        is_choice = any(map(wanted.are_alternatives, parts, parts[1:]))
        if len(words := text.split()) == 2 and text_key(text) not in self._options:
            is_choice |= wanted.are_alternatives(*words)
        is_choice |= offers and len(parts) > 1 and self.type.name == "text"
        if is_choice and text_key(text) not in self._options:
            raise Fault(f"no one option of {quote(text.replace(STRUCK, ''))} is chosen", "")
        if STRUCK not in text:
            return text
        return " ".join(re.sub(rf"(?:\s*(?:/|\bor\b))?\s*{STRUCK}[\s*{STRUCK}]*(?:(?:/|or\b)\s*)?", " ", text).split())

    def _number(self, text: str, label: Label) -> Any:
        text = self._notation.number(self._notation.quantity(text) if self.type.unit and not self.is_list else text)
        in_label = label.aside or "".join(re.findall(r"[(\[]([^()\[\]]+)[)\]]$", label.key))
        if (
            self.type.unit
            and re.fullmatch(r"[\d.,+eE-]+", text)
            and (label.aside or (in_label and in_label == "".join(text_key(self.type.unit).split())))
        ):
            text = f"{text} {label.aside or self.type.unit}"
        return self.type.read_fact(text)

    def _date(self, text: str, label: Label) -> Any:
        declared = self.type
        if label.order:
            declared = replace(declared, calendar=replace(declared.calendar, order=label.order))
        if time_first := _TIME_FIRST.fullmatch(text):
            text = f"{time_first[2]} {time_first[1]}"
        return declared.read_fact(self._notation.date(text, declared.calendar.order))


def looks_like_a_reference(text: str) -> bool:
    return bool(_REFERENCE.fullmatch(text))


def denies_signing(text: str) -> bool:
    """Whether it says that nobody signed. A blank or a prompt does not, and may have a pasted signature over it."""
    return bool(_DENIAL.match(_words(text))) or says_nobody_signed(text)


def is_no_signature(text: str) -> bool:
    is_bracketed = re.fullmatch(r"\[[^\]]*\]|<[^>]*>|\{.*\}|«.*»", text_key(text[:200]))
    return bool(is_bracketed or _PROMPT.fullmatch(words := _words(text)) or _DENIAL.match(words))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text_key(text[:200])))
