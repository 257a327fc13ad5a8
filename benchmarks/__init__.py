"""Benchmarks. Each `bench_*.py` has `measure(peers)`, which yields its figures."""
