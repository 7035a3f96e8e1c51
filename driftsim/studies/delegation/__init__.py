"""Act or ask: whether an agent reacts to the detail that matters, or to scary words."""
