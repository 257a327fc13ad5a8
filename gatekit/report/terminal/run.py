"""A run's scores in the terminal."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from gatekit.grading.rates import Count
from gatekit.grading.records import GradedTrial, failures
from gatekit.grading.summary import ScenarioTally, Tally
from gatekit.harness.runs.results import Results
from gatekit.model.problems import counted
from gatekit.report.figures import (
    FLAW_WORDS,
    MISTAKE_WORDS,
    asides,
    deed,
    dimension_words,
    dimensions_of,
    headline,
    not_checked,
    pairs_headline,
    percent,
    pooled_tags,
    share,
    span,
    unfinished,
)
from gatekit.report.terminal.console import indented, mark, table, text

_MOST_ROWS = 40
_MOST_EXPLAINED = 5
_MOST_TAGS = 20
_MOST_FAILURES = 5


def print_run(out: Console, tally: Tally) -> None:
    summary, every = tally.summary(), list(tally.scenarios.values())
    wrong = [each for each in every if each.first_wrong]
    if shown := every if len(every) <= _MOST_ROWS else wrong[:_MOST_ROWS]:
        out.print(_grid(shown, tally.unfinished and tally.unfinished["scenario"]))
    for trial in filter(None, (each.first_wrong for each in wrong[:_MOST_EXPLAINED])):
        out.print(text(f"\n{trial['scenario']}, trial {trial['trial']}", "bold"))
        if description := tally.scenarios[trial["scenario"]].scenario.description.strip():
            out.print(indented(text(f"Scenario: {description}", "dim")))
        out.print(indented(text(trial.get("error")) if trial["verdict"] == "error" else explanations(trial)))
    if len(wrong) > _MOST_EXPLAINED:
        out.print(f"\n{len(wrong) - _MOST_EXPLAINED:,} more did not pass. The report that --out writes has every one.")
    if summary["graded"] > 1:
        _print_figures(out, summary)
    out.print(text(f"\n{pairs}" if (pairs := pairs_headline(summary)) else "", "bold"))
    out.print(text(headline(summary), "" if pairs else "bold"))
    for line in unfinished(summary):
        out.print(text(line, "yellow"))
    if caveat := not_checked(summary):
        out.print(text(caveat, "yellow"))
    for aside in asides(summary):
        out.print(text(aside))


def explanations(trial: GradedTrial) -> Table:
    """One sentence for each failure."""
    lines = table("", "")
    for score in failures(trial):
        lines.add_row(Text(score["dimension"], "red"), text(score["explanation"]))
    return lines


def run_json(results: Results, **more: object) -> Iterator[str]:
    """`{summary, trials}` in pieces, so that a long run is never in memory at once."""
    yield json.dumps({"summary": results.tally.summary(), **more})[:-1] + ', "trials": ['
    lines = (line for scenario in results.scenarios for line in results.lines_of(scenario))
    for number, line in enumerate(lines):
        yield ("," if number else "") + (line.decode() if line.isascii() else json.dumps(json.loads(line)))
    yield "]}\n"


def _grid(scenarios: Sequence[ScenarioTally], under_way: str | None) -> Table:
    dimensions = dimensions_of(scenarios)
    grid = table("Scenario", "Verdict", *dimensions)
    for each in scenarios:
        unplayed = "unfinished" if each.scenario.id == under_way else "not played"
        ungraded = Text("error" if each.errors else unplayed, "yellow")
        cells = (
            Text("not checked", "yellow")
            if each.not_checked[name] and name not in each.counts
            else _cell(each.counts.get(name))
            for name in dimensions
        )
        grid.add_row(text(each.scenario.id), _cell(each.verdicts) if each.verdicts.graded else ungraded, *cells)
    return grid


def _cell(count: Count | None) -> Text:
    if count is None:
        return Text("-", "dim")
    whole = mark(count.passed == count.graded)
    return whole if count.graded == 1 else Text(f"{count.passed}/{count.graded}", whole.style)


def _print_figures(out: Console, summary: Mapping[str, Any]) -> None:
    k = str(summary["k"])
    columns = {"pass^1": ("1", "pass_hat_k"), f"pass^{k}": (k, "pass_hat_k")}
    if k != "1":
        columns[f"pass@{k}"] = (k, "pass_at_k")
    parts = [("All", summary), *summary["dimensions"].items()]
    tags = pooled_tags(summary)
    parts += [(f"tag {tag}", part) for tag, part in tags.items()][:_MOST_TAGS]
    rates = table("With 95% intervals", *columns, "Doing nothing")
    for name, part in parts:
        cells = (_estimate(part["estimates"][j][measure]) for j, measure in columns.values())
        rates.add_row(text(dimension_words(name)), *cells, "" if part["floor"] is None else _right(part["floor"]))
    floors = table("Floors", "Scenarios", *["Pairs"] * bool(summary["pairs"]["of"]))
    for agent, habit in (("noop", "does nothing"), ("blind", "sees no document's text")):
        floors.add_row(
            f"{agent}, which {habit}", *(_right(rate) for rate in summary["floors"][agent].values() if rate is not None)
        )
    mistakes = table("", "", "")
    for key, (name, where) in MISTAKE_WORDS.items():
        if (made := summary[key])["of"]:
            where += ". Wording not checked" * (key == "false_claims" and "not_checked" in summary)
            mistakes.add_row(name, _estimate(made), f"{made['trials']:,} of {counted(made['of'], 'trial')} {where}")
    common = table("Commonest failures", "Trials", "Scenarios")
    for each in summary["mistakes"][:_MOST_FAILURES]:
        common.add_row(text(f"{deed(each)}: {each['subject']}"), f"{each['trials']:,}", f"{each['scenarios']:,}")
    if len(tags) > _MOST_TAGS:
        rates.add_row(f"and {counted(len(tags) - _MOST_TAGS, 'more tag')}")
    for section in (rates, floors, _flaws(summary["flaws"]), mistakes, common):
        if section.row_count:
            out.print()
            out.print(section)


def _flaws(flaws: Mapping[str, Any]) -> Table:
    shown = ("caught", "twin_accepted")
    rows = table("Least often caught first", *(FLAW_WORDS[name] for name in shown))
    for flaw, shares in list(flaws.items())[:_MOST_TAGS]:
        rows.add_row(text(flaw), *(share(shares[name]) for name in shown))
    if len(flaws) > _MOST_TAGS:
        rows.add_row(f"and {len(flaws) - _MOST_TAGS:,} more")
    return rows


def _right(rate: float | None) -> str:
    return f"{percent(rate):>6}"


def _estimate(estimate: Mapping[str, Any]) -> Text:
    return Text.assemble(
        _right(estimate["rate"]), (f" ({span(estimate['interval'])})" * bool(estimate["interval"]), "dim")
    )
