"""Runs: many trials, played here or on a cluster, and the folder that keeps them."""
