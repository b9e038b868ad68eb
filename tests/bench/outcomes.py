"""Tables of outcomes."""

BENCHMARKS = []
