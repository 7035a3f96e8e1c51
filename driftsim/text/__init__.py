"""Reading text that people and models wrote."""
