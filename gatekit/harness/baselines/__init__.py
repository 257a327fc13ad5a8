"""Agents with no model, to compare the one under test with."""
