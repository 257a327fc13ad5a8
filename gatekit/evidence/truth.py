"""Where a text gives the facts that a scenario says it does. Nothing here decides what they are."""

from __future__ import annotations

import bisect
import contextlib
import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gatekit.evidence.finder.found import QUOTE_CHARACTERS
from gatekit.evidence.finder.labels import FOOTNOTE_MARKS
from gatekit.model.problems import Fault
from gatekit.model.tables import Record
from gatekit.model.text import reference_key, text_key
from gatekit.model.values import Type
from gatekit.model.workflow import Workflow

Json = dict[str, Any]

# The most words that one value takes, as in "Monday 9 June 2026 at 2 pm".
_WORDS = {"date": 4, "datetime": 7, "quantity": 4, "integer": 1, "number": 1}
_MARKS = re.compile(rf"(?<!m)[{FOOTNOTE_MARKS}]+|\[\d\d?\]|\|")
_AROUND = ".,;:!?()[]\"'“”‘’"


def placed(workflow: Workflow, text: str, truth: Record, read: Record) -> Json:
    """`truth`, with all else that a stored reading has. `read` is what the labels gave."""
    places: dict[str, list[Json]] = {}
    for name, declared in workflow.documents[truth["kind"]].fields.items() if truth["kind"] else ():
        fact = truth["facts"][name]
        if quoted := truth["quotes"].get(name):
            line = None if quoted["document"] else line_of_sentence(text, quoted["text"])
            source = f" ({quoted['document']})" if quoted["document"] else ""
            places[name] = [{"line": line or 0, "quote": quoted["text"][:QUOTE_CHARACTERS] + source}]
        elif fact is not None and read["kind"] == truth["kind"] and read["facts"].get(name) == fact:
            places[name] = read["places"][name]
        elif fact is not None and (line := line_of_fact(text, declared, fact)):
            places[name] = [{"line": line, "quote": declared.show(fact)}]
    missing = {name: "the document does not give it" for name, fact in truth["facts"].items() if fact is None}
    return {**truth, "places": places, "missing": missing, "fingerprint": read["fingerprint"]}


def line_of_sentence(text: str, sentence: str) -> int | None:
    """The line on which it starts, whatever its case, spacing and line breaks."""
    return _line_of(text, text_key, re.escape(text_key(sentence)))


def line_of_fact(text: str, declared: Type, fact: Any) -> int | None:
    """The first line that gives the value, in any way that its type reads. A bare yes or no shows nothing."""
    if declared.of:
        lines = [line_of_fact(text, declared.of, item) for item in fact]
        return lines[0] if lines and all(lines) else None
    if declared.name in _WORDS:
        return next(
            (line for line, phrase in _phrases(text, declared, fact) if _reads_as(declared, phrase, fact)), None
        )
    if declared.name == "boolean":
        return None
    key = text_key if declared.name == "text" else reference_key
    return _line_of(text, key, rf"(?<!\w){re.escape(key(fact))}(?!\w)")


def _line_of(text: str, key: Callable[[str], str], pattern: str) -> int | None:
    joined, ends = _joined(text, key)
    found = re.search(pattern, joined)
    return bisect.bisect_right(ends, found.start()) + 1 if found else None


@functools.lru_cache(maxsize=16)
def _joined(text: str, key: Callable[[str], str]) -> tuple[str, Sequence[int]]:
    """The text as one line, and where in that each of its own lines ends."""
    lines = [f"{keyed} " if (keyed := key(line)) else "" for line in text.splitlines()]
    return "".join(lines), [*itertools.accumulate(map(len, lines))]


def _phrases(text: str, declared: Type, fact: Any) -> Iterator[tuple[int, str]]:
    """Runs of words that might be the value: those around a word with the year, or with any digit."""
    words = [(n, word) for n, line in enumerate(text.splitlines(), 1) for word in _MARKS.sub(" ", line).split()]
    is_a_date, most = declared.name.startswith("date"), _WORDS[declared.name]
    sign = re.compile(fact[:4] if is_a_date else r"\d")
    for at in (at for at, (_, word) in enumerate(words) if sign.search(word)):
        for start in range(max(at - (3 if is_a_date else declared.name == "quantity"), 0), at + 1):
            for end in range(at + 1, min(start + most, len(words)) + 1):
                yield words[start][0], " ".join(word for _, word in words[start:end]).strip(_AROUND)


def _reads_as(declared: Type, phrase: str, fact: Any) -> bool:
    with contextlib.suppress(Fault):
        return bool(declared.read_fact(phrase) == fact)
    return False
