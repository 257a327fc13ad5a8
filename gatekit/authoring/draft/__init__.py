"""Workflows and scenarios that a model drafts from a procedure or transcripts.

An answer is untrusted text. It is only ever read as data, and what passes is written out afresh.
"""
