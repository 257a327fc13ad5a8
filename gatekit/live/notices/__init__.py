"""Telling people what happened: journal what has fallen due, queue notices from the journal, and send them."""
