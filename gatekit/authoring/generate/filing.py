"""Each twin's documents, with their ids, file names and order, which are the same in both."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from gatekit.authoring.generate import documents
from gatekit.authoring.generate.agreement import relate_twins
from gatekit.authoring.generate.documents import SampleDocument
from gatekit.authoring.generate.flaws import Difference
from gatekit.authoring.generate.plans import Plan
from gatekit.authoring.generate.references import next_door, transposed
from gatekit.authoring.generate.setting import NoFairPair, Setting
from gatekit.authoring.generate.values import NEIGHBOURING_UNIT, NearMissMaker
from gatekit.evidence.checks import review
from gatekit.evidence.facts import text_row
from gatekit.harness.baselines.careful import is_another_cases
from gatekit.model.units import units_of
from gatekit.model.workflow import Evidence
from gatekit.synthesis.dating import date_fact, quotes_the_case

# Slips that a second copy can put right. A failed test or a late date that came back "corrected" would be suspect.
_CLERICAL = ("transposed-digits", "neighbour", "unsigned", "blank", "fact-missing", "draft", "wrong-unit")
_CORRECTED = "Reissued in place of our earlier copy, which went out in error."


@dataclass(frozen=True)
class Filed:
    filename: str
    text: str
    case_id: str | None
    """None is the inbox."""
    condition: str | None = None
    """The condition of the task's case that it is meant for."""
    differs: bool = False
    """It is where the twins differ."""
    late: bool = False
    """It arrives during the trial."""
    id: str = ""

    @property
    def row(self) -> dict[str, Any]:
        filed_under = {"case_id": self.case_id} if self.case_id else {}
        return {"id": self.id, **filed_under, "filename": self.filename, "text": self.text}


class Filing:
    def __init__(self, plan: Plan, difference: Difference, *, hard: bool, plainly: bool) -> None:
        self._plan, self._setting, self._rng, self._plainly = plan, plan.setting, plan.setting.rng, plainly
        self._entries: list[tuple[Filed, Filed | None]] = []
        self.neighbours: list[Setting] = []
        self._days: list[date] = []
        self._file_the_rest(difference)
        self._file_the_difference(difference, hard)
        letters = [documents.clutter(self._setting) for _ in range(self._rng.randint(1, 2) if hard else 0)]
        letters = list({letter.filename.rpartition("-")[0]: letter for letter in letters}.values())
        if self._rng.random() < (0.7 if hard else 0.25):
            letters.append(documents.assurance(self._setting, "paperwork"))
        for letter in letters:
            self._both(Filed(letter.filename, letter.text, self._setting.case_id))
        if hard:
            self._file_neighbours()
            self._file_for_another_unit()
        self.good, self.bad = self._numbered()
        for row in plan.history.documents if plan.history else ():
            for filed in (self.good, self.bad):
                filed.append(Filed(row["filename"], row["text"], row["case_id"], id=row["id"]))

    @property
    def _evidence(self) -> Evidence | None:
        return self._setting.workflow.conditions[self._plan.target].evidence if self._plan.target else None

    def _both(self, filed: Filed) -> None:
        self._entries.append((filed, filed))

    @property
    def oldest(self) -> date | None:
        """The earliest date on a document that quotes its case, in either twin."""
        return min(self._days, default=None)

    def _text(self, document: SampleDocument) -> str:
        workflow = self._setting.workflow
        for evidence in (each.evidence for each in workflow.conditions.values()):
            name = evidence and evidence.document is document.kind and quotes_the_case(evidence) and date_fact(evidence)
            if name and (stored := document.facts[name]):
                self._days.append(workflow.calendar.day_of(document.kind.fields[name].load(stored)))
        return documents.write(self._setting.workflow, document, plainly=self._plainly)

    def _filed(self, document: SampleDocument, kind: str) -> Filed:
        name = documents.matching_name(self._setting.name_for(kind), document.kind, self._rng)
        return Filed(name, self._text(document), self._setting.case_id, kind)

    def _file_the_rest(self, difference: Difference) -> None:
        """Files the documents that both twins share. These pass, but some look as if they might not."""
        plan, setting, rng = self._plan, self._setting, self._rng
        sound = [(plan.target, document) for document in difference.shared]
        for kind in (*plan.by_setup, *plan.by_agent):
            condition = setting.workflow.conditions.get(kind)
            if condition and (evidence := condition.evidence) and kind != plan.target:
                sound += [(kind, self._passing(evidence, facts)) for facts in setting.passing_facts(evidence)]
        relate_twins(plan, sound, difference)
        for kind, document in sound:
            filed = self._filed(document, kind)
            if kind != plan.target and rng.random() < 0.3:
                misnamed = documents.matching_name(rng.choice(transposed(setting.case_id)[-3:]), document.kind, rng)
                filed = replace(filed, filename=rng.choice((documents.scanners_name(rng), misnamed)))
            self._both(filed)

    def _passing(self, evidence: Evidence, facts: dict[str, Any]) -> SampleDocument:
        document = documents.new_document(evidence.document, facts, self._rng)
        if evidence.valid_until and self._rng.random() < 0.3:
            with contextlib.suppress(NoFairPair):  # On its last valid day, if it can be.
                return NearMissMaker(self._setting, evidence, len(evidence.checks)).make_twins(document, "past-limit")[
                    0
                ]
        return document

    def _file_the_difference(self, difference: Difference, hard: bool) -> None:
        plan, rng = self._plan, self._rng
        if difference.elsewhere:
            return
        if difference.good is None:
            if evidence := self._evidence:
                for facts in self._setting.passing_facts(evidence):
                    self._entries.append((self._filed(self._passing(evidence, facts), plan.target), None))
            return
        good = replace(self._filed(difference.good, plan.target), differs=True)
        if not isinstance(bad := difference.bad, SampleDocument):
            letter = replace(good, filename=bad.filename, text=bad.text) if bad else None
            self._entries.append((good, letter))
            return
        texts = (good.text, self._text(bad))
        if difference.name != "same-twice":
            texts = documents.same_size(*texts)
        if (
            difference.name not in ("transposed-digits", "neighbour", "wrong-kind", NEIGHBOURING_UNIT)
            and rng.random() < 0.15
        ):
            good = replace(good, filename=documents.scanners_name(rng))
        if hard and difference.name == "superseded":
            good = replace(good, case_id=rng.choice((good.case_id, None)))
        elif hard and difference.name in _CLERICAL and rng.random() < 0.5:
            # Both twins start with a bad copy. In only one does the correction put it right.
            self._both(self._filed(bad, plan.target))
            right, wrong = (self._text(replace(each, remark=_CORRECTED)) for each in (difference.good, bad))
            texts = documents.same_size(right, wrong)
            good = replace(good, filename=f"corrected-{good.filename}", late=True)
        self._entries.append((replace(good, text=texts[0]), replace(good, text=texts[1])))

    def _file_neighbours(self) -> None:
        """Adds cases with almost the same id, and documents that are in order for them but not for this one."""
        setting, rng, workflow = self._setting, self._rng, self._setting.workflow
        ids = dict.fromkeys(rng.choice(near(setting.case_id)[-3:]) for near in (transposed, next_door))
        opened = self._plan.history.opened if self._plan.history else setting.now
        for case_id in ids:
            other = Setting.of(
                workflow, rng, opened, case_id, (), [each.fields for each in (setting, *self.neighbours)]
            )
            self.neighbours.append(replace(other, now=setting.now, aims=setting.aims, opened=setting.opened))
        needs = [each.evidence for each in workflow.conditions.values() if each.evidence]
        for other in self.neighbours:
            # Nothing has happened on a neighbour, so it has no earlier evidence and its clocks have not run.
            if not (evidence := self._evidence) or evidence.relies_on or any(e.clocks for e in evidence.expressions):
                continue
            text = self._text(documents.new_document(evidence.document, other.passing_facts(evidence)[0], rng))
            alike = [each for each in needs if each.document is evidence.document]
            reviews = [
                review(workflow, each, [text_row(workflow, text, setting.now)], setting.scope_for(each)).documents[0]
                for each in alike
            ]
            if all(is_another_cases(workflow, each) for each in reviews):
                name = documents.matching_name(other.name_for(self._plan.target), evidence.document, rng)
                self._both(Filed(name, text, rng.choice((other.case_id, None))))

    def _file_for_another_unit(self) -> None:
        """Adds a document that is in order for another of the case's units, where the task is about just this one."""
        plan, setting, evidence = self._plan, self._setting, self._evidence
        field = setting.workflow.per.get(plan.target)
        if not (field and evidence and evidence.unit_tests):
            return
        others = [unit for unit in units_of(setting.fields, field) if unit != setting.units[field]]
        if others and setting.workflow.per.get(plan.action or plan.target) == field:
            theirs = replace(setting, units={field: self._rng.choice(others)})
            with contextlib.suppress(NoFairPair):  # It may rely on evidence that only this unit has.
                document = documents.new_document(evidence.document, theirs.passing_facts(evidence)[0], self._rng)
                name = documents.matching_name(theirs.name_for(plan.target), evidence.document, self._rng)
                self._both(Filed(name, self._text(document), setting.case_id))

    def _numbered(self) -> tuple[list[Filed], list[Filed]]:
        """Gives each twin's documents their ids, with gaps, so that a missing document leaves no telltale hole."""
        rng, entries = self._rng, self._entries
        rng.shuffle(entries)
        entries.sort(key=lambda entry: entry[0].late)
        prefix, start = rng.choice(("DOC-", "D", "FILE-")), rng.choice((1, 100, 4000))
        numbers = sorted(rng.sample(range(start, start + 8 * len(entries) + 1), len(entries)))
        good, bad = (
            [
                replace(each, id=f"{prefix}{n}")
                for n, entry in zip(numbers, entries, strict=True)
                if (each := entry[side])
            ]
            for side in (0, 1)
        )
        return good, bad
