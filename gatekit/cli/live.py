"""Commands for live cases."""

import typer

app = typer.Typer()
