"""Puts the page together."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

import jinja2
from markupsafe import Markup

from gatekit.grading.records import DIMENSIONS, GradedTrial, failures
from gatekit.grading.replay import Replay
from gatekit.grading.summary import is_complete
from gatekit.harness.runs.results import Results
from gatekit.harness.runs.runner import fitting
from gatekit.model.scenario import Scenario
from gatekit.report import figures
from gatekit.report.html import steps
from gatekit.report.html.archive import Archive
from gatekit.report.html.documents import excerpts
from gatekit.report.html.gate_graph import gate_graph
from gatekit.report.html.templating import asset, environment, policy_hash
from gatekit.report.tones import tone_rules

ROWS_AT_A_TIME = 50
# Control characters, those that reorder the text after them, and halves of a character.
_UNSHOWABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def page(results: Results) -> Iterator[str]:
    archive, rows = Archive(_trial, len(results.scenarios)), []
    # The worst first, so that the plain trials are theirs.
    tallies = sorted(
        results.tally.scenarios.values(),
        key=lambda each: (each.first_wrong is None, each.verdicts.passed / (each.verdicts.graded or 1)),
    )
    for each in tallies:
        plain_trial = each.first_wrong["trial"] if each.first_wrong else None
        rows.append((each, archive.add(each.scenario, results.trials_of(each.scenario), plain_trial)))
    archive.seal()
    summary, script = results.tally.summary(), asset(__package__, "page.js")
    anchors = {(each.scenario.id, group.numbers[0]): group.anchor for each, groups in rows for group in groups}
    return _template("page.html").generate(
        settings=results.settings,
        summary=summary,
        complete=is_complete(summary),
        outage=figures.first_outage(results.tally),
        workflows=list(dict.fromkeys(scenario.workflow.title for scenario in results.scenarios)),
        rows=rows,
        rows_at_a_time=ROWS_AT_A_TIME,
        anchors=anchors,
        archive=archive,
        style=Markup(tone_rules(good=".pass", bad=".fail", warn=".error, .mixed") + asset(__package__, "page.css")),
        script=Markup(script),
        script_hash=Markup(policy_hash(script)),
    )


def _trial(scenario: Scenario, trial: GradedTrial, anchor: str) -> str:
    with fitting(scenario, trial):
        replay = Replay(scenario, trial)
    return _template("trial.html").render(
        scenario=scenario,
        trial=trial,
        anchor=anchor,
        failed=failures(trial),
        first_wrong=steps.first_wrong_step(trial),
        timeline=list(steps.timeline(replay, trial)),
        excerpts=excerpts(replay),
        graph=gate_graph(replay, anchor),
        changes=list(steps.row_changes(replay, trial)),
    )


def _visible(value: object) -> object:
    if type(value) is str and not value.isprintable():
        return _UNSHOWABLE.sub(lambda match: ascii(match[0])[1:-1], value.replace("\r\n", "\n"))
    return value


@functools.cache
def _template(name: str) -> jinja2.Template:
    templates = environment(__package__, finalize=_visible)
    templates.globals |= {"DIMENSIONS": DIMENSIONS, "figures": figures}
    templates.filters |= {"percent": figures.percent, "span": figures.span, "number": "{:,}".format}
    templates.filters |= {"clip": steps.clip, "show": steps.show, "show_result": steps.show_result}
    return templates.get_template(name)
