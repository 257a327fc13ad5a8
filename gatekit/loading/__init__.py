"""YAML in; checked, compiled workflows and scenarios out."""
