"""Public adapters for other frameworks, and the pytest plugin."""
