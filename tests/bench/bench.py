"""Runs the tools and their peers in turn, checks the answers, and prints the ratios.

Usage: bench.py [NAME]...

The tools, sequential and plain-kernel must be on the PATH, as `make bench` has them. A benchmark
whose peer is missing says so and is passed over.
"""

import os
import sys
import tempfile

import crowd
import devices
import forest
import formulas
import glm
import indicators
import knn
import maps
import mlp
import networks
import optimisers
import outcomes
import ranks_apply
import ranks_mcou
import ranks_rows
import ranks_spread
import ranks_sums
import ranks_svm
import serve
import svm
import unlabelled
import validation
from measure import describe_machine, require, run

FAMILIES = [
    formulas,
    optimisers,
    indicators,
    outcomes,
    svm,
    mlp,
    glm,
    knn,
    forest,
    maps,
    networks,
    serve,
    crowd,
    validation,
    unlabelled,
    devices,
    ranks_mcou,
    ranks_spread,
    ranks_apply,
    ranks_sums,
    ranks_svm,
    ranks_rows,
]


def main(names):
    benchmarks = [each for family in FAMILIES for each in family.BENCHMARKS]
    known = {benchmark.__name__: benchmark for benchmark in benchmarks}
    require(set(names) <= set(known), f"the benchmarks are {', '.join(known)}")
    # Otherwise glibc hands each of NumPy's temporaries back to the kernel, which slows it fivefold.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(2**25), MALLOC_TRIM_THRESHOLD_=str(2**28))
    print(describe_machine())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        run("mcou-sample", *formulas.QUADRATIC, "--uncertain", "-n", 1000, "-o", "z.csv")
        for name in names or known:
            print(f"\n{name}: {known[name].__doc__}")
            known[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
