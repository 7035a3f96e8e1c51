"""What a read must report, and whether a claim gives it."""
