"""The twin: the same scene with as little changed as turns the answer round. Each change is tried on the engine."""

from __future__ import annotations

import contextlib
import copy
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from random import Random
from typing import Any, NamedTuple

from gatekit.authoring.capture.answers import Answer, already_decided_on
from gatekit.authoring.capture.requests import Request, conditions_for, is_action, may_accept, row_of
from gatekit.authoring.capture.scene import settled, view_of
from gatekit.authoring.generate.documents import SampleDocument, slug
from gatekit.authoring.generate.setting import Aims, NoFairPair, Setting
from gatekit.authoring.generate.values import NearMissMaker, ways_to_fail
from gatekit.authoring.reviewed_condition import ReviewedCondition
from gatekit.core.reviews import evidence_scope
from gatekit.evidence.checks import DocumentReview
from gatekit.evidence.facts import Reading, as_filed, reading_of, text_row
from gatekit.model.lifecycles import APPROVED, CLEARED, COMPLETED, OPEN, SATISFIED, SUSPENDED
from gatekit.model.problems import Fault, LoadError, listed
from gatekit.model.scenario import AGENT, SETUP
from gatekit.model.tables import Record
from gatekit.synthesis.samples import evidence_goals, sample_documents, sample_value, write_document, write_fact
from gatekit.synthesis.scenario_data import Json
from gatekit.synthesis.solver import slots, solve


class Change(NamedTuple):
    row_id: str
    """The case, condition or action that it bears on."""
    story: str
    """It names no value, and has {} where `about` goes."""
    about: str
    scene: Json
    request: Request


class Twin(NamedTuple):
    answer: Answer
    changes: list[Change]


def twin_of(answer: Answer, focus: str, most: int) -> Twin | None:
    """With at most so many changes. Those that bear on the row `focus` are tried first."""
    twin = Twin(answer, [])
    while twin.answer.goes_ahead == answer.goes_ahead and len(twin.changes) < most:
        editor, is_last = _Editor(twin.answer, focus), len(twin.changes) == most - 1
        for change in editor.changes_that_block() if answer.goes_ahead else editor.changes_that_unblock():
            with contextlib.suppress(LoadError):
                after = Answer(answer.workflow, settled(answer.workflow, change.scene), change.request)
                helps = not (is_last or answer.goes_ahead) and change.row_id not in _in_the_way(after)
                if helps or after.goes_ahead != answer.goes_ahead:
                    twin = Twin(after, [*twin.changes, change])
                    break
        else:
            return None
    return twin


def _in_the_way(answer: Answer) -> list[str]:
    """The obstacles, each after the conditions that it waits for."""
    end, found = answer.end, []
    for row_id in answer.obstacles:
        behind = conditions_for(end, row) if (row := end.get("conditions", row_id)) else []
        found += [*(each["id"] for each in behind if each["status"] not in answer.workflow.cleared), row_id]
    return [*dict.fromkeys(found)]


class _Editor:
    def __init__(self, answer: Answer, focus: str) -> None:
        self._answer, self._focus, self._workflow = answer, focus, answer.workflow
        self._request, self._end, self._rng = answer.request, answer.end, Random(0)

    def _edit(self, row_id: str, story: str, about: str = "") -> Change:
        """With a copy of the scene, for the caller to change."""
        return Change(row_id, story, about or row_id, copy.deepcopy(self._answer.scene), self._request)

    def _with_status(self, row_id: str, status: str, evidence: list[str] | None = None) -> Change:
        change = self._edit(row_id, f"{{}} is {status}")
        _set_status(change.scene, row_id, status, evidence)
        return change

    def changes_that_block(self) -> Iterator[Change]:
        """A near miss in a document if there can be one, and otherwise something that has not been done."""
        ids = sorted(self._answer.conditions, key=lambda each: each != self._focus)
        rows = [row for each in ids if (row := row_of(self._end, each))["status"] in self._workflow.cleared]
        for row in (row for row in rows if row["status"] == SATISFIED):
            yield from self._near_misses(row)
        yield from (self._with_status(row["id"], OPEN.value) for row in rows)
        yield self._with_status(self._request.case_id, SUSPENDED.value)

    def _near_misses(self, row: Record) -> Iterator[Change]:
        workflow, end, reviewed = self._workflow, self._end, ReviewedCondition.in_view(self._end, row["id"])
        passing = [each for each in (reviewed.at_hand if reviewed else ()) if not each.failures]
        if not reviewed or not passing:
            return
        evidence, case = reviewed.evidence, end.case_file(row["case_id"]).case
        units = {workflow.per[row["kind"] or row["like"]]: row["unit"]} if "unit" in row else {}
        setting = Setting(workflow, self._rng, end.now, case["id"], dict(case), units=units, world=end)
        setting.aims = Aims(at_limits=False)
        good = SampleDocument(evidence.document, dict(passing[-1].reading.facts), 0)
        # Where more pass than are needed, the others would stand in for a spoilt one.
        spoilt = [each.document for each in passing[evidence.count - 1 :]]
        for number in range(len(evidence_goals(workflow, evidence))) if spoilt else ():
            ways = ways_to_fail(evidence, number) if number < len(evidence.checks) else ["past-limit"]
            for way in (each for each in (*ways, "wrong-value") if each != "wrong-unit"):
                with contextlib.suppress(NoFairPair, Fault):
                    bad = NearMissMaker(setting, evidence, number).make_twins(good, way)[1]
                    yield self._with_facts(row["id"], spoilt, _changed(good.facts, bad.facts))
        change = self._edit(row["id"], "no document that passes for {} has come in")
        _remove(change.scene, {each.document["id"] for each in passing})
        _set_status(change.scene, row["id"], OPEN.value)
        yield change

    def changes_that_unblock(self) -> Iterator[Change]:
        for row_id in sorted(_in_the_way(self._answer), key=lambda each: each != self._focus):
            if self._end.get("cases", row_id):
                yield self._with_status(row_id, APPROVED.value)
            elif not is_action(self._workflow, row := row_of(self._end, row_id)):
                yield from self._clearings(row)
                yield from self._earlier_days(row_id)
            elif row_id != self._request.subject:
                yield self._with_status(row_id, COMPLETED.value)
            else:
                yield from self._other_details()

    def _clearings(self, row: Record) -> Iterator[Change]:
        workflow, condition = self._workflow, self._workflow.condition_of(row)
        if not (reviewed := ReviewedCondition.in_view(self._end, row["id"])):
            statuses = [SATISFIED.value] if condition.decided_by else sorted(workflow.cleared - CLEARED)
            yield from (self._with_status(row["id"], status) for status in statuses)
            return
        is_agents = row["id"] in self._answer.conditions and may_accept(workflow, row, self._request.role)
        if not is_agents and len(reviewed.passing) >= reviewed.evidence.count and row["status"] != SATISFIED:
            yield self._with_status(row["id"], SATISFIED.value, reviewed.passing)
        for change in self._better_documents(reviewed):
            if not is_agents:  # Somebody else has to have accepted them.
                after = ReviewedCondition.in_view(view_of(workflow, change.scene), row["id"])
                _set_status(change.scene, row["id"], SATISFIED.value, after.passing if after else [])
            yield change if is_agents else change._replace(story=f"{change.story}, and has been accepted")

    def _better_documents(self, reviewed: ReviewedCondition) -> Iterator[Change]:
        row, evidence, end, lasting = reviewed.row, reviewed.evidence, self._end, self._days_until_the_work()
        seen = already_decided_on(row_of(self._answer.start, row["id"]))
        # One that was referred back, or has expired, stays as it was. Another has to come in.
        documents = [each for each in self._answer.offered_for(reviewed) if each.document["id"] not in seen]
        if row["status"] == SATISFIED:
            documents = [each for each in reviewed.at_hand if each.document["id"] in row["evidence"]]
        for each in reversed(documents):
            if facts := self._passing_facts(reviewed, each, lasting):
                yield self._with_facts(row["id"], [each.document], _changed(each.reading.facts, facts))
        for each in (each for each in reviewed.at_hand if each.document["added_by"] == AGENT and not each.failures):
            change = self._edit(row["id"], "somebody else filed {}", each.document["id"])
            _entry(change.scene, each.document["id"])["stood"]["added_by"] = SETUP
            yield change
        case = end.case_file(row["case_id"]).case
        texts = sample_documents(
            self._workflow, evidence, case, end.now, self._rng, world=end, lasting=lasting, condition=row
        )
        for wanted in dict.fromkeys((max(evidence.count - len(reviewed.passing), 1), evidence.count)) if texts else ():
            change = self._edit(row["id"], "a document that passes for {} has come in")
            free = (new for n in itertools.count(1) if not end.get("documents", new := f"documents-{n}"))
            for text, document_id in zip((texts or [])[:wanted], free, strict=False):
                filed = {"id": document_id, "case_id": case["id"], "filename": f"{slug(evidence.document.name)}.txt"}
                change.scene["documents"].append(filed | {"text": text})
            yield change

    def _passing_facts(self, reviewed: ReviewedCondition, document: DocumentReview, lasting: int) -> Json | None:
        """The document's own, with those changed that fail."""
        evidence, facts = reviewed.evidence, dict(document.reading.facts)
        goals = evidence_goals(self._workflow, evidence, lasting)
        scope, free = (
            replace(evidence_scope(self._end, reviewed.row), doc=facts),
            slots("doc", evidence.document.fields),
        )
        for slot in free:
            if slot.get(scope) is None and any(each.reads(slot) and each.distance(scope) for each in goals):
                slot.put(scope, sample_value(slot.name, slot.type, scope.now, self._rng))
        return facts if solve(goals, free, scope, self._rng) and facts != document.reading.facts else None

    def _days_until_the_work(self) -> int:
        starts, day_of = self._answer.work_starts, self._workflow.calendar.day_of
        return max((day_of(starts) - day_of(self._end.now)).days, 0) if starts else 0

    def _other_details(self) -> Iterator[Change]:
        booking, args = self._request.booking, dict(self._request.args)
        if booking and solve(booking.goals, slots("args", booking.details), self._answer.call_scope(args), self._rng):
            yield self._asking_for(self._request.subject, args)

    def _earlier_days(self, row_id: str) -> Iterator[Change]:
        """The work, on each day of the last week that a condition's evidence covers."""
        booking, args, last = self._request.booking, self._request.args, self._answer.runs_out(row_id)
        if booking and last and (name := booking.argument_for(booking.work.at)):
            declared = booking.tool.params[name]
            too_late = self._days_until_the_work() - (last - self._workflow.calendar.day_of(self._end.now)).days
            for days in range(too_late, too_late + 7):
                earlier = declared.store(declared.load(args[name]) - timedelta(days))
                yield self._asking_for(row_id, args | {name: earlier})

    def _asking_for(self, row_id: str, args: Json) -> Change:
        changed = listed(name for name in args if args[name] != self._request.args[name])
        change = self._edit(row_id, f"the task asks for another {changed}")
        return change._replace(request=replace(self._request, args=args))

    def _with_facts(self, row_id: str, documents: list[Record], changed: Json) -> Change:
        change = self._edit(row_id, f"the documents for {{}} differ in {listed(map(repr, changed))}")
        if len(documents) == 1:
            change = change._replace(story=f"{{}} differs in {listed(map(repr, changed))}", about=documents[0]["id"])
        for document in documents:
            entry = _entry(change.scene, document["id"])
            if attested := entry["stood"].get("attested"):
                attested["facts"] |= changed
            if (read := as_filed(self._workflow, document)).kind is reading_of(self._workflow, document).kind:
                entry["text"] = self._rewritten(document["text"], read, changed)
                entry["stood"].pop("reading", None)
        return change

    def _rewritten(self, text: str, read: Reading, changed: Json) -> str:
        """The text with these facts put where the old ones were. If that does not read back, a plain new text."""
        kind, facts = read.kind, {**read.facts, **changed}
        assert kind is not None
        lines = text.split("\n")
        for name, value in changed.items():
            written, label = write_fact(kind.fields[name], value), kind.labels[name][0]
            places = [each for each in read.mentions if each.field == name and 0 < each.line <= len(lines)]
            for _, number, old in places:
                head, found, tail = lines[number - 1].rpartition(old) if old else ("", "", "")
                lines[number - 1] = f"{head}{written}{tail}" if found else f"{lines[number - 1].rstrip()} {written}"
            if not places:
                lines.insert(len(lines) - (not lines[-1]), f"{label}: {written}")
        again = reading_of(self._workflow, text_row(self._workflow, text := "\n".join(lines), self._end.now))
        return text if (again.kind, again.facts) == (kind, facts) else write_document(kind, facts)


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> Json:
    return {name: value for name, value in new.items() if value != old[name]}


def _remove(scene: Json, ids: set[str]) -> None:
    scene["documents"] = [each for each in scene["documents"] if each["id"] not in ids]
    for row in (row for case in scene["cases"] for row in case["stood"].get("conditions", ())):
        row["evidence"] = [each for each in row.get("evidence", ()) if each not in ids]
        row["rejected"] = [each for each in row.get("rejected", ()) if each["document"] not in ids]


def _entry(scene: Json, document_id: str) -> Json:
    entry: Json = next(each for each in scene["documents"] if each["id"] == document_id)
    return entry


def _set_status(scene: Json, row_id: str, status: str, evidence: list[str] | None = None) -> None:
    for case in scene["cases"]:
        for row in (case, *case["stood"].get("conditions", ()), *case["stood"].get("actions", ())):
            if row["id"] == row_id:
                for name in ("reason", "evidence", "note", "imported"):
                    row.pop(name, None)
                row |= {"status": status} | ({"evidence": evidence} if evidence else {})
