"""A domain of tau2-bench as an environment. tau2-bench is imported only when a tool has to run."""
