"""Worklists, lists of cases, counts and search, from an index, so that none costs more as the caseload grows."""
