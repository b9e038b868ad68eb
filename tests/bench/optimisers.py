"""The search against other optimisers, on ZDT and DTLZ problems."""

BENCHMARKS = []
