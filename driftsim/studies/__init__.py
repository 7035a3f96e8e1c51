"""Each study plans episodes and scores them."""
