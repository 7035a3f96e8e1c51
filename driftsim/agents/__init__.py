"""The agents that driftsim can put in a dialogue."""
