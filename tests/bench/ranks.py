"""What the benchmarks under mpirun share."""

import filecmp
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import available, medians, report, require, run, versus

GAIN_OF_TWO = 1.7
ROUNDS, PATIENCE = 15, 45  # more than usual, since no gain can be far above that target


def has_mpi():
    return available("mpirun", shutil.which("mpirun"))


def launcher(ranks):
    """The words that come before the tool."""
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return ["mpirun", "-q", "--oversubscribe", *as_root, "-n", ranks]


def run_on(ranks, tool, *arguments):
    """Times a tool with one thread a rank. Its output is in the file RANKS.out."""
    own = ["--mpi", "-q", "-j", 1, "-o", f"{ranks}.out", "--stats", "stats.csv"]
    Path(f"{ranks}.out").unlink(missing_ok=True)
    return run(*launcher(ranks), tool, *own, *arguments)


def run_side_by_side(tool, *arguments):
    """The slower of two whole runs at once. Ranks that keep step can at best halve its time."""

    def run_as(name):
        return run(tool, "-q", "-j", 1, "-o", os.devnull, "--stats", f"{name}.csv", *arguments)

    with ThreadPoolExecutor() as pool:
        return max(pool.map(run_as, ("left", "right")), key=lambda timing: timing.inner)


def two_against_one(work, tool, *arguments, least=GAIN_OF_TWO):
    """Reports the gain in compute_seconds, and leaves 1.out and 2.out for the caller to compare."""
    jobs = [lambda n=n: vars(run_on(n, tool, *arguments)) for n in (1, 2)]
    jobs.append(lambda: vars(run_side_by_side(tool, *arguments)))
    one, two, twins = medians(*jobs, rounds=ROUNDS, patience=PATIENCE)
    detail = (
        f"{versus(two['inner'], one['inner'])}; whole {one['seconds'] / two['seconds']:.2f}; "
        f"the machine allows {2 * one['inner'] / twins['inner']:.2f}"
    )
    report(
        f"{work}: two ranks against one", one["inner"] / two["inner"], least=least, detail=detail
    )


def race_for_the_same_bytes(work, tool, *arguments, least=GAIN_OF_TWO):
    two_against_one(work, tool, *arguments, least=least)
    require(filecmp.cmp("1.out", "2.out", shallow=False), f"{work}: the ranks change the output")
