"""The SQL environment on SQLite."""
