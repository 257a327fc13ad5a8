"""Commands for the HTTP API and the case board."""

import typer

app = typer.Typer()
