"""Scorers, which read a stored episode and never call the agent."""
