"""Frames, faults and the verifier."""
