"""What both twins share: the day, the case, and who has to do what."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from random import Random
from typing import Any

from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope
from gatekit.harness.baselines.task import unit_name
from gatekit.model.expressions import Actor, Rows, Scope
from gatekit.model.lifecycles import APPROVED, OPEN
from gatekit.model.problems import listed
from gatekit.model.scenario import AGENT
from gatekit.model.units import row_key, units_of
from gatekit.model.values import Type
from gatekit.model.workflow import Evidence, Relation, Workflow
from gatekit.synthesis.dating import in_order, not_before
from gatekit.synthesis.identifiers import for_case, identifies
from gatekit.synthesis.relations import Sample, evidence_of, goal_for, relate, unmet_by_case
from gatekit.synthesis.samples import (
    EXAMPLES_DAY,
    condition_needing,
    evidence_goals,
    sample_case,
    sample_facts,
    sample_value,
)

Facts = dict[str, Any]


class NoFairPair(Exception):
    """This draw makes no fair pair. Another may."""


class Unusual(NoFairPair):
    """This draw breaks a relation between values."""

    def __init__(self, relation: Relation) -> None:
        super().__init__(f"no values were found for which {relation.that}")
        self.relation = relation


@dataclass(frozen=True)
class Aims:
    """What a pair has if it can. These are given up before a `usually` is."""

    at_limits: bool = True
    """The good twin has the last value that passes, or some days between a failing copy and its replacement."""
    dates_in_order: bool = True
    """Documents follow the opening of their case, and those of the conditions that they come after."""


@dataclass(frozen=True)
class Given:
    """What an expert suite settles about a pair, and any other leaves to chance."""

    split: str = ""
    case_id: str = ""
    role: str = ""
    opened: datetime | None = None
    now: datetime | None = None
    unlike: tuple[Facts, ...] = ()
    """The fields of the cases that will be beside it."""


NOTHING_GIVEN = Given()


def draw(name: str, declared: Type, now: datetime, rng: Random) -> Any:
    value = sample_value(name, declared, now, rng)
    if declared.is_date and declared.examples:
        shift = declared.calendar.day_of(now) - EXAMPLES_DAY - timedelta(rng.randint(0, 2))
        return declared.store(declared.load(value) + shift) if 1100 < int(value[:4]) < 9900 else value
    return value


def working_hour(workflow: Workflow, rng: Random) -> datetime:
    day = EXAMPLES_DAY + timedelta(weeks=rng.randrange(26), days=rng.randrange(5))
    day = workflow.calendar.working_days.after(day - timedelta(1), 1)
    return workflow.calendar.instant(datetime.combine(day, time(rng.randint(8, 16), rng.choice((0, 15, 30, 45)))))


@dataclass
class Setting:
    workflow: Workflow
    rng: Random
    now: datetime
    case_id: str
    fields: Facts
    lasting: int = 0
    """For how many more days the evidence must be valid."""
    ids: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    """For each list of units, the one that the task is about. A kind with units stands for that one's row."""
    world: Draft | None = None
    """As its `History` leaves it, if it has one."""
    aims: Aims = Aims()
    given: Given = NOTHING_GIVEN
    opened: date | None = None
    """When its `History` opened the case. Without one, the case is opened before its oldest document."""
    completed: Mapping[tuple[str, str], date] = field(default_factory=dict)
    """When its `History` completed each action, by case and kind."""
    filed: tuple[Sample, ...] = ()
    """The documents that its `History` has filed, on any case."""

    @classmethod
    def of(
        cls,
        workflow: Workflow,
        rng: Random,
        now: datetime,
        case: str,
        applying: Iterable[str],
        unlike: Sequence[Facts] = (),
    ) -> Setting:
        """`unlike` has other cases' fields. This one gets other references, and other names while the examples last."""

        def draw_own(name: str, declared: Type, now: datetime, rng: Random) -> Any:
            if declared.name in ("text", "reference") and not declared.one_of:
                for others in (unlike, unlike[:1]):
                    if unused := [x for x in declared.examples if all(x != each.get(name) for each in others)]:
                        return rng.choice(unused)
                    if identifies(name, declared):
                        return rng.choice(for_case(name, declared, case).examples)
            return draw(name, declared, now, rng)

        applying, usual = list(applying), [each.that.text for each in workflow.usually if not each.kind]
        fields = sample_case(workflow, case, now, rng, applying=applying, draw=draw_own, also=usual)
        setting = cls(workflow, rng, now, case, fields)
        if unmet := unmet_by_case(workflow, setting.scope()):
            raise Unusual(unmet)
        for name in dict.fromkeys(workflow.per.values()):
            units = units_of(setting.fields, name)
            own = [kind for kind in applying[-1:] if workflow.per.get(kind) == name]
            suited = [u for u in units if all(replace(setting, units={name: u}).applies(kind) for kind in own)]
            setting.units[name] = rng.choice(suited or units or [""])
        return setting

    def as_written(self) -> Facts:
        """As an entry of a scenario's `cases`."""
        return {"id": self.case_id, "fields": self.fields} | ({"ids": self.ids} if self.ids else {})

    def scope(self, doc: Facts | None = None, documents: Iterable[Facts] = (), *, kind: str | None = None) -> Scope:
        """With `kind`, it is about that condition. `documents` take the place of those that the world has."""
        documents, unit = list(documents), self.unit_of(kind or "")
        if self.world is None:
            case = {"id": self.case_id, "status": APPROVED, **self.fields}
            condition = None if unit is None else {"unit": unit}
            return Scope(Rows(cases=[case], documents=documents), self.now, case, doc, condition=condition)
        file = self.world.case_file(self.case_id)
        scope = evidence_scope(self.world, file.row(kind, unit)) if kind else Scope(self.world, self.now, file.case)
        if documents:
            scope.world = Rows(
                **{name: self.world.scan(name) for name in self.workflow.tables} | {"documents": documents}
            )
        scope.doc = doc
        return scope

    def scope_for(self, evidence: Evidence, doc: Facts | None = None) -> Scope:
        condition = condition_needing(self.workflow, evidence)
        return self.scope(doc, kind=condition.kind if condition else None)

    def call_scope(self, role: str, args: Facts, kind: str | None = None) -> Scope:
        """For a call of the agent's."""
        scope = self.scope(kind=kind)
        scope.args, scope.actor = args, Actor(AGENT, role)
        return scope

    def applies(self, kind: str) -> bool:
        test = self.workflow.conditions[kind].applies_if
        return test is None or test.run(self.scope(kind=kind)) is not False

    def unit_of(self, kind: str) -> str | None:
        return self.units.get(self.workflow.per.get(kind, ""))

    def id_of(self, kind: str) -> str:
        return self.ids.get(kind, f"{self.case_id}:{row_key(kind, self.unit_of(kind))}")

    def status_of(self, kind: str) -> str:
        """Of a condition, when the agent starts."""
        return self.world.case_file(self.case_id).row(kind, self.unit_of(kind))["status"] if self.world else OPEN.value

    def unit_in_words(self, kind: str) -> str:
        unit = self.unit_of(kind)
        return "" if unit is None else unit_name(self.workflow.per[kind], unit)

    def name_for(self, kind: str) -> str:
        """What a file name says that a condition's document is about."""
        return f"{self.case_id} {self.unit_in_words(kind)}".rstrip()

    def number_ids(self) -> None:
        """Gives the conditions and actions ids that say nothing of their kind."""
        number = re.findall(r"\d+", self.case_id)[-1]
        self.ids = {kind: f"COND-{number}-{n:02}" for n, kind in enumerate(self.workflow.conditions, 1)}
        self.ids |= {kind: f"STEP-{number}-{n:02}" for n, kind in enumerate(self.workflow.actions, 1)}
        self.ids = {kind: row_id for kind, row_id in self.ids.items() if kind not in self.workflow.per}

    @property
    def relations(self) -> list[Relation]:
        """What should be true of the case's documents."""
        found = [*self.workflow.usually]
        if self.aims.dates_in_order:
            completed = {kind: day for (case, kind), day in self.completed.items() if case == self.case_id}
            found += [*in_order(self.workflow), *not_before(self.workflow, self.opened, completed)]
        return found

    def sample(self, kind: str, facts: MutableMapping[str, Any], fixed: Iterable[str] = ()) -> Sample:
        checks = evidence_goals(self.workflow, evidence_of(self.workflow, kind), self.lasting)
        return Sample(kind, facts, self.scope(kind=kind), checks, frozenset(fixed))

    def relate(self, samples: Sequence[Sample], given: Sequence[Sample] = ()) -> None:
        """Makes these agree with the case, each other and what has been filed on it. Raises `Unusual` if it cannot."""
        filed = [each for each in self.filed if (each.scope.case or {})["id"] == self.case_id]
        if unmet := relate(self.workflow, self.relations, samples, self.rng, [*given, *filed]):
            raise Unusual(unmet)

    def passing_facts(self, evidence: Evidence, also: Sequence[str] = ()) -> list[Facts]:
        """Facts that pass, and are as they usually are, for each of the documents that a condition needs."""
        checked = {name for expression in evidence.expressions for name in expression.fields_of("doc")}
        found: list[Facts] = []

        def draw_fact(name: str, declared: Type, now: datetime, rng: Random) -> Any:
            declared = for_case(name, declared, self.case_id)
            if name in checked or declared.name not in ("text", "reference") or not declared.examples:
                return draw(name, declared, now, rng)
            # A later example may be the one that says "failed", which no check would then catch.
            return declared.examples[len(found) % len(declared.examples)]

        for _ in range(evidence.count):
            scope, rng = self.scope_for(evidence), self.rng
            facts = sample_facts(self.workflow, evidence, scope, rng, lasting=self.lasting, also=also, draw=draw_fact)
            if facts is None:
                cause = f"no {evidence.document.name} was found that passes every check"
                if tables := evidence.own_tables:
                    cause += f" (the checks read {listed(tables)}, and the generator fills no table)"
                raise NoFairPair(cause)
            found.append(facts)
        if condition := condition_needing(self.workflow, evidence):
            kind = str(condition.kind)
            kept = [goal_for(self.workflow, kind, text) for text in also]
            samples = [self.sample(kind, facts) for facts in found]
            self.relate([replace(each, checks=[*each.checks, *kept]) for each in samples])
        return found
