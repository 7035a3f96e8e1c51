"""Adapters for other frameworks. A module whose name starts with `_` is not public."""
