"""Where live cases are kept: in memory, SQLite or PostgreSQL."""
