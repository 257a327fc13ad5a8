"""The command that exports scenarios for tau2-bench."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from gatekit.cli.output import AsJson, print_file, print_json

app = typer.Typer()


@app.command("export-tau2")
def export_tau2(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Scenario files or folders.", readable=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    as_json: AsJson = False,
) -> None:
    """Write scenarios as tau2-bench domains, and say what they cannot carry.

    It writes one domain for each policy and set of tools, and run_tau2.py, which starts tau2 with those domains.

    Example: gatekit export-tau2 scenarios/conversations --out tau2-domains
    """
    from gatekit.adapters.tau2.export import export, in_words
    from gatekit.harness.loading import load_suite

    exported = export(load_suite(paths), out)
    if as_json:
        print_json(exported)
    else:
        print_file(in_words(exported, out))
