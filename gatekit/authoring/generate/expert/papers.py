"""An ordinary pair's short documents, read back, with words for their facts and other values to set beside them."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from random import Random
from typing import Any

from gatekit.authoring.generate.documents import spell
from gatekit.authoring.generate.references import next_door, transposed
from gatekit.evidence.facts import read_text
from gatekit.evidence.finder.find import find
from gatekit.evidence.finder.values import is_about_signing
from gatekit.evidence.readers.flow import from_text
from gatekit.model.numbers import exact
from gatekit.model.problems import Fault
from gatekit.model.text import text_key
from gatekit.model.values import Type
from gatekit.model.workflow import DocumentKind, Workflow
from gatekit.synthesis.samples import write_fact

AMOUNTS, REFERENCES = ("integer", "number", "quantity"), ("reference", "case")
_NUMBER = re.compile(r"^Job no\. (\w+)$", re.MULTILINE)
_FACTORS = ("0.5", "0.8", "1.2", "1.5", "2")
_IN_FULL = {"ref": "reference", "no": "number"}


@dataclass(frozen=True)
class Paper:
    number: str
    """Its author's own, which two versions of one document share."""
    kind: DocumentKind
    facts: Mapping[str, Any]
    words: Mapping[str, str | None]
    """Each fact as a sentence would give it."""
    is_lookalike: bool
    """It only speaks of that kind, as a quotation for one does."""


def read_paper(workflow: Workflow, text: str, today: date) -> Paper | None:
    """None for an email."""
    if not (number := _NUMBER.search(text)):
        return None
    found = read_text(workflow, text, today)["reading"]
    if is_lookalike := found["kind"] is None:
        title = text_key(text[: number.start()]).rpartition(": ")[2]
        named = (each for each in workflow.documents.values() if text_key(each.titles[0]).endswith(title))
        found = find(workflow, from_text(text).pages, today.year, min(named, key=lambda each: len(each.titles[0])))
    kind, words = workflow.documents[found["kind"]], {}
    for name, declared in kind.fields.items():
        fact = found["facts"][name]
        if fact is not None and declared.unit:
            words[name] = found["places"][name][0]["quote"]  # Its unit may be the flaw.
        else:
            words[name] = None if fact is None else in_words(workflow, kind, name, fact, Random(number[1]))
    return Paper(number[1], kind, found["facts"], words, is_lookalike)


def signs(kind: DocumentKind, name: str) -> bool:
    return is_about_signing(name, kind.fields[name], kind.labels[name])


def in_words(workflow: Workflow, kind: DocumentKind, name: str, fact: Any, rng: Random) -> str:
    declared = kind.fields[name]
    if declared.is_date or declared.unit:
        return spell(declared, fact, rng)
    text = write_fact(declared, fact)
    if declared.name in REFERENCES:
        return text.upper()
    if declared.name == "text":
        text = next((each for each in _examples(workflow, declared, fact) if text_key(each) == text_key(text)), text)
    text = text.title() if signs(kind, name) and text.isupper() else text
    is_a_word = declared.name in ("text", "boolean") and not signs(kind, name) and not text.isdigit()
    return f"“{text}”" if is_a_word else text


def uncapitalised(text: str) -> str:
    """As it stands inside a sentence. An initialism keeps its capitals."""
    return text[0].lower() + text[1:] if text[1:2].islower() else text


def noun(kind: DocumentKind, name: str) -> str:
    """What a sentence calls a field, after "the"."""
    label, declared = kind.labels[name][0], kind.fields[name]
    words = [_IN_FULL.get(each, each) for each in uncapitalised(label).split()]
    if declared.is_date:
        return " ".join(words) if words[-1] in ("date", "time") or words[0] == "date" else f"“{label}” date"
    if declared.name in ("boolean", "list") or words[-1] in ("by", "on", "at", "to", "for"):
        return f"entry for “{label}”"
    return f"figure for {' '.join(words)}" if declared.name in AMOUNTS[:2] else " ".join(words)


def decoys(workflow: Workflow, versions: Sequence[Paper], name: str, cases: Sequence[str], rng: Random) -> list[str]:
    """Values that do not govern, in words. They are the same whichever version they stand beside."""
    kind = versions[0].kind
    declared = kind.fields[name]
    held = sorted((each.facts[name] for each in versions if each.facts[name] is not None), key=str)
    others = {declared.key(each): each for each in _others(workflow, declared, held, rng)}
    if declared.name not in ("text", "boolean"):
        # Only a word can truly be both this job's and another's.
        for each in (*held, *(cases if declared.name in REFERENCES else ())):
            others.pop(declared.key(each), None)
    return [in_words(workflow, kind, name, each, rng) for each in rng.sample([*others.values()], len(others))]


def _others(workflow: Workflow, declared: Type, held: list[Any], rng: Random) -> Iterator[Any]:
    if declared.name == "boolean":
        yield from (True, False)
    elif declared.name == "text":
        yield from (each for fact in held or [""] for each in _examples(workflow, declared, fact))
        yield from (each for fact in held if fact.isdigit() for each in next_door(fact) if int(each))
    elif held and declared.name in REFERENCES:
        yield from (*transposed(held[0]), *next_door(held[0]))
    elif held and declared.is_date:
        for weeks in rng.sample(range(1, 9), 3):
            with contextlib.suppress(Fault, OverflowError):
                yield declared.store(declared.load(held[0]) - timedelta(weeks=weeks))
    elif held and declared.name in AMOUNTS:
        amount = exact(held[0])
        places = Decimal(1).scaleb(min(int(amount.normalize().as_tuple().exponent), 0))
        for other in (*((amount * Decimal(each)).quantize(places) for each in _FACTORS), amount + 1, amount + 2):
            with contextlib.suppress(Fault):
                yield declared.read(format(other, "f"))


def _examples(workflow: Workflow, declared: Type, fact: str) -> Sequence[str]:
    """Its own, or else those of a field of the case that it could have been copied from."""
    fields = (each for each in workflow.case.fields.values() if each.name == "text")
    copied = (each.examples for each in fields if text_key(fact) in map(text_key, each.examples))
    return declared.one_of or declared.examples or next(copied, ())
