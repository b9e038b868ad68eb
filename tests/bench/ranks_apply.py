"""model-apply and bpso-fcnf under mpirun."""

import filecmp
import functools

from knn import APPLY, NEIGHBORS
from learner_sets import ALL_OF_FASHION, train
from measure import medians, report, require, run
from networks import has_tool, rows
from ranks import has_mpi, run_on, two_against_one
from svm_sets import tables

RACE_SECONDS = 2


def ranks_knn():
    """The same queries on one rank and on two, each of which loads and indexes the whole model."""
    if not (has_mpi() and ALL_OF_FASHION.is_there()):
        return
    train_path, test_path = tables(ALL_OF_FASHION)
    train("knn-train", "-k", NEIGHBORS, "--task", "classify", train_path)
    two_against_one(f"fashion, {NEIGHBORS}-NN", *APPLY, "--device", "cpu", test_path, least=None)
    require(filecmp.cmp("1.out", "2.out", shallow=False), "the ranks find other neighbours")


def race(ranks, method):
    limit = ("--method", method, "--time", RACE_SECONDS)
    timing = run_on(ranks, "bpso-fcnf", *limit, "--summary", "summary.csv", "network.csv")
    summary = rows("summary.csv")[0]
    return {"rate": int(summary["evaluations"]) / timing.inner, "cost": float(summary["cost"])}


def ranks_swarm():
    """Evaluations a second. Only the first rank spends time on the bound, so a gain may pass 2."""
    if not (has_mpi() and has_tool()):
        return
    run("fcnf-generate", "--nodes", 10, "--periods", 21, "-o", "network.csv")
    for method in "hybrid", "bpso":
        one, two = medians(*(functools.partial(race, ranks, method) for ranks in (1, 2)))
        detail = (
            f"{two['rate']:.4g} against {one['rate']:.4g}; "
            f"cost {two['cost']:.10g} against {one['cost']:.10g}"
        )
        work = f"{method}, evaluations a second: two ranks against one"
        report(work, two["rate"] / one["rate"], detail=detail)


BENCHMARKS = [ranks_knn, ranks_swarm]
