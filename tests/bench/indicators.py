"""Hypervolume and ranks. $PYGMO_PYTHON names a Python that has pygmo, if this one lacks it."""

import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from measure import available, in_turn, report, require, run, versus

PYGMO_PYTHON = os.environ.get("PYGMO_PYTHON", sys.executable)
PEER = (PYGMO_PYTHON, Path(__file__).resolve().parent / "indicator_peers.py")
SIZES = ((100_000, 3), (10_000, 4), (1000, 5), (500, 6))
REFERENCE = 1.1


def has_pygmo():
    probe = [PYGMO_PYTHON, "-c", "import pygmo"]
    return available(
        "pygmo; set PYGMO_PYTHON",
        shutil.which(PYGMO_PYTHON)
        and subprocess.run(probe, capture_output=True, check=False).returncode == 0,
    )


def fronts(count, criteria):
    """Yields names and points of which none dominates another."""
    random = np.random.default_rng(1)
    directions = np.abs(random.normal(size=(count, criteria)))
    sphere = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    yield "sphere", sphere
    yield "convex", 1 - sphere
    yield "simplex", random.dirichlet(np.ones(criteria), count)


def load(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def hypervolume():
    """Exact hypervolume: our whole process, as times as fast as pygmo's call alone"""
    if not has_pygmo():
        return
    for count, criteria in SIZES:
        header = ",".join(f"min:f{j + 1}" for j in range(criteria))
        for shape, points in fronts(count, criteria):
            np.savetxt("front.csv", points, fmt="%.17g", delimiter=",", header=header, comments="")
            command = ("mcou-quality", "--reference", REFERENCE, "front.csv")
            peer = (*PEER, "front.csv", REFERENCE, "theirs.txt")
            theirs, ours = in_turn(3 if criteria == 4 else 9, peer, command)
            run(*command, "-o", "ours.csv")
            _, front, volume = load("ours.csv")[0]
            expected = float(Path("theirs.txt").read_text())
            require(front == count, "some points are dominated")
            require(math.isclose(volume, expected, rel_tol=1e-11), "pygmo's volume differs")
            detail = versus(ours.seconds, theirs.inner)
            work = f"{count:,} x {criteria}, {shape}"
            report(work, theirs.inner / ours.seconds, least=1, detail=detail)


def check_sample_of_marks(path):
    """Holds some rows' ranks and dominators against their definitions."""
    table = load(path)
    points, ranks, dominators = table[:, :3], table[:, 3], table[:, 5]
    for row in range(0, len(table), len(table) // 50):
        better = (points <= points[row]).all(axis=1) & (points < points[row]).any(axis=1)
        require(ranks[row] == ranks[better].max(initial=0) + 1, "a rank is wrong")
        require(dominators[row] == better.sum(), "a count of dominators is wrong")


def ranks():
    """1e6 uniform rows x 3 criteria: times the time of 1e5 rows"""
    ranges = ("min:a=0:1", "min:b=0:1", "min:c=0:1")
    files = {"small.csv": 10**5, "large.csv": 10**6}
    for path, rows in files.items():
        run("mcou-sample", "-n", rows, "--method", "random", *ranges, "-o", path)
        run("mcou-pareto", "--rank", "--fitness", path, "-o", "ours.csv")
        check_sample_of_marks("ours.csv")
    for option, target in (("--rank", 15), ("--fitness", None)):
        small, large = in_turn(7, *[("mcou-pareto", option, path) for path in files])
        detail = versus(large.seconds, small.seconds)
        report(f"mcou-pareto {option}", large.seconds / small.seconds, most=target, detail=detail)


BENCHMARKS = [hypervolume, ranks]
