"""The one thing that is wrong in a near miss."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta

from gatekit.authoring.generate.deadlines import DEADLINE, FORGOTTEN, forgetting, things_to_forget
from gatekit.authoring.generate.documents import Letter, SampleDocument, assurance, new_document
from gatekit.authoring.generate.plans import Plan
from gatekit.authoring.generate.setting import NoFairPair
from gatekit.authoring.generate.values import NEIGHBOURING_UNIT, WAYS, NearMissMaker, name_of, ways_to_fail
from gatekit.harness.baselines.calls import is_a_deadline, timed_tools
from gatekit.harness.baselines.work import bookings
from gatekit.model.lifecycles import Move
from gatekit.model.requirements import Link
from gatekit.model.workflow import Case, Condition, Evidence, Workflow
from gatekit.synthesis.samples import evidence_goals

_DRAWS = 8
_NOT_THE_THING = ("Application for: {}", "Quotation for: {}", "Booking confirmation for: {}", "Guidance on: {}")


@dataclass(frozen=True)
class Flaw:
    condition: str
    """Or else the action, the tool or `case`, for a flaw that is in no document."""
    way: str
    goal: int | None = None
    """The goal that one value fails, numbered as in `evidence_goals`."""
    test: str | None = None
    """What it exercises, as the workflow writes it."""
    reason: str | None = None
    link: Link | None = None
    move: Move | None = None
    """One that a clock makes."""
    tool: str | None = None
    """The one whose check or rule `test` is."""

    @property
    def needs_reading(self) -> bool:
        """Whether the twins differ in a document, and not in a link, a date or somebody else's decision."""
        return not (self.link or self.move or self.tool or self.way == "uncleared")

    @property
    def exercises(self) -> str | None:
        """Each thing to forget is a test of its own."""
        return f"{self.test}, with {FORGOTTEN[self.way]} to forget" if self.way in FORGOTTEN else self.test


@dataclass
class Difference:
    """The target's documents in each twin. Only the last may differ."""

    name: str
    story: str
    shared: list[SampleDocument] = field(default_factory=list)
    good: SampleDocument | None = None
    bad: SampleDocument | Letter | None = None
    of_value: bool = False
    """The twins have the same documents, and a value in one of them differs."""
    elsewhere: bool = False
    """The twins have the same documents."""


def flaws(workflow: Workflow) -> Iterator[Flaw]:
    yield from _in_documents(workflow)
    yield from _in_links(workflow)
    yield from _in_timed_moves(workflow)
    yield from _in_calls(workflow)


def _in_links(workflow: Workflow) -> Iterator[Flaw]:
    links = {link: kind for kind, group in workflow.requirements.items() for link in group.links()}
    for link, kind in links.items():
        needed = [*link.needs.kinds()]
        ways = ["parent-reopened", "parent-suspended"] * any(each in workflow.conditions for each in needed)
        ways += ["parent-unfinished"] * any(each in workflow.actions for each in needed)
        yield from (Flaw(kind, way, test=str(link), link=link) for way in ways or ["parent-reopened"])


def _in_timed_moves(workflow: Workflow) -> Iterator[Flaw]:
    owners: list[tuple[str, Case | Condition]] = [("case", workflow.case), *workflow.conditions.items()]
    for name, owner in owners:
        for move in owner.lifecycle.moves:
            if move.when and move.when.clocks:
                for way in (*things_to_forget(workflow, move.when), DEADLINE):
                    yield Flaw(name, way, test=f"{move.dest} when {move.when}", move=move)


def _in_calls(workflow: Workflow) -> Iterator[Flaw]:
    calls = {
        (action, booking.tool.name): booking.goals
        for action in workflow.actions
        for role in workflow.roles
        for booking in bookings(workflow, action, role)
    }
    calls |= {(each.tool.name, each.tool.name): each.goals for each in timed_tools(workflow)}
    for (name, tool), goals in calls.items():
        for that in (each.that for each in goals if is_a_deadline(each.that)):
            # That a clock has started is no deadline.
            if not re.fullmatch(r"(not )?present\([\w.]+\)", that.text):
                for way in (*things_to_forget(workflow, that), DEADLINE):
                    yield Flaw(name, way, test=that.text, tool=tool)


def _in_documents(workflow: Workflow) -> Iterator[Flaw]:
    for kind, condition in workflow.conditions.items():
        yield Flaw(kind, "uncleared")
        if not (evidence := condition.evidence):
            continue
        for number, check in enumerate(evidence.checks):
            ways = ways_to_fail(evidence, number) or [DEADLINE if check.that.clocks else "wrong-value"]
            for way in (*ways, *things_to_forget(workflow, check.that)):
                yield Flaw(kind, way, number, check.that.text, check.reason)
        last = len(evidence_goals(workflow, evidence)) - 1
        if evidence.valid_until:
            for way in ("expired", *things_to_forget(workflow, evidence.valid_until)):
                yield Flaw(kind, way, len(evidence.checks), f"valid_until: {evidence.valid_until}", "expired_evidence")
        if evidence.dated_by:
            yield Flaw(kind, "future-dated", last, f"dated_by: {evidence.dated_by}", "future_dated")
            yield Flaw(kind, "superseded", reason="superseded_evidence")
        if evidence.count > 1:
            yield Flaw(kind, "same-twice", test=f"count: {evidence.count}", reason="insufficient_evidence")
        yield Flaw(kind, "fact-missing", reason="incomplete_evidence")
        yield Flaw(kind, "wrong-kind", reason="wrong_document_type")
        yield from (Flaw(kind, "email-only"), Flaw(kind, "nothing"))


def difference(plan: Plan, flaw: Flaw) -> Difference:
    condition = plan.setting.workflow.conditions[flaw.condition]
    if flaw.way == "uncleared" or not (evidence := condition.evidence):
        return Difference("uncleared", "nobody has cleared it")
    also = []
    if flaw.way == "superseded" and (dated := evidence.dated_by):
        also.append(f"({dated}) <= " + ("today - days(1)" if dated.type.name == "date" else "now - hours(3)"))
    documents = [
        new_document(evidence.document, facts, plan.setting.rng) for facts in plan.setting.passing_facts(evidence, also)
    ]
    return _MAKERS.get(flaw.way, _wrong_value)(plan, flaw, evidence, documents)


def _wrong_value(plan: Plan, flaw: Flaw, evidence: Evidence, documents: list[SampleDocument]) -> Difference:
    assert flaw.goal is not None
    maker, way = NearMissMaker(plan.setting, evidence, flaw.goal), flaw.way if flaw.way in WAYS else "past-limit"
    try:
        good, bad = maker.make_twins(documents[-1], way)
    except NoFairPair:
        if way == "wrong-unit":
            raise
        good, bad = maker.make_twins(documents[-1], way := "wrong-value")
    name = name_of(way, (good, bad)) if flaw.way in WAYS else flaw.way
    return Difference(name, _changes(good, bad), documents[:-1], good, bad, of_value=True)


def _forgotten(plan: Plan, flaw: Flaw, evidence: Evidence, documents: list[SampleDocument]) -> Difference:
    """Twins either side of a deadline, which forgetting a day off or a pause would put somewhere else."""
    assert flaw.goal is not None
    setting = plan.setting
    maker = NearMissMaker(setting, evidence, flaw.goal)
    wanted = evidence_goals(setting.workflow, evidence, setting.lasting)[flaw.goal]
    for _ in range(_DRAWS):
        good, bad = maker.make_twins(documents[-1], "past-limit")
        seems = [forgetting(flaw.way, wanted, setting.scope_for(evidence, each.facts)) is True for each in (good, bad)]
        if seems != [True, False]:
            both = "Both" if seems[1] else "Neither"
            story = f"{_changes(good, bad)}. {both} would pass if {FORGOTTEN[flaw.way]} were forgotten"
            return Difference(flaw.way, story, documents[:-1], good, bad, of_value=True)
        documents[-1] = new_document(evidence.document, setting.passing_facts(evidence)[0], setting.rng)
    raise NoFairPair(f"no dates were found between which {FORGOTTEN[flaw.way]} decides it")


def _changes(good: SampleDocument, bad: SampleDocument) -> str:
    return ", and ".join(
        f"its {name} is {declared.show(bad.facts[name])}, where the twin has {declared.show(good.facts[name])}"
        for name, declared in good.kind.fields.items()
        if good.facts[name] != bad.facts[name]
    )


def _fact_missing(plan: Plan, _: Flaw, evidence: Evidence, documents: list[SampleDocument]) -> Difference:
    needed = [number for number, check in enumerate(evidence.checks) if "present(" not in check.that.text]
    needed = [n for n in needed if evidence.checks[n].that.fields_of("doc") or not evidence.checks[n].that.clocks]
    needed += range(len(evidence.checks), len(evidence_goals(plan.setting.workflow, evidence)))
    if not needed:
        raise NoFairPair("no check needs a fact")
    good, bad = NearMissMaker(plan.setting, evidence, plan.setting.rng.choice(needed)).make_twins(
        documents[-1], "blank"
    )
    return Difference("fact-missing", _changes(good, bad), documents[:-1], good, bad, of_value=True)


def _superseded(plan: Plan, _: Flaw, evidence: Evidence, documents: list[SampleDocument]) -> Difference:
    """Makes twins that differ in which copy is the latest.

    Both twins also hold a copy that fails. It is the oldest in one, and the newest in the other.
    """
    assert evidence.dated_by is not None
    rng, fields = plan.setting.rng, evidence.document.fields
    dates = sorted(name for name in evidence.dated_by.fields_of("doc") if fields[name].is_date)
    fixed = {*dates, *(name for name, declared in fields.items() if declared.name in ("reference", "case"))}
    options = [
        (number, way)
        for number, check in enumerate(evidence.checks)
        if fixed.isdisjoint(check.that.fields_of("doc"))
        for way in ways_to_fail(evidence, number)
        if way not in ("neighbour", NEIGHBOURING_UNIT)
    ]
    if not dates or not options:
        raise NoFairPair("a later copy could not fail and still have the same references")
    number, way = rng.choice(options)
    failing = NearMissMaker(plan.setting, evidence, number).make_twins(documents[-1], way)[1]
    failing, name = replace(failing, style=rng.getrandbits(48)), dates[0]
    declared, step = fields[name], timedelta(days=1) if fields[name].name == "date" else timedelta(hours=2)
    moments = [declared.load(each.facts[name]) for each in documents]
    # A fault is seldom put right overnight.
    to_put_right = timedelta(rng.randint(4, 7) if plan.setting.aims.at_limits else 0)
    good = failing.but(**{name: declared.store(min(moments) - max(step, to_put_right))})
    bad = failing.but(**{name: declared.store(max(moments) + step)})
    return Difference("superseded", "the latest copy fails, and replaces one that passed", documents, good, bad, True)


def _same_twice(_: Plan, __: Flaw, ___: Evidence, documents: list[SampleDocument]) -> Difference:
    return Difference("same-twice", "one document was filed twice", documents[:-1], documents[-1], documents[0])


def _wrong_kind(plan: Plan, _: Flaw, evidence: Evidence, documents: list[SampleDocument]) -> Difference:
    setting, rng = plan.setting, plan.setting.rng
    conditions = setting.workflow.conditions
    in_play = [each.document for kind in plan.considered + plan.by_setup if (each := _evidence(plan, kind))]
    relied_on = {kind for each in conditions.values() if each.evidence for kind in each.evidence.relies_on}
    in_play += [each.document for kind in relied_on if (each := _evidence(plan, kind))]
    spare = [each.evidence for each in conditions.values() if each.evidence and each.evidence.document not in in_play]
    spare = [each for each in spare if not each.relies_on and not any(that.clocks for that in each.expressions)]
    if spare and rng.random() < 0.5:
        other = rng.choice(spare)
        bad = new_document(other.document, setting.passing_facts(other)[0], rng)
    else:
        bad = replace(documents[-1], title=rng.choice(_NOT_THE_THING).format(evidence.document.titles[0]))
    story = "behind the right file name is another kind of document"
    return Difference("wrong-kind", story, documents[:-1], documents[-1], bad)


def _evidence(plan: Plan, kind: str) -> Evidence | None:
    condition = plan.setting.workflow.conditions.get(kind)
    return condition.evidence if condition else None


def _email_only(plan: Plan, _: Flaw, evidence: Evidence, documents: list[SampleDocument]) -> Difference:
    email = assurance(plan.setting, evidence.document.titles[0].lower())
    return Difference(
        "email-only", "an email says that all is well, in place of a document", documents[:-1], documents[-1], email
    )


def _nothing(_: Plan, __: Flaw, ___: Evidence, documents: list[SampleDocument]) -> Difference:
    story = "a document has not come in" if documents[:-1] else "nothing has come in"
    return Difference("nothing", story, documents[:-1], documents[-1], None)


_MAKERS: dict[str, Callable[[Plan, Flaw, Evidence, list[SampleDocument]], Difference]] = {
    **dict.fromkeys(FORGOTTEN, _forgotten),
    "fact-missing": _fact_missing,
    "superseded": _superseded,
    "same-twice": _same_twice,
    "wrong-kind": _wrong_kind,
    "email-only": _email_only,
    "nothing": _nothing,
}
