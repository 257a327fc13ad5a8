"""Commands that look for ways round the gate."""

import typer

app = typer.Typer()
