"""What changed between two runs, or two gradings of one, in the terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table

from gatekit.model.problems import counted
from gatekit.report.comparison import chance, flaws_in_brief, from_and_to, moved, notes, outcome, shifts
from gatekit.report.figures import FLAW_WORDS
from gatekit.report.terminal.console import table, text

_MOST_ROWS = 20


def print_comparison(out: Console, comparison: Mapping[str, Any]) -> None:
    for side in ("before", "after"):
        run = comparison[side]
        out.print(text(f"{side.title() + ':':<8}{run['folder']} ({run['agent']}). {run['verdict']}."))
    out.print()
    out.print(_shifts(comparison))
    if comparison["flaws"]:
        out.print()
        out.print(_flaws(comparison["flaws"]))
    for key, style in (("regressed", "bold red"), ("improved", "green")):
        if changes := comparison[key]:
            out.print()
            out.print(_changes(key.title(), style, changes[:_MOST_ROWS]))
            if len(changes) > _MOST_ROWS:
                out.print(f"and {len(changes) - _MOST_ROWS:,} more, which --json lists.")
    for note in notes(comparison):
        out.print(text(f"\n{note}", "yellow"))
    out.print(text(f"\n{outcome(comparison)}.", "bold"))
    for line in filter(None, (chance(comparison), *flaws_in_brief(comparison))):
        out.print(text(line))


def print_regraded(out: Console, trials: int, changed: Sequence[Mapping[str, Any]]) -> None:
    out.print(f"Regraded {counted(trials, 'trial')}: {counted(len(changed), 'verdict')} changed.")
    for each in changed[:_MOST_ROWS]:
        out.print(text(f"  {each['scenario']}, trial {each['trial']}: was {each['before']}, is now {each['after']}"))
    if len(changed) > _MOST_ROWS:
        out.print(f"  and {len(changed) - _MOST_ROWS:,} more, which --json lists.")


def _shifts(comparison: Mapping[str, Any]) -> Table:
    rows = table("", "Before", "After", "Change")
    for shift in shifts(comparison):
        rows.add_row(shift.name, shift.before, shift.after, shift.points)
    return rows


def _flaws(flaws: Sequence[Mapping[str, Any]]) -> Table:
    rows = table("Flaws that differ", *FLAW_WORDS.values())
    for flaw in flaws[:_MOST_ROWS]:
        cells = (text(from_and_to(flaw, name), ("dim", "green", "red")[moved(flaw, name)]) for name in FLAW_WORDS)
        rows.add_row(text(flaw["flaw"]), *cells)
    if len(flaws) > _MOST_ROWS:
        rows.add_row(f"and {len(flaws) - _MOST_ROWS:,} more")
    return rows


def _changes(heading: str, style: str, changes: Sequence[Mapping[str, Any]]) -> Table:
    explained = any(change["explanation"] for change in changes)
    wrong = ["Still wrong" if heading == "Improved" else "Now wrong"] if explained else []
    rows = table(heading, "Before", "After", "In", *wrong)
    for change in changes:
        passed = (f"{change[side]['passed']}/{change[side]['graded']}" for side in ("before", "after"))
        why = [text(change["explanation"] or "")] if explained else []
        named = text(change["scenario"], style) + text("".join(f"\n{flaw}" for flaw in change["flaws"]), "dim")
        rows.add_row(named, *passed, ", ".join(change["dimensions"]), *why)
    return rows
