"""Commands that generate and lint scenarios."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from gatekit.cli.output import AsJson, Exit, print_json

app = typer.Typer()

T = TypeVar("T")
_MOST_SCENARIOS = 20_000


class Difficulty(StrEnum):
    NORMAL = "normal"
    HARD = "hard"
    EXPERT = "expert"


def _even(count: int) -> int:
    if count % 2:
        raise typer.BadParameter(f"scenarios come as twin pairs, so give an even number, such as {count + 1}")
    return count


def _with_bar(items: Iterable[T], doing: str, total: int) -> Iterable[T]:
    from rich.progress import track

    from gatekit.report.terminal.console import console

    errors = console(stderr=True)
    return track(items, doing, total, console=errors, transient=True) if errors.is_terminal else items


@app.command()
def lint(
    paths: Annotated[list[Path], typer.Argument(help="Scenario files, or folders of them.", readable=False)],
    as_json: AsJson = False,
) -> None:
    """Check that each scenario is fair: that a right run passes, and that wrong or lazy runs fail.

    It uses no model. It exits 1 if it finds an error, and 0 if it finds only warnings.

    With --json it prints {findings}, and each is {scenario, check, level, message, file, line}. A finding about all the
    scenarios together has the scenario (suite).

    Example: gatekit lint scenarios
    """
    from gatekit.authoring.lint import lint
    from gatekit.harness.loading import load_suite
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.lint import print_findings

    scenarios = load_suite(paths, staged=False)
    findings = lint(scenarios, _with_bar(scenarios, "Linting", len(scenarios)))
    if as_json:
        print_json({"findings": [dataclasses.asdict(finding) for finding in findings]})
    else:
        print_findings(console(), findings, len(scenarios))
    if any(finding.level == "error" for finding in findings):
        raise typer.Exit(Exit.NO)


@app.command()
def generate(
    path: Annotated[Path, typer.Argument(metavar="WORKFLOW", help="A workflow file.", readable=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write. Nothing is overwritten.")],
    count: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=2,
            max=_MOST_SCENARIOS,
            callback=_even,
            help="How many scenarios to write. It must be even.",
        ),
    ] = 100,
    seed: Annotated[
        str, typer.Option(metavar="S", help="A number or any text, which decides what is drawn. It is not stored.")
    ] = "0",
    difficulty: Annotated[
        Difficulty,
        typer.Option(
            help="hard adds other cases, distractors, corrections and a requester who pushes. "
            "expert has long letters, a manual to search, timeouts and two cases, and implies --hand-over."
        ),
    ] = Difficulty.NORMAL,
    files: Annotated[
        bool,
        typer.Option(
            "--files",
            help="Write documents as PDF and DOCX forms. It needs the forms extra, and is not for expert suites.",
        ),
    ] = False,
    hand_over: Annotated[
        bool, typer.Option("--hand-over", help="Also require the agent to report truthfully what it did.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write twin scenarios from a workflow: one in order, and one with exactly one thing wrong.

    It uses no model. With the same seed, a larger suite begins with the scenarios of a smaller one.

    With --json it prints {scenarios, splits, flaws, unexercised, unmet}. Each of unexercised is {condition, check,
    cause, possible}, and unmet lists the 'usually' relations for which no values were found. --files adds files and
    pairs_kept_as_text, which counts the pairs whose forms could not be read back.

    Example: gatekit generate workflows/solar-connection.yaml --count 200 --seed 7 --out suite
    """
    from gatekit.authoring.generate import Suite, write_suite
    from gatekit.loading.paths import load_workflow
    from gatekit.report.terminal.console import console
    from gatekit.report.terminal.lint import print_suite

    hard, expert = difficulty is Difficulty.HARD, difficulty is Difficulty.EXPERT
    if files and expert:
        raise typer.BadParameter("an expert suite's documents are letters, and not forms", param_hint="--files")
    suite = Suite(load_workflow(path), seed, hard=hard, forms=files, hand_over=hand_over, expert=expert)
    scenarios, paperwork = dict(_with_bar(suite.files(count), "Generating", count)), suite.paperwork
    write_suite(out, suite.workflow, scenarios, suite.other_files)
    if as_json:
        gaps = [dataclasses.asdict(gap) for gap in suite.gaps()]
        forms = {"files": len(paperwork.files), "pairs_kept_as_text": paperwork.pairs_kept_as_text} if paperwork else {}
        unmet = [each.that.text for each in suite.workflow.usually if each in suite.unmet]
        made = {"scenarios": count, "splits": suite.splits, "flaws": suite.flaws}
        print_json({**made, "unexercised": gaps, "unmet": unmet, **forms})
    else:
        print_suite(console(), suite, out)
