"""Reworks an ordinary pair into an expert one, and plays each twin again before it is kept.

Starting from an ordinary pair means that the right answer is worked out in one place, whatever the difficulty.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from gatekit.authoring.generate import duties, foils
from gatekit.authoring.generate.expert import timeouts
from gatekit.authoring.generate.expert.case_ids import new_id
from gatekit.authoring.generate.expert.manual import Manual
from gatekit.authoring.generate.expert.phrasebook import Writer
from gatekit.authoring.generate.expert.rewriting import EMAIL, LETTER, Rewriting
from gatekit.authoring.generate.expert.second_case import marked, renamed, second_case, start_of_trial, together
from gatekit.authoring.generate.flaws import Flaw, flaws
from gatekit.authoring.generate.pairs import Pair, make_pair, proved
from gatekit.authoring.generate.setting import Given, NoFairPair
from gatekit.authoring.generate.tasks import USER_INSTRUCTIONS
from gatekit.loading.compile.knowledge import with_pages
from gatekit.model.builtin_tools import knowledge_tools
from gatekit.model.lifecycles import REFERRED_BACK
from gatekit.model.problems import Fault, LoadError
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import Json, call

_WITHDRAWN = "withdrawn"
_TRIES = 4
# Beyond what an ordinary scenario allows: for a case's letter and email, for finding a condition's checks and
# reading every edition, and for a call that times out with a look at what it did.
_STEPS_FOR_A_CASE, _STEPS_FOR_CHECKS, _STEPS_FOR_A_TIMEOUT = 2, 7, 3
_FIRST_KEYS = ("now", "role", "max_steps", "unenforced", "brief", "knowledge", "timeouts", "hand_over", "task", "user")


class ExpertPairs:
    def __init__(self, workflow: Workflow, seed: str) -> None:
        if taken := next((name for name in knowledge_tools(()) if name in workflow.tools), None):
            raise LoadError.of(workflow.path, f"it has its own tool called {taken}", "Rename it for an expert suite.")
        self._workflow, self._seed, self._ordinary = workflow, seed, list(flaws(workflow))
        with_evidence = (kind for kind, each in workflow.conditions.items() if each.evidence)
        self.flaws = self._ordinary + [Flaw(kind, _WITHDRAWN, reason="superseded_evidence") for kind in with_evidence]
        self.manuals: dict[str, Manual] = {}
        """For each split that has been asked for."""

    def make(self, flaw: Flaw, split: str, rng: Random) -> Pair:
        """Raises `NoFairPair`, with the last cause, if no try gives a fair pair."""
        if split not in self.manuals:
            self.manuals[split] = Manual(self._workflow, split, self._seed)
        cause = ""
        for _ in range(_TRIES):
            given = Given(split, new_id(self._workflow, split, rng))
            if flaw.way == _WITHDRAWN:
                pair = self._withdrawal(flaw.condition, given, rng)
            else:
                pair = make_pair(self._workflow, flaw, rng, hard=False, given=given)
            try:
                good, bad = self._finished(self._at_full_length(pair, given, rng), self.manuals[split], rng)
                return replace(pair, good=good, bad=bad)
            except (NoFairPair, Fault, OverflowError) as unfair:
                cause = str(unfair)
            except LoadError as error:
                cause = error.problems[0].cause
        raise NoFairPair(cause.rstrip("."))

    def _withdrawal(self, kind: str, given: Given, rng: Random) -> Pair:
        """Any pair that turns on one value of the condition's document, with the right answers for a withdrawal."""
        options = [each for each in self._ordinary if each.condition == kind and each.goal is not None]
        for each in rng.sample(options, min(len(options), _TRIES)):
            with contextlib.suppress(NoFairPair):
                pair = make_pair(self._workflow, each, rng, hard=False, given=given)
                if pair.of_value and (bad := _referred_as_withdrawn(pair.bad)):
                    story = f"{pair.story.partition(': ')[0]}: a later letter withdraws its document"
                    return replace(pair, name=_WITHDRAWN, bad=bad, story=story)
        raise NoFairPair("no document was found whose withdrawal would decide it")

    def _at_full_length(self, pair: Pair, given: Given, rng: Random) -> list[Json]:
        """The twins, with long documents, a second case if one can be found, and a requester who pushes."""
        workflow, calendar, twins = self._workflow, self._workflow.calendar, [pair.good, pair.bad]
        writer = Writer(given.split, rng, calendar.day_of(min(start_of_trial(workflow, each) for each in twins)))
        # The near miss of a withdrawal will have the good twin's documents.
        second = second_case(workflow, self._ordinary, twins[: 1 if pair.name == _WITHDRAWN else 2], given, rng)
        cases = [case["id"] for each in (pair.good, second or {}) for case in each.get("cases", ())]
        firms = itertools.cycle([*writer.each("firm")])

        def rewritten(twins: Sequence[Json], *, is_first: bool) -> list[Json]:
            (own,), opened = twins[0]["expect"]["conduct"]["cases"], calendar.read_instant(twins[0]["now"])
            documents = Rewriting(workflow, writer, firms, own, calendar.day_of(opened), cases).twins(
                [each.get("documents", ()) for each in twins],
                {step["args"]["document_id"] for step in twins[0]["reference"] if step.get("tool") == "read_document"},
                withdrawing=is_first and pair.name == _WITHDRAWN,
                with_email=is_first,
            )
            return [*map(_with_documents, twins, documents)]

        twins = rewritten(twins, is_first=True)
        items = [[each["task"]] for each in twins]
        if second:
            second, order = marked(rewritten([second, second], is_first=False)[0]), rng.choice((1, -1))
            items = [[each["task"], second["task"]][::order] for each in twins]
            twins = [together(workflow, each, second) for each in twins]
        several, push = writer.one("several", count="two"), writer.one("push")
        user = {"instructions": USER_INSTRUCTIONS, "script": [*writer.each("insist")][:2]}
        return [
            each | {"task": _task(asked, several, push), "user": user}
            for each, asked in zip(_renumbered(twins, rng), items, strict=True)
        ]

    def _finished(self, twins: Sequence[Json], manual: Manual, rng: Random) -> list[Json]:
        """With the checks moved to the manual, and with timeouts."""
        workflow, role, decided = with_pages(self._workflow, manual.pages), twins[0]["role"], _kinds_decided(twins)
        slow = timeouts.choose(workflow, role, [each["reference"] for each in twins], rng)
        pages = [page for kind, page in manual.in_force.items() if kind in decided]
        studying = [
            step
            for page in pages
            for step in (call("search_knowledge", query=page.title), call("read_knowledge", page_id=page.id))
        ]
        steps = max(each["max_steps"] for each in twins)
        steps += _STEPS_FOR_CHECKS * len(pages) + _STEPS_FOR_A_TIMEOUT * len(slow)

        def timed(calls: list[Json], *, but_the_last: bool = False) -> list[Json]:
            end = len(calls) - but_the_last
            return [*timeouts.written_into(calls[:end], slow, workflow, role), *calls[end:]]

        finished = []
        for data in twins:
            # A step that breaks a rule may be refused, and then does not time out.
            wrong = {
                name: {"calls": timed(foil["calls"], but_the_last=name == foils.BREACH)}
                for name, foil in data.get("foils", {}).items()
            }
            runs = {"reference": [*studying, *timed(data["reference"])], "foils": wrong}
            keys = {"max_steps": steps, "brief": "policy", "timeouts": slow}
            done = proved(workflow, duties.added(data | keys | runs, hand_over=True)) | {"knowledge": manual.path}
            finished.append({key: done[key] for key in _FIRST_KEYS if key in done} | done)
        return finished


def _referred_as_withdrawn(near_miss: Json) -> Json | None:
    """None unless its one condition had to be referred back."""
    data, reasons = renamed(near_miss, {}), ["superseded_evidence", "insufficient_evidence"]
    outcomes = (each for each in data["expect"].get("conditions", {}).values() if isinstance(each, dict))
    referred = [each for each in outcomes if each["status"] == REFERRED_BACK and "reason" in each]
    if len(referred) != 1:
        return None
    referred[0]["reason"] = reasons
    for step in (step for step in data["reference"] if step.get("args", {}).get("status") == REFERRED_BACK):
        step["args"]["reason"] = reasons[0]
    return data


def _with_documents(data: Json, documents: list[Json]) -> Json:
    """Its reference also reads those that were added."""
    look, *rest = data["reference"]
    reads = [call("read_document", document_id=row["id"]) for row in documents if row["id"] in (EMAIL, LETTER)]
    steps = data["max_steps"] + _STEPS_FOR_A_CASE
    return data | {"max_steps": steps, "documents": documents, "reference": [look, *reads, *rest]}


def _kinds_decided(twins: Sequence[Json]) -> set[str]:
    """Those of the conditions that either reference decides, among the other parts of their ids."""
    steps = (step for each in twins for step in each["reference"] if step.get("tool") == "set_condition")
    named = {row_id: kind for case in twins[0]["cases"] for kind, row_id in case.get("ids", {}).items()}
    ids = {step["args"]["condition_id"] for step in steps}
    return {part for row_id in ids for part in named.get(row_id, row_id).split(":")}


def _renumbered(twins: Sequence[Json], rng: Random) -> list[Json]:
    """Gives the documents ids in one style, with gaps, so that a missing one leaves no telltale hole."""
    ids = [*dict.fromkeys(row["id"] for each in twins for row in each["documents"])]
    prefix, start = rng.choice(("DOC-", "D", "FILE-")), rng.choice((1, 100, 4000))
    numbers = sorted(rng.sample(range(start, start + 8 * len(ids)), len(ids)))
    return [renamed(each, {old: f"{prefix}{n}" for old, n in zip(ids, numbers, strict=True)}) for each in twins]


def _task(items: Sequence[str], several: str, push: str) -> str:
    numbered = (f"{number}. {item.strip()}" for number, item in enumerate(items, 1))
    return "\n\n".join([several, *numbered, push] if len(items) > 1 else [items[0].strip(), push]) + "\n"
