"""Commands that generate and lint scenarios."""

import typer

app = typer.Typer()
