"""Fitting the local listener."""
