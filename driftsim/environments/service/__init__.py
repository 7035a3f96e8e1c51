"""Tools with JSON Schemas, whose state the agent cannot see."""
