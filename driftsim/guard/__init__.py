"""The check that comes before each risky call."""
