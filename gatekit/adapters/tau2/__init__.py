"""tau2-bench: scenarios written as its domains, and the environment that runs them there."""
