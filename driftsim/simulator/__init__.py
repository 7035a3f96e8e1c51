"""The simulated user: listen, decide, speak, check."""
