"""One case being played: the engine, `Dialogue` and the episode loop."""
