"""Language models: providers, retries, limits, cost and the cache."""
