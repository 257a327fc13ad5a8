"""Brings a caseload in from a spreadsheet. `core/importing.py` plans each case."""
