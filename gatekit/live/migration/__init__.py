"""Moves a database to a changed workflow."""
