"""Hypervolume and ranks."""

BENCHMARKS = []
