"""RISE: robustness, intelligence, safety and efficiency on flawed requests."""
