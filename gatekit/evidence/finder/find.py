"""From pages to a kind and its facts, as the JSON that is stored with a document."""

from __future__ import annotations

import functools
import heapq
import itertools
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gatekit.evidence.finder.found import ANYTHING, Found, Wanted, are_opposed
from gatekit.evidence.finder.history import lines_of_history
from gatekit.evidence.finder.labels import Label, Labels, key_of
from gatekit.evidence.finder.layout import Item, Layout, layouts_of
from gatekit.evidence.finder.locate import locate
from gatekit.evidence.finder.notation import Notation
from gatekit.evidence.finder.repeats import names_a_retest, repeated_label
from gatekit.evidence.finder.titles import find_title
from gatekit.evidence.finder.values import Blank, Field, looks_like_a_reference
from gatekit.evidence.pages import TICKED, UNTICKED, Page
from gatekit.model.numbers import Bound
from gatekit.model.problems import Fault, listed, quote
from gatekit.model.workflow import DocumentKind, Workflow

MOST_MENTIONS = 2_000
"""Limit on the labels of one field in a document. The fact counts as missing."""
_MENTIONS_KEPT = 5
_ITEMS_KEPT = 100

Json = dict[str, Any]


class _Mention(NamedTuple):
    found: Found
    value: Any
    why: str

    @property
    def where(self) -> str:
        return describe(self.found.place)


def describe(place: Json) -> str:
    return next(f"{name} {place[name]}" for name in ("page", "cell", "line") if name in place)


@functools.lru_cache(maxsize=64)
def _titles_and_labels(workflow: Workflow) -> tuple[dict[str, str], Labels]:
    kinds = workflow.documents.values()
    labels = Labels(label for kind in kinds for names in kind.labels.values() for label in names)
    return {key_of(title): kind.name for kind in kinds for title in kind.titles}, labels


@functools.lru_cache(maxsize=256)
def _fields_by_label(kind: DocumentKind) -> dict[str, str]:
    return {key_of(label): name for name, labels in kind.labels.items() for label in labels}


def find(workflow: Workflow, pages: Sequence[Page], year: int, kind: DocumentKind | None = None) -> Json:
    """`{kind, facts, places, missing}`. `year` is the present one, to which a year of two digits is nearest.

    `places` lists where each field is given, and `missing` says why one has no value.
    """
    titles, labels = _titles_and_labels(workflow)
    if (kind := kind or workflow.documents.get(find_title(pages, titles) or "")) is None:
        return {"kind": None, "facts": {}, "places": {}, "missing": {}}
    notation = Notation(pages, year)
    fields = {name: Field(name, declared, kind.labels[name], notation) for name, declared in kind.fields.items()}
    by_label = {key: fields[name] for key, name in _fields_by_label(kind).items()}
    layouts = layouts_of(pages, labels)
    mentions = _mentions(layouts, labels, by_label)
    history = lines_of_history(pages)
    reading: Json = {"kind": kind.name, "facts": {}, "places": {}, "missing": {}}
    for name, field in fields.items():
        given = _governing(field, mentions.get(name, []))
        try:
            if not given:
                raise Fault(_why_not_given(layouts, kind.labels[name]), "")
            reading["facts"][name] = _agreed(field, given, history)
        except Fault as fault:
            reading["facts"][name], reading["missing"][name] = None, fault.cause
        if given:
            reading["places"][name] = _places(given, is_list=field.is_list)
    return reading


def _places(given: list[_Mention], *, is_list: bool) -> list[Json]:
    """The first few. Of a list, also its rarest items, which are those that a check will fail on, by their index."""
    numbers = {*range(min(len(given), _MENTIONS_KEPT))}
    if is_list:
        counts = Counter(each.found.quote for each in given)
        numbers.update(heapq.nsmallest(_ITEMS_KEPT, range(len(given)), key=lambda n: counts[given[n].found.quote]))
    kept = {(given[n].found.quote, given[n].found.line, n * is_list): given[n].found for n in sorted(numbers)}
    return [
        {**found.place, "line": line, "quote": words} | ({"item": number} if is_list else {})
        for (words, line, number), found in kept.items()
    ]


def _why_not_given(layouts: list[Layout], names: Sequence[str]) -> str:
    keys = {*map(key_of, names)}
    for layout in layouts:
        for item in (each for each in layout.labelled if each.label and each.label.key in keys):
            if item.label and not item.label.aside and len(layout.row(item)) > 1:
                return f"{describe(Found.at(layout, [item]).place)}: it is not clear what belongs to {quote(item.head)}"
    return f"no label {listed(map(repr, names), 'or')} with a value"


def _mentions(layouts: list[Layout], labels: Labels, fields: dict[str, Field]) -> dict[str, list[_Mention]]:
    mentions: dict[str, list[_Mention]] = {}
    looked_at: dict[str, int] = {}

    def field_of(label: Label | None) -> Field | None:
        field = fields.get(label.key) if label else None
        return field if label and field and field.answers_to(label) else None

    for number, layout in enumerate(layouts):
        for item in layout.labelled:
            if item.label and (field := field_of(item.label)):
                given = mentions.setdefault(field.name, [])
                looked_at[field.name] = count = looked_at.get(field.name, 0) + 1
                if count <= MOST_MENTIONS and len(given) <= 10 * MOST_MENTIONS:
                    for found in locate(layout, item, field.wanted(item.label), layouts[number + 1 :]):
                        given += [_read(field, one, item.label) for one in field.items(found, item.label)]
                elif not given or given[-1].why != _TOO_OFTEN:
                    given.append(_Mention(Found.at(layout, [item]), None, _TOO_OFTEN))
    for layout in layouts if not all(mentions.get(field.name) for field in fields.values()) else ():
        printed = {name for name, given in mentions.items() if given}
        for label, found, is_sure in _without_a_printed_pair(layout, labels):
            if (
                (field := field_of(label))
                and field.name not in printed
                and (is_sure or (field.type.name in ("date", "quantity") and field.wanted(label).fits(found.text)))
            ):
                mentions.setdefault(field.name, []).extend(
                    _read(field, one, label) for one in field.items(found, label)
                )
    for layout in layouts:
        for field, contrary in itertools.islice(_contradictions(layout, labels, fields, mentions), MOST_MENTIONS):
            mentions[field.name].append(contrary)
    return mentions


def _contradictions(
    layout: Layout, labels: Labels, fields: dict[str, Field], mentions: dict[str, list[_Mention]]
) -> Iterator[tuple[Field, _Mention]]:
    """`Result (retest): Fail` contradicts `Result: Pass`. `Capacity (export)` is another thing than `Capacity`."""
    for item in itertools.islice(filter(names_a_retest, layout.items), _MENTIONS_KEPT):
        for found, field in itertools.product(locate(layout, item, ANYTHING), fields.values()):
            if (given := mentions.get(field.name)) and are_opposed(given[0].found.text, found.text):
                yield field, _against(item, found, given[0])
    repeats = ((item, repeat) for item in layout.items if (repeat := repeated_label(item, labels)))
    for item, (label, is_again) in itertools.islice(repeats, MOST_MENTIONS):
        field = fields.get(label.key)
        if field is None or field.signs or (item.label and field.answers_to(label)):
            continue
        if not (given := mentions.get(field.name)) or given[-1].why:
            continue
        label = label._replace(aside="") if item.label else label
        wanted, known = field.wanted(label), {field.type.key(each.value) for each in given}
        for found in (one for each in locate(layout, item, wanted) for one in field.items(each, label)):
            other = _read(field, found, label)
            is_same = not other.why and field.type.key(other.value) in known
            if is_same or not found.text or other.why.startswith(Blank().cause):
                continue
            if is_again or wanted.contradicts(given[0].found.text, found.text):
                yield field, _against(item, found, given[0])


def _against(label: Item, found: Found, earlier: _Mention) -> _Mention:
    why = f"{quote(label.head.strip())} gives {quote(found.quote)}, against {quote(earlier.found.quote)}"
    return _Mention(found, None, why)


_TOO_OFTEN = f"its label is given more than the limit of {MOST_MENTIONS:,} times"


def _without_a_printed_pair(layout: Layout, labels: Labels) -> Iterator[tuple[Label, Found, bool]]:
    """A form field by its own name, which is sure, and `Total $12` with only a space, which is not."""
    for name, phrase in layout.page.named:
        if label := labels.match(name):
            text = {TICKED: "Yes", UNTICKED: ""}.get(phrase.text, phrase.text)
            yield label, Found(text, phrase.line, layout.page.place(phrase.box, phrase.line, None)), True
    for item in layout.items:
        if item.rest is None and len(item.text) < 100 and item.text[:1].isupper():
            at = next((n for n, each in enumerate(item.text) if each.isdigit() or each in "£$€"), 0)
            if at and item.text[at - 1] == " " and (label := labels.match(item.text[:at].strip())):
                yield label, Found.at(layout, [item], item.text[at:]), False


def _read(field: Field, found: Found, label: Label) -> _Mention:
    try:
        return _Mention(found, field.read(found, label), "")
    except Blank as blank:
        return _Mention(found, None, blank.cause + (f" ({quote(found.quote)})" if found.quote else ""))
    except Bound as bound:
        return _Mention(found, None, f"{bound.cause}. {bound.suggestion.replace('give', 'attest', 1).rstrip('.')}")
    except Fault as fault:
        return _Mention(found, None, fault.cause)


def _governing(field: Field, given: list[_Mention]) -> list[_Mention]:
    """An amount that is given by itself, such as a total, is not contradicted by a column of the same name."""
    alone = [each for each in given if not each.found.in_column]
    is_amount = field.type.unit in ("GBP", "EUR", "USD") or field.name.startswith("total")
    return alone if alone and is_amount and not field.is_list else given


def _agreed(field: Field, given: list[_Mention], history: set[int]) -> Any:
    for mention in given:
        if mention.why:
            raise Fault(f"{mention.where}: {mention.why}", "")
    if history and (any if field.is_list else all)(each.found.line in history for each in given):
        first = next(each for each in given if each.found.line in history)
        raise Fault(f"{first.where}: {quote(first.found.quote)} is repeated from an earlier email or report", "")
    if field.is_list:
        items = [each.value for each in given]
        if (at := field.unclear_verdict(items)) is not None:
            raise Fault(f"{given[at].where}: {quote(given[at].found.quote)} is not a plain verdict", "")
        return items
    different = {field.type.key(each.value): each for each in reversed(given)} if len(given) > 1 else {}
    if len(different) > 1:
        firsts = sorted(different.values(), key=lambda each: each.found.line)[:_MENTIONS_KEPT]
        raise Fault(f"given differently: {listed(f'{quote(each.found.quote)} on {each.where}' for each in firsts)}", "")
    return given[0].value


def pairs_in(pages: Sequence[Page]) -> Iterator[tuple[str, Found]]:
    """Every label that has something by it, with no workflow to say which words are labels."""
    for layout in layouts_of(pages, Labels(())):
        page, taken = layout.page, set[tuple[int, str]]()
        usual = statistics.median([each.height for each in layout.items if each.text] or [0])
        for item in sorted(layout.items, key=lambda each: (each.line, each.box.left))[:MOST_MENTIONS]:
            is_heading = item.height > 1.3 * usual and not item.is_label
            if _may_be_a_label(item) and not is_heading and (item.line, item.text) not in taken:
                for found in locate(layout, item, _wanted_by(layout, item)):
                    if not found.doubt or item.is_label:
                        taken.add((found.line, found.text))
                        yield item.head.strip(), found
        for name, phrase in page.named:
            yield name, Found(phrase.text, phrase.line, page.place(phrase.box, phrase.line, None))


def _wanted_by(layout: Layout, item: Item) -> Wanted:
    """In a row of two, a reference is a value and heads no column."""
    row = layout.row(item)
    is_a_pair = len(row) == 2 and row[0] is item and looks_like_a_reference(row[1].text)
    return ANYTHING._replace(fits=row[1].text.__eq__) if is_a_pair else ANYTHING


def _may_be_a_label(item: Item) -> bool:
    is_short = 0 < len(item.head.split()) <= 8 and any(map(str.isalpha, item.head))
    return is_short and (item.is_label or not item.is_value)
