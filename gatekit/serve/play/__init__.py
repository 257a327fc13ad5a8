"""The case board over a trial, with a person as the agent."""
