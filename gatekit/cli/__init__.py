"""The command line. A command parses, calls and prints, and imports what it needs when it runs."""
