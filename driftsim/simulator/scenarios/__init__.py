"""From a scenario in prose to a goal: by a model, or by rules."""
