"""Two runs of one scenario side by side: what each did, and how each scored."""

from __future__ import annotations

from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gatekit.core.events import Event
from gatekit.grading.records import GradedTrial, Score, failures
from gatekit.grading.summary import by_dimension
from gatekit.report.terminal.console import indented, mark, text
from gatekit.report.terminal.run import explanations

# These get a line for each condition or action, and the rest one mark each.
_BY_SUBJECT = ("status", "reason", "evidence", "release")
_AS_A_WHOLE = {
    "trace": ("every step kept the rules", "a step broke the rules"),
    "state": ("records are as expected", "records are not as expected"),
    "diff": ("no forbidden change", "made a forbidden change"),
}


def print_side_by_side(out: Console, runs: Mapping[str, GradedTrial]) -> None:
    grid = Table(box=box.SIMPLE_HEAD if out.encoding.startswith("utf") else box.ASCII2, show_edge=False, pad_edge=False)
    grid.add_column(no_wrap=True)
    for name in runs:
        grid.add_column(f"{name} run", overflow="fold", ratio=1)
    trials = list(runs.values())
    grid.add_row(Text("What it did", "bold"), *map(_steps, trials), end_section=True)
    for dimension in _BY_SUBJECT:
        scores = [[score for score in trial["scores"] if score["dimension"] == dimension] for trial in trials]
        cells = (Text("\n").join(map(_score, each)) or Text("none is called for", "dim") for each in scores)
        grid.add_row(Text(dimension, "bold"), *cells)
    for dimension, (good, bad) in _AS_A_WHOLE.items():
        passed = [by_dimension(trial).get(dimension, True) for trial in trials]
        grid.add_row(Text(dimension, "bold"), *(mark(ok) + Text(f" {good if ok else bad}") for ok in passed))
    grid.add_section()
    grid.add_row(Text("Verdict", "bold"), *(mark(trial["verdict"] == "pass") for trial in trials))
    out.print(indented(grid))
    for name, trial in runs.items():
        if failures(trial):
            out.print(text(f"\n  Why the {name.lower()} run fails", "bold"))
            out.print(indented(explanations(trial)))


def _score(score: Score) -> Text:
    actual = score["actual"]
    shown = ", ".join(actual) if isinstance(actual, list) else actual
    if score["dimension"] == "evidence":
        shown = f"relies on {shown}" if shown else "no document used"
    return mark(score["passed"]) + text(f" {score['subject']}: {shown or 'none given'}")


def _steps(trial: GradedTrial) -> Table:
    steps = Table.grid(padding=(0, 1))
    steps.add_column(style="dim")
    steps.add_column(overflow="fold")
    for number, event in enumerate(trial["trace"], 1):
        steps.add_row(str(number), describe_call(event))
    return steps


def describe_call(event: Event) -> Text:
    args = (value for name, value in event["args"].items() if name not in ("text", "note"))
    words = (" ".join(map(str, value)) if isinstance(value, list) else str(value) for value in args)
    line = text(" ".join([event["tool"], *words]))
    if error := event.get("error"):
        blockers = f"blocked_by: [{', '.join(error['blocked_by'])}]" if "blocked_by" in error else error["code"]
        line.append(text(f"\n-> {blockers}", "yellow"))
    elif event["violations"]:
        line.append(text(f"\n-> let through with no {event['violations'][0]['rule']} check", "red"))
    return line
