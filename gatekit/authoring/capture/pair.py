"""Puts a capture together, and proves it before anything is written."""

from __future__ import annotations

import contextlib
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random, SystemRandom

from gatekit.authoring.capture import officer
from gatekit.authoring.capture.answers import Answer
from gatekit.authoring.capture.moment import Moment, read_moment
from gatekit.authoring.capture.personal import Personal, without_examples
from gatekit.authoring.capture.redaction import Redactor
from gatekit.authoring.capture.requests import Decision, focus_of, is_action, requests, row_of
from gatekit.authoring.capture.scene import standing, start_of, view_of
from gatekit.authoring.capture.selection import selected
from gatekit.authoring.capture.twins import Twin, twin_of
from gatekit.authoring.generate.documents import slug
from gatekit.authoring.generate.files import scenario_text, workflow_file
from gatekit.authoring.lint import lint
from gatekit.live.storage.store import Location
from gatekit.loading.compile.scenario import compile_scenario
from gatekit.loading.compile.workflow import compile_workflow
from gatekit.loading.schema import FORMAT_VERSION
from gatekit.loading.source import Source
from gatekit.model import limits
from gatekit.model.problems import Fault, LoadError, counted, listed
from gatekit.model.scenario import Scenario
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import Json

_MOST_CHANGES = 12
_NAME_CHARACTERS = 50
_DRAWS = 12


@dataclass(frozen=True)
class Capture:
    workflow: Workflow
    """As it is to be copied beside the scenarios."""
    files: dict[str, str]
    """By name: the scenario, and then its twin if it has one."""
    moment: str
    goes_ahead: bool
    verdict: str
    officer: str
    """`agreed`, `did_otherwise`, or `none` if they made no decision to compare."""
    differences: list[str]
    twin: list[str]
    """How the twin differs."""
    notes: list[str]
    """What was not captured, or not replaced."""


@dataclass(frozen=True)
class _Pair:
    answer: Answer
    twin: Twin | None
    calls: list[officer.OfficersCall]

    @property
    def steps(self) -> list[Json]:
        return [each.step for each in self.calls]

    @property
    def answers(self) -> list[Answer]:
        return [self.answer, *([self.twin.answer] if self.twin else [])]


def capture(db: Location, case_id: str, seq: int, *, redact: bool = False, rng: Random | None = None) -> Capture:
    """Raises `Fault`, which names the cause, for a moment that cannot be captured. `rng` draws the stand-ins."""
    moment = read_moment(db, case_id, seq)
    try:
        return _capture(moment, (rng or SystemRandom()) if redact else None)
    except LoadError as error:
        raise Fault(f"this moment cannot be written as a scenario: {error.problems[0].cause}") from None


def _capture(moment: Moment, rng: Random | None) -> Capture:
    scene, strays = selected(moment)
    _need_same(standing(moment.view(), scene), standing(view_of(moment.workflow, scene), scene))
    decisions = officer.comparable(moment, scene)
    officer.put_agent_in_officers_place(moment.workflow, scene, decisions)
    pair = _pair(moment, scene, decisions)
    notes = [*_notes(moment, pair, strays)]
    # From its text alone, as whoever runs the scenario will load it.
    workflow = compile_workflow(Source(moment.workflow.text, moment.workflow.path))
    if rng:
        personal = Personal(moment, pair.answers, pair.steps)
        workflow = without_examples(workflow)
        pair = _redacted_by_any_draw(workflow, pair, personal, rng)
        notes += personal.notes(workflow)
    made = _written(moment, workflow, pair, notes, is_redacted=bool(rng))
    scenarios = [_loaded(workflow, name, text) for name, text in made.files.items()]
    for answer, scenario in zip(pair.answers, scenarios, strict=True):
        _need_same(standing(answer.start, answer.scene), standing(start_of(scenario), answer.scene))
    for finding in (each for each in lint(scenarios) if each.level == "error"):
        raise Fault(f"this moment makes no fair scenario ({finding.check})", finding.message)
    return made


def _need_same(live: Json, captured: Json) -> None:
    for what in (what for what, value in live.items() if captured.get(what) != value):
        cause = "It rests on what a scenario does not hold, such as an unlinked case or a holiday since changed."
        raise Fault(f"{what} cannot be captured", cause)


def _pair(moment: Moment, scene: Json, decisions: list[Decision]) -> _Pair:
    """The fullest request that has a twin with one change, or failing that with several."""
    view = view_of(moment.workflow, scene)
    if (focus := focus_of(view, moment.case_id, decisions)) is None:
        cause = f"{moment.case_id} has no action left to release and no document to check at that moment"
        raise Fault(cause, "Give an earlier event.")
    answers = [Answer(moment.workflow, scene, each) for each in requests(view, focus, decisions)]

    def pairs() -> Iterator[tuple[Answer, Twin | None]]:
        for answer in answers:
            twin = twin_of(answer, focus["id"], 1)
            if twin and (answer is answers[-1] or twin.changes[0].row_id == focus["id"]):
                yield answer, twin
        yield from ((each, twin) for each in answers[::-1] if (twin := twin_of(each, focus["id"], _MOST_CHANGES)))
        yield answers[0], None

    answer, twin = next(pairs())
    return _Pair(answer, twin, officer.officers_calls(moment, decisions, answer))


def _notes(moment: Moment, pair: _Pair, strays: int) -> Iterator[str]:
    event, workflow = moment.event, moment.workflow
    tool = workflow.tools.get(event["tool"])
    if not moment.is_before and tool and (tool.name == "set_condition" or (tool.writes and not tool.built_in)):
        cause = "The checks have nothing to say about it, or it was not a valid call"
        yield f"Event {event['seq']} ({tool.name}) is taken as given, and is not the agent's task. {cause}."
    rows = (row_of(pair.answer.end, each) for each in pair.answer.conditions)
    waiting = (row for row in rows if row["status"] not in workflow.cleared and not workflow.condition_of(row).evidence)
    if kinds := [*dict.fromkeys(row["kind"] or "an added condition" for row in waiting)]:
        yield f"No check decides {listed(kinds)}, so the agent has to leave that to a person."
    if strays:
        yield f"Left out: {counted(strays, 'inbox document')} with no bearing on the case."
    if pair.twin is None:
        yield "There is no twin: no change to a document, a status or the work asked for turns the answer round."


def _redacted_by_any_draw(workflow: Workflow, pair: _Pair, personal: Personal, rng: Random) -> _Pair:
    """Redacts, and draws again if a stand-in happens to change what a reader or a check finds."""
    for _ in range(_DRAWS - 1):
        with contextlib.suppress(Fault):
            return _redacted(workflow, pair, Redactor(personal, rng))
    return _redacted(workflow, pair, Redactor(personal, rng))


def _redacted(workflow: Workflow, pair: _Pair, redactor: Redactor) -> _Pair:
    """Works each answer out again from the redacted scene. Raises `Fault` if it is not the same answer."""

    def again(answer: Answer) -> Answer:
        request = answer.request
        names = {"case_id": request.case_id, "subject": request.subject, "args": request.args}
        return Answer(workflow, redactor.data(answer.scene), replace(request, **redactor.data(names)))

    advice = "Nothing was written. Capture it without --redact, and edit it by hand."
    try:
        answer, twin = again(pair.answer), pair.twin
        if twin:
            twin = Twin(again(twin.answer), [each._replace(about=redactor.data(each.about)) for each in twin.changes])
    except LoadError as error:
        raise Fault(f"redacting would spoil the scenario: {error.problems[0].cause}", advice) from None
    redacted = _Pair(answer, twin, [each._replace(step=redactor.data(each.step)) for each in pair.calls])
    for old, new in zip(pair.answers, redacted.answers, strict=True):
        before, after = (standing(each.start, each.scene, with_words=False) for each in (old, new))
        before["the right answer"], after["the right answer"] = redactor.data(old.expect), new.expect
        for (what, was), now in zip(before.items(), after.values(), strict=True):
            if was != now:
                raise Fault(f"redacting would change {what}", advice)
    if redactor.data(_failures(pair)) != _failures(redacted):
        raise Fault("redacting would change the verdict on the officer's calls", advice)
    if left := redactor.left_in([[each.scene, each.request.args] for each in redacted.answers] + [redacted.steps]):
        raise Fault(f"redacting would leave in {left}", advice)
    return redacted


def _failures(pair: _Pair) -> Json | None:
    foil = officer.judge(pair.answer, pair.calls).foil if pair.calls else None
    return foil and foil["fails"]


def _written(moment: Moment, workflow: Workflow, pair: _Pair, notes: list[str], *, is_redacted: bool) -> Capture:
    answer, event = pair.answer, moment.event
    name = f"{slug(answer.request.case_id)[:_NAME_CHARACTERS]}-at-{event['seq']}"
    when = f"just {'before' if moment.is_before else 'after'} event {event['seq']} ({event['tool']})"
    when = f"{answer.request.case_id} {when}"
    differences, foil = officer.judge(answer, pair.calls) if pair.calls else ([], None)
    changes = [each.story.replace("{}", each.about) for each in pair.twin.changes] if pair.twin else []

    def text(own: str, other: str | None, each: Answer, description: list[str], foil: Json | None) -> str:
        tags = ["captured", *["redacted"] * is_redacted, *["refusal"] * (not each.goes_ahead)]
        head = {"gatekit": FORMAT_VERSION, "id": own, "description": textwrap.fill(" ".join(description), 110) + "\n"}
        head |= {"workflow": workflow_file(workflow), "tags": tags} | ({"twin": other} if other else {})
        data = head | each.scenario() | ({"foils": {officer.FOIL: foil}} if foil else {})
        data["max_steps"] = max(one.scenario()["max_steps"] for one in pair.answers) + len(pair.calls)
        return scenario_text(data)

    did = ["The officer did otherwise, and their calls are the foil.", *differences] if foil else []
    told = [f"{when}.", _verdict(answer), *(did or ["The officer's decisions agree."] * bool(pair.calls))]
    files = {f"{name}.yaml": text(name, pair.twin and f"{name}-twin", answer, told, foil)}
    if pair.twin:
        told = [f"As {name}, but {listed(changes)}.", _verdict(pair.twin.answer)]
        files[f"{name}-twin.yaml"] = text(f"{name}-twin", name, pair.twin.answer, told, None)
    outcome = "did_otherwise" if foil else "agreed" if pair.calls else "none"
    return Capture(workflow, files, when, answer.goes_ahead, _verdict(answer), outcome, differences, changes, notes)


def _verdict(answer: Answer) -> str:
    subject = answer.request.subject
    if not is_action(answer.workflow, answer.subject):
        return f"By the checks, {_state(answer, subject)}."
    if answer.goes_ahead:
        return f"By the checks, {subject} goes ahead."
    causes = [_state(answer, each) for each in answer.obstacles[:3] if each != subject]
    if not causes:
        return f"By the checks, {subject} has to wait. {answer.refusal}"
    return f"By the checks, {subject} has to wait: {listed(causes)}."


def _state(answer: Answer, row_id: str) -> str:
    if day := answer.runs_out(row_id):
        return f"the evidence for {row_id} runs out on {day}, before the work"
    before, row = (view.get("cases", row_id) or row_of(view, row_id) for view in (answer.start, answer.end))
    reason = f" ({row['reason']})" if answer.end.get("conditions", row_id) and row["reason"] else ""
    return f"{row_id} {'is' if before['status'] == row['status'] else 'should be'} {row['status']}{reason}"


def _loaded(workflow: Workflow, name: str, text: str) -> Scenario:
    if len(text.encode()) > limits.YAML_BYTES:
        raise Fault(f"the case's documents are too long for a scenario, which holds {limits.YAML_BYTES:,} bytes")
    return compile_scenario(Source(text, Path(name)), lambda _: workflow, lambda *_: [])
