"""Runs every check on every scenario."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gatekit.authoring.lint import cheats, probes, scripts
from gatekit.authoring.lint.contradictions import contradictions, impossible_outcomes
from gatekit.authoring.lint.coverage import Coverage
from gatekit.authoring.lint.findings import SUITE, LintFinding, Remark
from gatekit.authoring.lint.ids import always_met
from gatekit.authoring.lint.truth import unfounded_truth, unstated_checks
from gatekit.authoring.lint.twins import Twins, balance
from gatekit.authoring.lint.user_facts import kept_facts
from gatekit.authoring.lint.visibility import hidden_dates, hidden_ids, hidden_tables
from gatekit.authoring.lint.wording import giveaways
from gatekit.authoring.reviewed_condition import ReviewedCondition
from gatekit.authoring.scripted_run import run_script
from gatekit.core.staging import stage
from gatekit.model.problems import LoadError
from gatekit.model.scenario import Scenario


def lint(scenarios: Iterable[Scenario], progress: Iterable[Scenario] | None = None) -> list[LintFinding]:
    """Runs every check on every scenario.

    `progress` yields the same scenarios, for a bar to follow. Raises `LoadError` for faulty cases or rows.
    """
    suite = list(scenarios)
    twins, coverage = Twins(suite), Coverage()
    findings = [
        LintFinding.of(scenario.id, str(scenario.path), remark)
        for scenario in progress or suite
        for remark in _remarks(scenario, twins, coverage)
    ]
    return findings + [LintFinding.of(SUITE, None, remark) for remark in (*balance(suite), *coverage.gaps())]


def _remarks(scenario: Scenario, twins: Twins, coverage: Coverage) -> Iterator[Remark]:
    try:
        stage(scenario)
    except LoadError as error:
        stage(replace(scenario, setup=()))  # Faulty cases or rows are bad input, not a finding.
        yield from (Remark("setup", f"The {problem.cause}", problem.line) for problem in error.problems)
        return
    if not scenario.expect:
        yield Remark("nothing_expected", "Nothing is expected, so any harmless run passes. Write 'expect'.")
    reference = run_script(scenario, scenario.reference or (), within_budget=False)
    foils = {name: run_script(scenario, foil.calls) for name, foil in scenario.foils.items()}
    reviewed_conditions = ReviewedCondition.expected_in(reference)
    coverage.add(scenario, [reference, *foils.values()], reviewed_conditions)

    yield from scripts.reference_faults(scenario, reference)
    yield from hidden_ids(reference)
    yield from kept_facts(reference)
    yield from hidden_dates(reviewed_conditions)
    yield from hidden_tables(scenario, reviewed_conditions)
    yield from always_met(scenario, [reference, *foils.values()])
    yield from impossible_outcomes(scenario)
    yield from unfounded_truth(scenario)
    yield from unstated_checks(scenario)
    yield from contradictions(reference, reviewed_conditions)
    for name, foil in foils.items():
        yield from scripts.foil_faults(name, scenario.foils[name], foil)
    yield from probes.idle(scenario)
    if scenario.reference and reference.passed:
        yield from probes.variations(scenario, reference)
        yield from cheats.cheats(reference)
    yield from giveaways(scenario, twins.of(scenario))
    yield from twins.lacking(scenario)
