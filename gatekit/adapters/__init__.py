"""Scenarios in the forms that other evaluation and training frameworks take."""
