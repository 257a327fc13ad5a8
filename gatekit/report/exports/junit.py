"""A run as JUnit XML: a suite for each scenario, and a case for each trial."""

from __future__ import annotations

from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from gatekit.grading.records import GradedTrial, failures
from gatekit.grading.summary import ScenarioTally
from gatekit.harness.runs.results import Results
from gatekit.report.figures import unfinished
from gatekit.report.terminal.console import printable


def junit(results: Results) -> Iterator[str]:
    """A run as JUnit XML. A trial that was never played is an error, so that an unfinished run cannot show as green."""
    k, tallies = results.settings.k, results.tally.scenarios.values()
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield f"<testsuites {_attributes(name=f'gatekit: {results.settings.agent}')} {_counts(k, *tallies)}>\n"
    for each in tallies:
        scenario, unplayed = each.scenario, set(range(1, k + 1))
        yield f' <testsuite {_attributes(name=scenario.id)} {_counts(k, each)} skipped="0">\n'
        if each.not_checked:
            unchecked = (f"<property {_attributes(name=name, value='not checked')}/>" for name in each.not_checked)
            yield f"  <properties>{''.join(unchecked)}</properties>\n"
        for trial in results.trials_of(scenario):
            unplayed.remove(trial["trial"])
            yield _case(scenario.id, trial["trial"], trial.get("seconds", 0), _outcome(trial) + _caveat(trial))
        for number in sorted(unplayed):
            kind, message = "not played", "The run did not finish."
            if (begun := results.tally.unfinished) and (begun["scenario"], begun["trial"]) == (scenario.id, number):
                kind, message = "unfinished", " ".join(unfinished({"unfinished": begun}))
            yield _case(scenario.id, number, 0, f"<error {_attributes(type=kind, message=message)}/>")
        yield " </testsuite>\n"
    yield "</testsuites>\n"


def _attributes(**values: object) -> str:
    # XML cannot hold most control characters, even escaped.
    return " ".join(f"{name}={quoteattr(printable(value))}" for name, value in values.items())


def _counts(k: int, *scenarios: ScenarioTally) -> str:
    graded, passed = sum(each.verdicts.graded for each in scenarios), sum(each.verdicts.passed for each in scenarios)
    tests = k * len(scenarios)
    return _attributes(tests=tests, failures=graded - passed, errors=tests - graded)


def _case(scenario_id: str, number: int, seconds: float, outcome: str) -> str:
    named = _attributes(classname=scenario_id, name=f"{scenario_id} trial {number}", time=f"{seconds:.3f}")
    return f"  <testcase {named}>{outcome}</testcase>\n"


def _caveat(trial: GradedTrial) -> str:
    lines = [f"{name}: not checked, since no judge gave an opinion." for name in trial.get("not_checked", ())]
    return f"<system-out>{' '.join(lines)}</system-out>" if lines else ""


def _outcome(trial: GradedTrial) -> str:
    if trial["verdict"] == "error":
        kind = "outage" if trial["ended_by"] == "outage" else "not graded"
        return f"<error {_attributes(type=kind, message=trial.get('error', 'The provider failed.'))}/>"
    if not (failed := failures(trial)):
        return ""
    dimensions = ", ".join(dict.fromkeys(score["dimension"] for score in failed))
    lines = escape(printable("\n".join(f"{score['dimension']}: {score['explanation']}" for score in failed)))
    return f"<failure {_attributes(type=dimensions, message=failed[0]['explanation'])}>{lines}</failure>"
