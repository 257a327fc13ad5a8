"""The text in which a case is searched for, and the references by which a document names one."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gatekit.evidence.facts import reading_of
from gatekit.model.limits import ID_CHARACTERS
from gatekit.model.tables import Record
from gatekit.model.text import plain, reference_key, text_key
from gatekit.model.workflow import Workflow

_ACCENTS = re.compile(r"[\u0300-\u036f]")
# Unicode gives these letters no plain form.
_AS_TYPED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_INSIDE_A_WORD = re.compile(r"'|,(?<=\d,)(?=\d{3}\b)")
_LEADING_ZEROS = re.compile(r"\b0+(?=\d)")
_BETWEEN_WORDS = re.compile(r"""[\s:;,()\[\]<>"'|=]+""")
_CHARACTERS_READ_FOR_A_MATCH, _WORDS_AROUND = 20_000, 6
_WORDS_IN_A_REFERENCE = 4
_DIGITS_OF_A_BARE_NUMBER = 6


def searchable(text: str) -> str:
    """Its runs of letters and of digits, without case or accents. So it holds nothing that SQL's LIKE treats apart."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", plain(text).casefold())).translate(_AS_TYPED)
    return reference_key(_INSIDE_A_WORD.sub("", text))


def loose_key(reference: str) -> str:
    """The same however it is punctuated, and with or without its leading zeros."""
    return _LEADING_ZEROS.sub("", searchable(reference)).replace(" ", "")


def words_of(typed: str) -> list[str]:
    """As they are found at the start of a word. A number stays with the word before it, as in CONN 12."""
    words: list[str] = []
    for word in filter(None, map(searchable, typed.split())):
        if words and word[0].isdigit():
            words[-1] += f" {word}"
        else:
            words.append(f" {word}")
    return words


def _references(workflow: Workflow, case: Record) -> list[str]:
    fields = workflow.case.fields.items()
    return [case["id"], *(case[name] for name, type_ in fields if type_.name == "reference" and case.get(name))]


def references_of(workflow: Workflow, case: Record) -> set[str]:
    """The keys of its id, and of its fields of the type `reference`."""
    return {key[:ID_CHARACTERS] for each in _references(workflow, case) if (key := reference_key(each))}


def search_text(workflow: Workflow, case: Record, documents: Iterable[Record]) -> str:
    """A line for each value, so that a phrase never runs from one into the next."""
    lines: list[str] = []
    for spaced in map(searchable, _references(workflow, case)):
        lines += (spaced, _LEADING_ZEROS.sub("", spaced), searchable(spaced.replace(" ", "")))
    lines += (searchable(field.line) for field in _places(workflow, case, ()))
    lines += (searchable(text) for document in documents for text in (document["filename"], document["text"]))
    return "".join(f" {line} \n" for line in dict.fromkeys(lines))


class Match(NamedTuple):
    """Where a search found a case: in a field, or in a document's name or one of its lines."""

    field: str = ""
    document: str = ""
    line: str = ""


def match_in(workflow: Workflow, case: Record, documents: Iterable[Record], search: str) -> Match | None:
    """The first place with the phrase, or else with its longest word. None for an id, or if it is far into the text."""
    phrase, places, read = searchable(search), [], 0
    if not phrase or loose_key(phrase) in loose_key(case["id"]):
        return None
    for match in _places(workflow, case, documents):
        if phrase in (text := searchable(match.line or match.document)):
            return _around(match, phrase)
        places.append((match, text))
        if (read := read + len(match.line) + 1) > _CHARACTERS_READ_FOR_A_MATCH:
            return None
    word = max(phrase.split(), key=len)
    return next((_around(match, word) for match, text in places if word in text), None)


def _places(workflow: Workflow, case: Record, documents: Iterable[Record]) -> Iterator[Match]:
    fields = workflow.case.fields.items()
    yield from (Match(name, line=type_.show(case[name])) for name, type_ in fields if case.get(name) is not None)
    for document in documents:
        yield Match(document=document["filename"])
        yield from (Match("", document["filename"], line) for line in document["text"].splitlines() if line)


def _around(match: Match, phrase: str) -> Match:
    """With a long line cut down to the words near the phrase."""
    words = match.line.split()
    ends = list(itertools.accumulate(len(key) + 1 if (key := searchable(word)) else 0 for word in words))
    at = bisect.bisect_right(ends, searchable(match.line).find(phrase))
    start, end = max(0, at - _WORDS_AROUND), at + phrase.count(" ") + 1 + _WORDS_AROUND
    return match._replace(line=" ".join(["…"] * bool(start) + words[start:end] + ["…"] * bool(words[end:])))


def references_in(workflow: Workflow, document: Record) -> list[str]:
    """The keys of all that may be a case's reference in a document: its facts first, then its name and text."""
    reading = reading_of(workflow, document)
    found = [
        reference_key(each.facts[name])
        for each in (reading, reading.proposed)
        if each and each.kind
        for name, type_ in each.kind.fields.items()
        if type_.name in ("reference", "case") and each.facts[name]
    ]
    name = document["filename"].rpartition(".")[0] or document["filename"]
    lines = [name, name.replace("_", " "), *document["text"].splitlines()]
    found += (key for line in dict.fromkeys(lines) for key in _runs_of_words(line))
    return [key for key in dict.fromkeys(found) if key and len(key) <= ID_CHARACTERS]


def own_references(workflow: Workflow, document: Record) -> list[set[str]]:
    """What a document gives as its case's reference. Its case has one key of each set. An unclear value's is empty."""
    reading, naming = reading_of(workflow, document), _facts_naming_a_case(workflow)
    if reading.kind is None:
        sure = ((kind, names[0]) for kind, groups in naming.items() for names in groups if len(names) == 1)
        labels = {text_key(label) for kind, name in sure for label in workflow.documents[kind].labels[name]}
        lines = (line.partition(":") for line in document["text"].splitlines() if ":" in line)
        return [{reference_key(value)} for label, _, value in lines if text_key(label) in labels]
    facts, places = reading.facts, reading.found["places"]
    given = ([name for name in names if facts[name] or name in places] for names in naming[reading.kind.name])
    return [{reference_key(facts[name] or "") for name in names} for names in given if names]


@functools.lru_cache(maxsize=8)
def _facts_naming_a_case(workflow: Workflow) -> dict[str, list[list[str]]]:
    """For each kind of document, each reference that a check compares with a case's, or else any of its references."""
    of_a_case = {"id", *(name for name, type_ in workflow.case.fields.items() if type_.name == "reference")}
    compared = {
        (each.evidence.document.name, name)
        for each in workflow.conditions.values()
        if each.evidence
        for check in each.evidence.checks
        if of_a_case & check.that.fields_of("case")
        for name in check.that.fields_of("doc")
    }
    facts = {}
    for kind in workflow.documents.values():
        references = [name for name, type_ in kind.fields.items() if type_.name in ("reference", "case")]
        facts[kind.name] = [[name] for name in references if (kind.name, name) in compared] or [references]
    return facts


def is_written_in(workflow: Workflow, case: Record, text: str) -> bool:
    """Whether a text has a case's reference as the case has it, but for letter case. So `conn 3` is not CONN-3."""
    lines, references = [*map(_spaced, text.splitlines())], map(_spaced, _references(workflow, case))
    return any(each in line for each in references if each.strip() for line in lines)


def _spaced(text: str) -> str:
    words = (word.strip(".!?*#") for word in _BETWEEN_WORDS.split(text_key(text)))
    return f" {' '.join(filter(None, words))} "


def _runs_of_words(line: str) -> Iterator[str]:
    """Whole words only, so that CONN-1 is not in CONN-12 or CONN-1/2. A short number alone could be anything."""
    words = [reference_key(word) for word in _BETWEEN_WORDS.split(line)] if any(map(str.isdigit, line)) else []
    words = [word for word in words if word]
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + _WORDS_IN_A_REFERENCE) + 1):
            key = " ".join(words[start:end])
            if any(map(str.isdigit, key)) and not (key.isdigit() and len(key) < _DIGITS_OF_A_BARE_NUMBER):
                yield key
