"""Runs agents through scenarios."""
