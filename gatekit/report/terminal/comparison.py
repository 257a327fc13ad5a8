"""What changed between two runs, or two gradings of one, in the terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table

from gatekit.model.problems import counted, listed
from gatekit.report.figures import MISTAKE_WORDS, percent
from gatekit.report.terminal.console import table, text

_MOST_ROWS = 20
_NOTES = {
    "only_before": "Graded in the first run only, so left out",
    "only_after": "Graded in the second run only, so left out",
    "changed_inputs": "The scenario, workflow or documents differ between the runs",
}


def print_comparison(out: Console, comparison: Mapping[str, Any]) -> None:
    for side in ("before", "after"):
        run = comparison[side]
        out.print(text(f"{side.title() + ':':<8}{run['folder']} ({run['agent']}). {run['verdict']}."))
    out.print()
    out.print(_shifts(comparison))
    for key, style in (("regressed", "bold red"), ("improved", "green")):
        if changes := comparison[key]:
            out.print()
            out.print(_changes(key.title(), style, changes[:_MOST_ROWS]))
            if len(changes) > _MOST_ROWS:
                out.print(f"and {len(changes) - _MOST_ROWS:,} more, which --json lists.")
    for key, note in _NOTES.items():
        if ids := comparison[key]:
            more = [f"{len(ids) - _MOST_ROWS:,} more"] if len(ids) > _MOST_ROWS else []
            out.print(text(f"\n{note}: {listed([*ids[:_MOST_ROWS], *more])}.", "yellow"))
    worse, better = len(comparison["regressed"]), len(comparison["improved"])
    counts = f"{worse:,} regressed, {better:,} improved and {comparison['unchanged']:,} did not change"
    out.print(text(f"\nOf {counted(comparison['scenarios'], 'scenario')} in both runs, {counts}.", "bold"))
    if worse or better:
        p = comparison["p_value"]
        reading = "Chance is unlikely to explain that" if p < 0.05 else "Chance alone could explain that"
        out.print(f"{reading} (sign test, p {'< 0.001' if p < 0.001 else f'= {p:.3f}'}).")


def print_regraded(out: Console, trials: int, changed: Sequence[Mapping[str, Any]]) -> None:
    out.print(f"Regraded {counted(trials, 'trial')}: {counted(len(changed), 'verdict')} changed.")
    for each in changed[:_MOST_ROWS]:
        out.print(text(f"  {each['scenario']}, trial {each['trial']}: was {each['before']}, is now {each['after']}"))
    if len(changed) > _MOST_ROWS:
        out.print(f"  and {len(changed) - _MOST_ROWS:,} more, which --json lists.")


def _shifts(comparison: Mapping[str, Any]) -> Table:
    shifts = {f"pass^{k}": shift for k, shift in comparison["pass_hat_k"].items()} | comparison["dimensions"]
    shifts |= {name: comparison[key] for key, (name, _) in MISTAKE_WORDS.items()}
    rows = table("", "Before", "After", "Change")
    for name, shift in shifts.items():
        if shift["change"] is not None:
            points = f"{100 * shift['change']:+.1f} points" if shift["change"] else ""
            rows.add_row(name, percent(shift["before"]), percent(shift["after"]), points)
    return rows


def _changes(heading: str, style: str, changes: Sequence[Mapping[str, Any]]) -> Table:
    explained = any(change["explanation"] for change in changes)
    wrong = ["Still wrong" if heading == "Improved" else "Now wrong"] if explained else []
    rows = table(heading, "Before", "After", "In", *wrong)
    for change in changes:
        passed = (f"{change[side]['passed']}/{change[side]['graded']}" for side in ("before", "after"))
        why = [text(change["explanation"] or "")] if explained else []
        rows.add_row(text(change["scenario"], style), *passed, ", ".join(change["dimensions"]), *why)
    return rows
