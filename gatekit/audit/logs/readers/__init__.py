"""One reader for each format of event log."""
