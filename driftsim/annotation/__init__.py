"""Samples to label, the labels, and how well they agree."""
