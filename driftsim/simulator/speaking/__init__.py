"""Putting a decision into words. A speaker writes text, and so is shown no secret."""
