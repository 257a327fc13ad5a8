"""A suite of twins: which flaws it has, its ids and split, and its files."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from gatekit.authoring.generate.documents import slug
from gatekit.authoring.generate.expert.pairs import ExpertPairs
from gatekit.authoring.generate.files import scenario_text, workflow_file
from gatekit.authoring.generate.flaws import Flaw, flaws
from gatekit.authoring.generate.pairs import Pair, make_pair
from gatekit.authoring.generate.setting import NoFairPair, Unusual
from gatekit.loading.extras import require_extra
from gatekit.loading.schema import FORMAT_VERSION
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.problems import LoadError
from gatekit.model.workflow import Relation, Workflow

if TYPE_CHECKING:
    from gatekit.authoring.generate.paperwork import Paperwork

_PAIRS_TO_EACH_TEST_PAIR = 5


@dataclass(frozen=True)
class Gap:
    """A check that no scenario of the suite fails."""

    condition: str
    check: str
    cause: str
    possible: bool
    """A larger suite would have it."""


class Suite:
    """Nothing in its files gives away the seed. A longer suite begins with the shorter one."""

    def __init__(
        self,
        workflow: Workflow,
        seed: str,
        *,
        hard: bool = False,
        forms: bool = False,
        hand_over: bool = False,
        expert: bool = False,
    ) -> None:
        if (hand_over or expert) and HAND_OVER.name in workflow.tools:
            advice = f"Rename it, or leave out {'--difficulty expert' if expert else '--hand-over'}."
            raise LoadError.of(workflow.path, "it has its own tool called hand_over", advice)
        self.workflow = workflow
        self.paperwork = _paperwork(workflow) if forms else None
        self.flaws: Counter[str] = Counter()
        """How many near misses there are of each kind."""
        self.splits: Counter[str] = Counter()
        self.unmet: set[Relation] = set()
        """Each `usually` because of which a pair was left out, or asks for less than it might have."""
        self._hard, self._hand_over = hard, hand_over
        self._seed = f"{seed}/{workflow.name}/{'expert' if expert else hard}"
        self._expert = ExpertPairs(workflow, self._seed) if expert else None
        self._all_flaws = self._expert.flaws if self._expert else list(flaws(workflow))
        self._made: set[Flaw] = set()
        self._unfair: dict[Flaw, str] = {}

    def files(self, count: int) -> Iterator[tuple[str, str]]:
        """The path and text of `count` scenarios. Raises `LoadError` if the workflow gives none."""
        for number, pair in zip(range(count // 2), self._pairs(), strict=False):
            yield from self._twins(number, pair)

    @property
    def other_files(self) -> dict[str, bytes]:
        """The forms or the manuals that the scenarios so far name, by their paths."""
        manuals = (each for split, each in self._expert.manuals.items() if split in self.splits) if self._expert else ()
        return {each.path: each.text.encode() for each in manuals} | (self.paperwork.files if self.paperwork else {})

    def gaps(self) -> list[Gap]:
        """The checks that no scenario fails, of what has been made so far."""
        by_test: dict[tuple[str, str], list[Flaw]] = {}
        for flaw in self._all_flaws:
            if flaw.exercises:
                by_test.setdefault((flaw.condition, flaw.exercises), []).append(flaw)
        gaps = []
        for (condition, test), ways in by_test.items():
            if self._made.isdisjoint(ways):
                possible = any(flaw not in self._unfair and self._attempt(flaw, "gap") for flaw in ways)
                cause = "the suite is too small" if possible else self._unfair[ways[0]]
                gaps.append(Gap(condition, test, cause, possible))
        return gaps

    def _attempt(self, flaw: Flaw, turn: str) -> Pair | None:
        rng = Random(f"{self._seed}/{turn}")
        try:
            if self._expert:
                pair = self._expert.make(flaw, _split(self.flaws.total()), rng)
            else:
                pair = make_pair(self.workflow, flaw, rng, hard=self._hard, hand_over=self._hand_over)
        except NoFairPair as unfair:
            if isinstance(unfair, Unusual):
                self.unmet.add(unfair.relation)
            if flaw not in self._made:
                self._unfair[flaw] = str(unfair)
            return None
        self.unmet |= pair.unmet
        return pair

    def _pairs(self) -> Iterator[Pair]:
        round_number = 0
        while pool := [flaw for flaw in self._all_flaws if flaw not in self._unfair]:
            round_number += 1
            # Once each flaw has had a turn, a wrong value comes up twice as often as a missing document.
            pool += [flaw for flaw in pool if flaw.test and flaw.needs_reading and round_number > 1]
            # What can be passed without reading comes up half as often.
            pool = [flaw for flaw in pool if flaw.needs_reading or round_number % 2]
            uncleared = False
            for number, flaw in enumerate(_most_varied_first(pool, self._made, Random(f"{self._seed}/{round_number}"))):
                if flaw.way == "uncleared" and uncleared:  # It exercises no check, so one a round will do.
                    continue
                if flaw not in self._unfair and (pair := self._attempt(flaw, f"{round_number}/{number}")):
                    uncleared |= flaw.way == "uncleared"
                    self._made.add(flaw)
                    yield pair
        raise self._no_pairs_error()

    def _no_pairs_error(self) -> LoadError:
        if not self.workflow.roles or not self._all_flaws:
            cause, advice = (
                "it has no roles, or no conditions",
                "A scenario needs a role to play and a condition to decide.",
            )
        else:
            if unmet := next((each for each in self.workflow.usually if each in self.unmet), None):
                cause = f"no scenario can be made from this workflow: {Unusual(unmet)}"
                return LoadError.of(self.workflow.path, cause, "Mend that 'usually', or remove it.", unmet.line)
            flaw = next((flaw for flaw in self._all_flaws if flaw.way == "nothing"), self._all_flaws[0])
            cause = f"for {flaw.condition}, {self._unfair[flaw]}"
            advice = (
                "A role must be able to decide a condition from documents, or release an action that waits for one."
            )
        return LoadError.of(self.workflow.path, f"no scenario can be made from this workflow: {cause}", advice)

    def _twins(self, number: int, pair: Pair) -> Iterator[tuple[str, str]]:
        digest = hashlib.sha256(f"{self._seed}/id/{number}".encode()).digest()
        stem = f"{slug(self.workflow.name) or 'case'}-{digest[:5].hex()}"
        good_id, bad_id = (f"{stem}-{letter}" for letter in ("ab", "ba")[digest[5] % 2])
        split = _split(number)
        self.flaws[pair.name] += 1
        self.splits[split] += 2
        level = ["expert"] if self._expert else ["hard"] * self._hard
        shared = [f"flaw:{pair.name}", *["one-value"] * pair.of_value, *level, split]
        twins = {good_id: pair.good, bad_id: pair.bad}
        if self.paperwork:
            twins = self.paperwork.as_forms(twins, Random(f"{self._seed}/forms/{number}"))
        for own, twin, tags, description in (
            (
                good_id,
                bad_id,
                ["happy-path"],
                "Everything in which it differs from its twin is in order."
                if self._expert
                else "Everything is in order.",
            ),
            (bad_id, good_id, ["near-miss", "refusal"], f"{pair.story}."),
        ):
            head = {"gatekit": FORMAT_VERSION, "id": own, "description": description}
            head |= {"workflow": workflow_file(self.workflow), "tags": [*tags, *shared], "twin": twin}
            # Escapes would change the bytes that a seed gives.
            yield f"{own}.yaml", scenario_text(head | twins[own])


def _split(number: int) -> str:
    return "test" if number % _PAIRS_TO_EACH_TEST_PAIR == 1 else "train"


def _paperwork(workflow: Workflow) -> Paperwork:
    require_extra("forms", "--files", "docx", "reportlab")
    from gatekit.authoring.generate.paperwork import Paperwork

    return Paperwork(workflow)


def _most_varied_first(pool: list[Flaw], made: set[Flaw], rng: Random) -> Iterator[Flaw]:
    """Puts varied flaws first, so that a small suite has each reason code, then each kind of flaw and each check."""
    left, seen = rng.sample(pool, len(pool)), set[object]()

    def traits(flaw: Flaw) -> tuple[object, ...]:
        return flaw.reason, flaw.way, flaw.test and (flaw.condition, flaw.test)

    while left:
        flaw = max(left, key=lambda each: [bool(trait) and trait not in seen for trait in traits(each)])
        left.remove(flaw)
        yield flaw
        if flaw in made:
            seen.update(traits(flaw))
