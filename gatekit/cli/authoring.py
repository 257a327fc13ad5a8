"""Commands that generate and lint scenarios."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from gatekit.cli.output import AsJson, Exit, print_json

app = typer.Typer()

T = TypeVar("T")


def _with_bar(items: Iterable[T], doing: str, total: int) -> Iterable[T]:
    from rich.progress import track

    from gatekit.report.console import console

    errors = console(stderr=True)
    return track(items, doing, total, console=errors, transient=True) if errors.is_terminal else items


@app.command()
def lint(
    paths: Annotated[list[Path], typer.Argument(help="Scenario files, or folders of them.", readable=False)],
    as_json: AsJson = False,
) -> None:
    """Check that each scenario is fair, with no model. Exit 1 on an error.

    Example: gatekit lint scenarios
    """
    from gatekit.authoring.lint import lint
    from gatekit.harness.loading import load_suite
    from gatekit.report.console import console
    from gatekit.report.lint import print_findings

    scenarios = load_suite(paths, staged=False)
    findings = lint(scenarios, _with_bar(scenarios, "Linting", len(scenarios)))
    if as_json:
        print_json({"findings": [dataclasses.asdict(finding) for finding in findings]})
    else:
        print_findings(console(), findings, len(scenarios))
    if any(finding.level == "error" for finding in findings):
        raise typer.Exit(Exit.NO)
