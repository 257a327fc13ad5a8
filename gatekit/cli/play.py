"""The command that lets a person be the agent."""

import typer

app = typer.Typer()
