"""The command that checks documents against a condition."""

import typer

app = typer.Typer()
