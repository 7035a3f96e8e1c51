"""The SQL environment on PostgreSQL."""
