"""HiGHS's side of the networks' benchmarks.

Usage: network_peers.py MODEL SECONDS

Solves a model on one thread, and prints the cost, the bound, and the seconds of the search alone.
"""

import sys
import time

import highspy


def main(model, seconds):
    highs = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "time_limit": float(seconds)}
    for name, value in options.items():
        highs.setOptionValue(name, value)
    if highs.readModel(model) == highspy.HighsStatus.kError:
        raise SystemExit(f"HiGHS cannot read {model}")
    start = time.perf_counter()
    highs.run()
    info = highs.getInfo()
    print(info.objective_function_value, info.mip_dual_bound, time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
