"""Dialogues, the episode loop and the run folder."""
