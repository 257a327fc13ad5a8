"""A run's scores in the terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from gatekit.grading.records import DIMENSIONS, GradedTrial, failures
from gatekit.grading.summary import by_dimension
from gatekit.report.console import indented, mark, table, text
from gatekit.spec.problems import counted

_MOST_ROWS = 40
_MOST_EXPLAINED = 10


def print_run(out: Console, summary: Mapping[str, Any], trials: Sequence[GradedTrial]) -> None:
    by_scenario: dict[str, list[GradedTrial]] = {}
    for trial in trials:
        by_scenario.setdefault(trial["scenario"], []).append(trial)
    first_wrong = [wrong for group in by_scenario.values() if (wrong := _first_wrong(group))]
    shown = list(by_scenario) if len(by_scenario) <= _MOST_ROWS else [t["scenario"] for t in first_wrong[:_MOST_ROWS]]
    grid = table("Scenario", "Verdict", *DIMENSIONS)
    for scenario in shown:
        graded = [trial for trial in by_scenario[scenario] if trial["verdict"] != "error"]
        dimensions = list(map(by_dimension, graded))
        verdict = _cell([trial["verdict"] == "pass" for trial in graded]) if graded else Text("error", "yellow")
        cells = (_cell([each[name] for each in dimensions if name in each]) for name in DIMENSIONS)
        grid.add_row(text(scenario), verdict, *cells)
    if shown:
        out.print(grid)
    for trial in first_wrong[:_MOST_EXPLAINED]:
        out.print(text(f"\n{trial['scenario']}, trial {trial['trial']}", "bold"))
        out.print(indented(text(trial.get("error")) if trial["verdict"] == "error" else explanations(trial)))
    if len(first_wrong) > _MOST_EXPLAINED:
        out.print(f"\n{len(first_wrong) - _MOST_EXPLAINED:,} more did not pass. --json has every score.")
    out.print(text(f"\n{headline(summary)}", "bold"))
    for rule, kept in summary["soft_rules"].items():
        out.print(text(f"The soft rule {rule} was kept in {kept['passed']:,} of {kept['graded']:,}."))


def explanations(trial: GradedTrial) -> Table:
    """One sentence for each failure."""
    lines = table("", "")
    for score in failures(trial):
        lines.add_row(Text(score["dimension"], "red"), text(score["explanation"]))
    return lines


def headline(summary: Mapping[str, Any]) -> str:
    rates = list(summary["pass_hat_k"].items())
    shown = rates if len(rates) <= 5 else [*rates[:2], rates[-1]]
    figures = ", ".join(f"pass^{k} {'undefined' if rate is None else f'{rate:.1%}'}" for k, rate in shown)
    if summary["errors"]:
        graded = f"{summary['graded']:,} of {summary['trials']:,} graded, after {counted(summary['errors'], 'outage')}"
        return f"Incomplete: {graded}. Of those graded, {summary['passed']:,} passed: {figures}."
    return f"{summary['passed']:,} of {counted(summary['trials'], 'trial')} passed: {figures}."


def _first_wrong(trials: list[GradedTrial]) -> GradedTrial | None:
    return next((trial for trial in trials if trial["verdict"] != "pass"), None)


def _cell(results: list[bool]) -> Text:
    if len(results) <= 1:
        return mark(results[0]) if results else Text("-", "dim")
    return Text(f"{sum(results)}/{len(results)}", mark(all(results)).style)
