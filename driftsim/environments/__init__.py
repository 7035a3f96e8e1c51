"""Where an agent's tools run, and how an outcome is graded."""
