"""Finds the work in a log that started under a shut gate."""
