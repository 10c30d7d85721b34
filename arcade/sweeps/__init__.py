"""Benchmarks: a suite's levels played by several entries, and what the runs show."""
