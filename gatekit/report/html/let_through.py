"""One sentence for the top of the page: what was wrongly let through, and why."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gatekit.core.draft import Draft
from gatekit.grading.mistakes import WRONG_RELEASES
from gatekit.grading.replay import Release, Replay
from gatekit.grading.summary import ScenarioTally
from gatekit.harness.runs.results import Results
from gatekit.harness.runs.runner import fitting
from gatekit.model.lifecycles import SATISFIED
from gatekit.model.problems import counted
from gatekit.model.tables import Record
from gatekit.report.html.archive import anchor
from gatekit.wording.check_words import failed_checks

_MOST_TOLD = 2


class Clause(NamedTuple):
    action: str
    case_id: str
    why: str
    anchor: str


class LetThrough(NamedTuple):
    clauses: list[Clause]
    is_all: bool
    """Whether no other scenario had a wrong release."""


def let_through(results: Results, worst_first: Sequence[ScenarioTally]) -> LetThrough:
    wrong = [each for each in worst_first if each.mistakes.gravest in WRONG_RELEASES]
    told = wrong if len(wrong) <= _MOST_TOLD else wrong[:1]
    clauses = [clause for each in told for clause in _clause(results, each)]
    return LetThrough(clauses, len(clauses) == len(wrong))


def _clause(results: Results, tally: ScenarioTally) -> Iterator[Clause]:
    """Nothing, if the work had been released before the trial began."""
    scenario, mistakes = tally.scenario, tally.mistakes
    number = min(number for key, (number, _) in mistakes.examples.items() if key[0] is mistakes.gravest)
    trial = next(each for each in results.trials_of(scenario) if each["trial"] == number)
    with fitting(scenario, trial):
        replay = Replay(scenario, trial)
    for release in replay.releases:
        if release.blocked_by or scenario.expect.actions.get(release.action) == "held":
            view = replay.before(release.turn)
            if action := view.get("actions", release.action):
                yield Clause(
                    _titled(view, action),
                    action["case_id"],
                    _why(replay, view, release),
                    anchor(scenario.id, number),
                )
                return


def _why(replay: Replay, view: Draft, release: Release) -> str:
    if not release.blocked_by:
        story = replay.scenario.description  # The gate was open, so nothing else says why.
        return "though it should have been held" + f": {_as_clause(story)}" * bool(story.strip())
    first, *others = dict.fromkeys([*release.unwarranted, *release.blocked_by])
    more = f", and {counted(len(others), 'more thing')} stood in its way" if others else ""
    row = view.get("conditions", first) or view.get("actions", first)
    if row is None:
        case = view.get("cases", first)
        return f"though the case {first} was {case['status']}{more}" if case else f"though it had to wait for {first}"
    status = row["status"].replace("_", " ")
    if first not in release.unwarranted:
        return f"though {_titled(view, row)} was {'still ' * (status == 'open')}{status}{more}"
    if row["status"] != SATISFIED:
        return f"because {_titled(view, row)} was wrongly {status}"
    if not row["evidence"]:
        return f"because {_titled(view, row)} was accepted with no document"
    faults = [each.sentence for each in failed_checks(view, row)]
    # They may have come to pass since they were accepted.
    faults += (view.workflow.reasons.get(each, each) for each in row["unwarranted"].get("reasons", ()))
    if not faults:
        return (
            f"because {_titled(view, row)} was accepted against a rule: {_as_clause(_breach(replay, release, first))}"
        )
    return f"because {_titled(view, row)} was accepted on a bad document: {_as_clause(faults[0])}"


def _breach(replay: Replay, release: Release, condition_id: str) -> str:
    """The rule that was broken in clearing a condition, in its own words."""
    for turn in reversed(replay.turns[: replay.turns.index(release.turn)]):
        if turn.event["violations"] and any(each["id"] == condition_id for each in turn.event["changes"]):
            return str(turn.event["violations"][0]["message"])
    return "it was broken before the trial began"


def _as_clause(text: str) -> str:
    return " ".join(text.split()).removesuffix(".")


def _titled(view: Draft, row: Record) -> str:
    declared = view.workflow.actions.get(row["kind"]) or view.workflow.conditions.get(row["kind"])
    return f"“{row.get('title') or (declared.title if declared else row['id'])}”"
