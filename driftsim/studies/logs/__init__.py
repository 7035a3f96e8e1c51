"""Transcripts from outside, scored on what needs no reference solution."""
