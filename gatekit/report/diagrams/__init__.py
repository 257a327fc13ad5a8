"""Diagrams: `model` says what is in one, and `markup` and `svg` write it out."""
