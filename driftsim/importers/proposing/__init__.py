"""Proposing tasks for a database or tools that have none. Each is a row of a task file, yet to be verified."""
