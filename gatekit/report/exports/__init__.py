"""Files for other programs to read."""
