"""Inspect AI: a task, its tools, solvers and scorers."""
