"""The command that serves tools over MCP."""

import typer

app = typer.Typer()
