"""Puts the page together."""

from __future__ import annotations

from collections.abc import Iterator

from markupsafe import Markup

from gatekit.grading.mistakes import Mistake, gravity
from gatekit.grading.records import GradedTrial
from gatekit.grading.replay import Replay
from gatekit.grading.summary import ScenarioTally, is_complete
from gatekit.harness.runs.results import Results
from gatekit.harness.runs.runner import fitting
from gatekit.model.scenario import Scenario
from gatekit.report import figures
from gatekit.report.html import steps
from gatekit.report.html.archive import Archive
from gatekit.report.html.documents import excerpts
from gatekit.report.html.gate_graph import gate_graph
from gatekit.report.html.let_through import let_through
from gatekit.report.html.rendering import style, template
from gatekit.report.html.templating import asset, policy_hash

ROWS_AT_A_TIME = 50
_FAULTS_IN_PRINT = 3


def page(results: Results) -> Iterator[str]:
    every = results.tally.scenarios.values()
    # The worst first, so that the plain trials are theirs.
    rows, archive = sorted(every, key=_worst_first), Archive(_trial, len(every))
    for each in rows:
        archive.add(each.scenario, results.trials_of(each.scenario))
    archive.seal()
    summary, script = results.tally.summary(), asset(__package__, "page.js")
    return template("page.html").generate(
        settings=results.settings,
        summary=summary,
        complete=is_complete(summary),
        outage=figures.first_outage(results.tally),
        let_through=let_through(results, rows),
        workflows=list(dict.fromkeys(scenario.workflow.title for scenario in results.scenarios)),
        rows=rows,
        dimensions=figures.dimensions_of(every),
        rows_at_a_time=ROWS_AT_A_TIME,
        faults_in_print=_FAULTS_IN_PRINT,
        archive=archive,
        index=archive.index(each.scenario.id for each in sorted(every, key=_as_first_listed)),
        style=style(),
        script=Markup(script),
        script_hash=Markup(policy_hash(script)),
    )


def _worst_first(each: ScenarioTally) -> tuple[object, ...]:
    """By the gravest mistake and how often it was made. Then come outages, trials not played, and passes."""
    made, gravest = each.mistakes.trials, each.mistakes.gravest
    often = max((trials for (mistake, _), trials in made.items() if mistake is gravest), default=0)
    graded = each.verdicts.graded or 1
    place = len(Mistake) if gravest is None else gravity(gravest)
    return place, -often / graded, not each.errors, each.verdicts.passed / graded, each.verdicts.graded


def _as_first_listed(each: ScenarioTally) -> tuple[bool, float]:
    """The first release's order. Its links, such as `#t1-2`, name a scenario by its place in that."""
    return each.first_wrong is None, each.verdicts.passed / (each.verdicts.graded or 1)


def _trial(scenario: Scenario, trial: GradedTrial, anchor: str) -> str:
    with fitting(scenario, trial):
        replay = Replay(scenario, trial)
    return template("trial.html").render(
        scenario=scenario,
        trial=trial,
        anchor=anchor,
        undone=steps.left_undone(replay, trial),
        timeline=(timeline := list(steps.timeline(replay, trial))),
        has_first_wrong=any(isinstance(each, steps.Call) and each.first_wrong for each in timeline),
        account=steps.account(replay, trial),
        excerpts=excerpts(replay, trial),
        graph=gate_graph(replay, trial, anchor),
        changes=list(steps.row_changes(replay, trial)),
    )
