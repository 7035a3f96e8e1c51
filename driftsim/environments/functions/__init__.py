"""A user's own Python functions as tools."""
