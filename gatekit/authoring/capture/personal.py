"""Which values in a capture are names, addresses or references, and which words the workflow cannot do without."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gatekit.authoring.capture.answers import Answer
from gatekit.authoring.capture.moment import Moment
from gatekit.authoring.capture.ordinary import COMMON_WORDS, ordinary_words
from gatekit.authoring.capture.shapes import PERSONAL_LABELS
from gatekit.authoring.generate.files import scenario_text
from gatekit.evidence.facts import as_filed, reading_of
from gatekit.evidence.finder.values import is_no_signature
from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.source import Source
from gatekit.model.problems import listed
from gatekit.model.scenario import AGENT, SETUP
from gatekit.model.tables import BUILT_IN_TABLES
from gatekit.model.text import bare, contains, reference_key, text_key, words_in
from gatekit.model.values import Fields, Type, as_list
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import Json

_PERSONAL_FIELD = re.compile(rf"{PERSONAL_LABELS}|_by$|sign(ed|at|er)")
_OUTCOME_FIELD = re.compile(r"(^|_)(result|outcome|status|stage|type|category)$")
_PROSE_KEYS = ("policy", "description", "title", "message", "says", "letters", "examples", "usually")
_MACHINE_MADE = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.+-]+)?|#\d+")
_LIMITS = (
    "Redaction goes by fields, labels and shapes, so these may remain: a name or place that only a sentence or heading "
    "gives, an address with no street or postcode, a short or oddly written reference, any date (of birth too) or "
    "amount, the workflow's own words, and a story that identifies somebody. Read the files before you share them."
)


def strings_in(data: Any, *, leaving: Sequence[str] = ()) -> Iterator[str]:
    """With `leaving`, the keys too, and nothing that is under one of those."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping):
        yield from data if leaving else ()
        yield from strings_in([value for key, value in data.items() if key not in leaving], leaving=leaving)
    elif isinstance(data, list):
        for item in data:
            yield from strings_in(item, leaving=leaving)


def _compared_with_words(workflow: Workflow) -> tuple[set[str], set[str]]:
    """The names of the fields that an expression compares with words of its own, and those words."""
    expressions = [that for _, that in workflow.settled_by] + [rule.that for rule in workflow.rules]
    expressions += [check.that for tool in workflow.tools.values() for check in tool.checks]
    names, words = set[str](), set[str]()
    for node in (node for that in expressions for node in ast.walk(that.tree) if isinstance(node, ast.Compare)):
        parts = list(ast.walk(node))
        if texts := [each.value for each in parts if isinstance(each, ast.Constant) and isinstance(each.value, str)]:
            names.update(each.attr for each in parts if isinstance(each, ast.Attribute))
            words.update(words_in(" ".join(texts)))
    return names, words


def _is_outcome(name: str, compared: set[str]) -> bool:
    return (name in compared or bool(_OUTCOME_FIELD.search(name))) and not _PERSONAL_FIELD.search(name)


def without_examples(workflow: Workflow) -> Workflow:
    """The workflow without its examples and comments, which may quote real cases. Removing some would show which."""
    compared = _compared_with_words(workflow)[0]

    def kept(data: Any, name: str = "") -> Any:
        if isinstance(data, list):
            return [*map(kept, data)]
        if not isinstance(data, dict):
            return data
        is_words = data.get("type", "text") in ("text", "reference", "signature", "case", "list")
        dropped = ("usually", "examples") if is_words and not _is_outcome(name, compared) else ("usually",)
        return {key: kept(each, key) for key, each in data.items() if key not in dropped or isinstance(each, dict)}

    text = scenario_text(kept(Source(workflow.text, workflow.path).data))
    return compile_workflow(Source(text, workflow.path.with_suffix(".yaml")))


class Personal:
    """The values to replace. A field is taken to be personal unless the workflow shows that it is not."""

    def __init__(self, moment: Moment, answers: Sequence[Answer], calls: list[Json]) -> None:
        workflow = self._workflow = moment.workflow
        self._compared, literals = _compared_with_words(workflow)
        self.always_kept = COMMON_WORDS | literals
        spec = Source(workflow.text, workflow.path).data
        own = [*strings_in(spec | {"reasons": [*workflow.reasons]}, leaving=_PROSE_KEYS), *workflow.tools]
        own += [status for each in workflow.lifecycles.values() for status in each.statuses]
        self._terms = {each for each in own if not each.isdigit()} | {AGENT, SETUP, f"another {AGENT}"}
        self.workflow_words = {word for word in words_in(" ".join(self._terms)) if not word.isdigit()}
        """Labels, titles, kinds and statuses are made of these, so one that stands alone is kept."""
        self.values: dict[str, str] = {}
        """Each with where it was found."""
        self.guesses: dict[str, str] = {}
        """Ids and references that no field holds."""
        self.needed: dict[str, set[str]] = defaultdict(set)
        """By a document's line, the dates, amounts and outcomes that are read from it."""
        self.numbered_terms = [each for each in self._terms if re.search(r"\d", each)]
        self.ordinary = ordinary_words() | set(re.findall(r"\b[a-z]{2,}\b", " ".join(self._terms)))
        self.numbers: set[str] = set()
        """Amounts that some field holds."""
        self._outcomes: set[str] = set()
        data = [[each.scene, each.request.args] for each in answers]
        self.texts = dict.fromkeys(each for each in strings_in([data, calls]) if not self.is_term(each))
        for answer in answers:
            self._add_scene(answer)
        self._add_others(moment)
        self._add_references()

    def is_term(self, text: str) -> bool:
        """Whether a whole string is the workflow's or the engine's, such as a status, a date or `documents-7`."""
        table, _, number = text.rpartition("-")
        is_row = table in self._workflow.tables and number.isdigit()
        return is_row or text in self._terms or bool(_MACHINE_MADE.fullmatch(text))

    def _add(self, value: object, where: str) -> None:
        if isinstance(value, str) and bare(value) and not self.is_term(value):
            self.values.setdefault(value, where)

    def _personal(self, fields: Fields, row: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        for name in (name for name in fields if row.get(name) is not None):
            declared: Type = fields[name].of or fields[name]
            for value in as_list(row[name]):
                if isinstance(value, int | float):
                    self.numbers.add(str(value))
                elif declared.one_of or declared.name not in ("text", "reference", "case"):
                    continue
                elif declared.name == "text" and _is_outcome(name, self._compared):
                    self._outcomes.add(name)
                # A plot's number, or "not signed", is nobody's.
                elif declared.name != "text" or not (re.fullmatch(r"\d{1,3}\w?|\w", value) or is_no_signature(value)):
                    yield value, name

    def _add_fields(self, fields: Fields, row: Mapping[str, Any]) -> None:
        for value, name in self._personal(fields, row):
            self._add(value, name)

    def _add_scene(self, answer: Answer) -> None:
        workflow, view = self._workflow, answer.start
        for case in answer.scene["cases"]:
            self._add(case["id"], "a case's id")
            self._add_fields(workflow.case.fields, case.get("fields", {}))
            added = (row["id"] for row in case["stood"].get("conditions", ()) if "blocks" in row)
            for row_id in (*case.get("ids", {}).values(), *added):
                self.guesses[row_id] = "an id"
        for row in view.scan("documents"):
            for person in (row["added_by"], *(row[key]["by"] for key in ("attested", "withdrawn") if key in row)):
                self._add(person, "an actor's name")
            self.guesses |= {} if self.is_term(row["id"]) else {row["id"]: "an id"}
            for reading in (as_filed(workflow, row), reading_of(workflow, row)):
                fields = reading.kind.fields if reading.kind else {}
                self._add_fields(fields, reading.facts)
                lines = dict(enumerate(row["text"].split("\n"), 1))
                for name, number, written in reading.mentions:  # Two that conflict make no fact.
                    fact = reading.facts.get(name)
                    self._add_fields(fields, {name: written} if fact is None else {})
                    if written and not any(self._personal(fields, {name: written if fact is None else fact})):
                        self.needed[lines.get(number, "")].add(written)
        for table in workflow.tables.keys() - BUILT_IN_TABLES:
            for row in view.scan(table):
                self._add_fields(workflow.tables[table].own_fields, row)
        if booking := answer.request.booking:
            self._add_fields(booking.tool.params, answer.request.args)

    def _add_others(self, moment: Moment) -> None:
        """The staff, and the names and references of any case in the database that a text mentions."""
        for event in moment.history:
            self._add(event["actor"], "an actor's name")
            self._add(event["args"].get("to") if event["tool"] == "assign_case" else None, "an actor's name")
        whole = f" {' '.join(map(reference_key, self.texts))} "
        words, numbers = set(whole.split()), set(self.numbers)
        for case in moment.world.scan("cases"):
            for value, where in ((case["id"], "a case's id"), *self._personal(self._workflow.case.fields, case)):
                if len(bare(value)) > 3 and words.issuperset(words_in(value)) and f" {reference_key(value)} " in whole:
                    self._add(value, where)
        self.numbers = numbers

    def _add_references(self) -> None:
        """Whatever starts as a known reference does, such as a neighbour's that only a note gives."""
        starts = {found[1] for each in self.values if (found := re.fullmatch(r"([^\W\d_]{2,})[-/ ]?\d[\w/-]*", each))}
        if starts:
            pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(sorted(starts))})[-/_]?\d+(?:[-/]\d+)*", re.IGNORECASE)
            self.guesses |= {each: "a reference" for text in self.texts for each in pattern.findall(text)}
        # The letters that every reference of the office starts with identify nobody.
        examples = set(words_in(self._workflow.text))
        names = {word for each in self.values if not re.search(r"\d", each) for word in words_in(each)}
        known = {text_key(each) for each in starts if any(word.startswith(text_key(each)) for word in examples)}
        self.always_kept |= known - names

    def is_kept_whole(self, value: str) -> bool:
        return all(word in self.always_kept or word in self.workflow_words for word in words_in(value))

    def notes(self, workflow: Workflow) -> list[str]:
        """What was not replaced. `workflow` is the copy that is written."""
        kept = (
            where
            for value, where in self.values.items()
            if self.is_kept_whole(value) or (len(bare(value)) > 3 and contains(workflow.text, value))
        )
        notes = [f"The workflow itself has the value of {each}, so that can still be read." for each in sorted({*kept})]
        if self._outcomes:
            notes.append(f"Fields that seem to hold a result were not replaced: {listed(sorted(self._outcomes))}.")
        return [*notes, _LIMITS]
