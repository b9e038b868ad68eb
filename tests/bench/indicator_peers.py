"""pygmo's side of the hypervolume benchmark.

Usage: indicator_peers.py TABLE REFERENCE OUTPUT

Writes the table's hypervolume to OUTPUT, and prints the seconds that the call alone took: without
starting Python, importing, reading, or handing pygmo the points.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pygmo


def main(table, reference, output):
    points = np.loadtxt(table, delimiter=",", skiprows=1)
    front = pygmo.hypervolume(points)
    start = time.perf_counter()
    volume = front.compute([float(reference)] * points.shape[1])
    print(time.perf_counter() - start)
    Path(output).write_text(repr(volume))


if __name__ == "__main__":
    main(*sys.argv[1:])
