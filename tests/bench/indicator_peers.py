"""The other side of the benchmarks in indicators.py.

Usage: indicator_peers.py pygmo|moocore TABLE REFERENCE OUTPUT

Writes the table's hypervolume to OUTPUT, and prints the seconds that the call alone took.
"""

import sys
import time
from pathlib import Path

import numpy as np


def pygmo_call(points, reference):
    import pygmo

    problem = pygmo.hypervolume(points)
    return lambda: problem.compute(reference)


def moocore_call(points, reference):
    import moocore

    return lambda: moocore.hypervolume(points, ref=reference)


def main(peer, table, reference, output):
    points = np.loadtxt(table, delimiter=",", skiprows=1)
    prepare = {"pygmo": pygmo_call, "moocore": moocore_call}[peer]
    call = prepare(points, [float(reference)] * points.shape[1])
    start = time.perf_counter()
    volume = call()
    print(time.perf_counter() - start)
    Path(output).write_text(repr(float(volume)))


if __name__ == "__main__":
    main(*sys.argv[1:])
