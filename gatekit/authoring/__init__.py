"""Writes scenarios from a workflow, and checks that scenarios are fair."""
