"""Scenarios as JSON that needs no other file, for a run folder to keep and a cluster to be sent."""

from __future__ import annotations

import functools
import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, PlainSerializer

from gatekit.evidence.facts import read_text
from gatekit.evidence.files import scenario_documents
from gatekit.loading.compile.knowledge import read_pages
from gatekit.loading.compile.scenario import compile_scenario
from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.source import Source
from gatekit.model.knowledge import Page
from gatekit.model.problems import LoadError
from gatekit.model.scenario import Scenario
from gatekit.model.workflow import Workflow

# The keys of a scenario that play no part in a trial until it is graded.
_ONLY_GRADED = frozenset({"description", "tags", "twin", "expect", "reference", "foils", "rubric"})


class PackedWorkflow(BaseModel):
    path: str
    text: str
    holidays: list[Annotated[date, Field(strict=False), PlainSerializer(str)]] | None = None
    """As they were resolved, so that a newer package changes no verdict."""


class PackedScenario(BaseModel):
    path: str
    text: str
    workflow: str
    """A key of `Inputs.workflows`."""
    files: list[list[tuple[str, str]]]
    """For each `file` that the scenario names, in order, the name and text of the documents in it."""
    readings: list[dict[str, Any]] | None = None
    """What was read in each of its documents. The first release stored none, and judged them from their text."""
    knowledge: list[str] = []
    """For each file of pages that it names, in order, a key of `Inputs.knowledge`."""
    persona: str | None = None
    """The text of its persona file."""

    def fingerprint(self, *, as_played: bool = False) -> str:
        """A hash of the inputs, which is the same wherever the files lie, and whatever their comments.

        `as_played` leaves out what only grades.
        """
        left_out = {"workflow", *(_ONLY_GRADED if as_played else ())}
        data = {key: value for key, value in Source(self.text, Path(self.path)).data.items() if key not in left_out}
        inputs = [data, self.workflow, self.files, *self.knowledge]
        if self.persona is not None:
            persona = Source(self.persona, Path(data.pop("persona_file"))).data
            inputs.append({key: value for key, value in persona.items() if key not in left_out})
        return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


class Inputs(BaseModel):
    workflows: dict[str, PackedWorkflow]
    scenarios: dict[str, PackedScenario]
    knowledge: dict[str, list[tuple[str, str, str]]] = {}
    """The pages of each file, by their hash. They are kept once, however many scenarios name them."""

    @classmethod
    def pack(cls, scenarios: Iterable[Scenario]) -> Inputs:
        inputs = cls(workflows={}, scenarios={})
        for scenario in scenarios:
            workflow = scenario.workflow
            if workflow.version not in inputs.workflows:
                holidays = None if workflow.holidays is None else sorted(workflow.holidays)
                inputs.workflows[workflow.version] = PackedWorkflow(
                    path=workflow.path.name, text=workflow.text, holidays=holidays
                )
            files, knowledge, persona = _files(scenario)
            for pages in (pages for pages in knowledge if _hash(pages) not in inputs.knowledge):
                inputs.knowledge[_hash(pages)] = [(page.id, page.title, page.text) for page in pages]
            inputs.scenarios[scenario.id] = PackedScenario(
                path=scenario.path.name,
                text=scenario.text,
                workflow=workflow.version,
                files=files,
                readings=_readings(scenario),
                knowledge=[*map(_hash, knowledge)],
                persona=persona,
            )
        return inputs

    def unpack(self) -> list[Scenario]:
        knowledge = {key: tuple(map(Page._make, pages)) for key, pages in self.knowledge.items()}
        return [self._compile(packed, knowledge) for packed in self.scenarios.values()]

    def only(self, ids: Iterable[str]) -> Inputs:
        scenarios = {each: self.scenarios[each] for each in ids}
        workflows = {packed.workflow: self.workflows[packed.workflow] for packed in scenarios.values()}
        knowledge = {key: self.knowledge[key] for packed in scenarios.values() for key in packed.knowledge}
        return Inputs(workflows=workflows, scenarios=scenarios, knowledge=knowledge)

    def changed_in(self, other: Inputs, *, as_played: bool = False) -> list[str]:
        """The ids of the scenarios that are in both, and differ."""
        return [
            scenario_id
            for scenario_id, ours in self.scenarios.items()
            if (theirs := other.scenarios.get(scenario_id, ours)) != ours
            and self._fingerprint(ours, as_played) != other._fingerprint(theirs, as_played)
        ]

    def _fingerprint(self, packed: PackedScenario, as_played: bool) -> str:
        # A digest is taken afresh, since another release of gatekit may have written the stored one.
        digest = self._workflow(packed).version
        return packed.model_copy(update={"workflow": digest}).fingerprint(as_played=as_played)

    def _workflow(self, packed: PackedScenario) -> Workflow:
        workflow = self.workflows.get(packed.workflow)
        if workflow is None:
            raise LoadError.of(packed.path, "its workflow was not stored with it")
        return _compile_workflow(
            workflow.text, workflow.path, None if workflow.holidays is None else frozenset(workflow.holidays)
        )

    def _compile(self, packed: PackedScenario, knowledge: dict[str, tuple[Page, ...]]) -> Scenario:
        files, keys = iter(packed.files), iter(packed.knowledge)

        def read(path: Path, *_: object) -> list[dict[str, Any]]:
            if documents := next(files, None):
                return [{"filename": name, "text": text} for name, text in documents]
            raise LoadError.of(path, "was not stored with the scenario")

        def pages(path: Path) -> tuple[Page, ...]:
            if stored := knowledge.get(next(keys, "")):
                return stored
            raise LoadError.of(path, "was not stored with the scenario")

        def persona(path: Path) -> Source:
            if packed.persona is None:
                raise LoadError.of(path, "was not stored with the scenario")
            return Source(packed.persona, path)

        source = Source(packed.text, Path(packed.path))
        scenario = compile_scenario(source, lambda _: self._workflow(packed), read, pages, persona)
        readings = iter(packed.readings or ())
        rows = (
            replace(row, values={**row.values, **next(readings, {"reading": None})})
            if row.table == "documents"
            else row
            for row in scenario.rows
        )
        return replace(scenario, rows=tuple(rows))


@functools.lru_cache(maxsize=64)
def _compile_workflow(text: str, path: str, holidays: frozenset[date] | None) -> Workflow:
    return compile_workflow(Source(text, Path(path)), holidays)


def _readings(scenario: Scenario) -> list[dict[str, Any]]:
    documents = (row.values for row in scenario.rows if row.table == "documents")
    return [
        {key: values[key] for key in ("reading", "unread") if key in values}
        or read_text(scenario.workflow, values["text"], scenario.now)
        for values in documents
    ]


@functools.lru_cache(maxsize=32)
def _hash(pages: tuple[Page, ...]) -> str:
    return hashlib.sha256(json.dumps(pages).encode()).hexdigest()


def _files(scenario: Scenario) -> tuple[list[list[tuple[str, str]]], list[tuple[Page, ...]], str | None]:
    """Compiles the scenario again, to see which documents, pages and persona it reads."""
    files, knowledge, personas = [], [], []

    def persona(path: Path) -> Source:
        personas.append(Source.read(path))
        return personas[-1]

    def pages(path: Path) -> tuple[Page, ...]:
        knowledge.append(read_pages(path))
        return knowledge[-1]

    def read(path: Path, workflow: Workflow, today: date) -> list[dict[str, Any]]:
        documents = scenario_documents(path, workflow, today)
        files.append([(each["filename"], each["text"]) for each in documents])
        return documents

    again = compile_scenario(Source(scenario.text, scenario.path), lambda _: scenario.workflow, read, pages, persona)
    if [row.values.get("text") for row in again.rows] != [row.values.get("text") for row in scenario.rows]:
        raise LoadError.of(scenario.path, "one of its documents changed while it was being read", "Try again.")
    if again.workflow.knowledge is not scenario.workflow.knowledge:
        raise LoadError.of(scenario.path, "its knowledge changed while it was being read", "Try again.")
    if (again.user, again.persona) != (scenario.user, scenario.persona):
        raise LoadError.of(scenario.path, "its persona changed while it was being read", "Try again.")
    return files, knowledge, next((each.text for each in personas), None)
