"""Sample values and documents, for the generator, the baselines and the route audit."""
