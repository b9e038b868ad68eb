"""Forests, cross-validation and perceptrons on two ranks against one."""

import csv
import statistics

from learner_sets import SET
from measure import output_of, report, run_afresh
from ranks import has_mpi, race_for_the_same_bytes, run_on, two_against_one
from svm_sets import tables

ACCURACY_POINTS = 0.5
SEEDS = (1, 2, 3, 4, 5)


def ranks_forest():
    """100 full trees."""
    for name in "letter", "fashion":
        if has_mpi() and SET[name].is_there():
            race_for_the_same_bytes(f"{name}, forest", "forest-train", tables(SET[name])[0])


def ranks_validation():
    """Five folds of nine settings of an SVM."""
    if has_mpi() and SET["satellite"].is_there():
        grid = ("--grid", "cost=1,10,100", "--grid", "gamma=0.5,2,8")
        arguments = ("--device", "cpu", *grid, tables(SET["satellite"])[0], "--", "svm-smo")
        race_for_the_same_bytes("satellite, model-cv", "model-cv", *arguments)


def mean_accuracy(ranks, train, test):
    """In percent."""
    scores = []
    for seed in SEEDS:
        run_on(ranks, "mlp-train", "--device", "cpu", "--seed", seed, train)
        run_afresh("model-apply", "--device", "cpu", "-o", "ours.csv", f"{ranks}.out", test)
        scores += csv.DictReader(output_of("model-score", "ours.csv").splitlines())
    return 100 * statistics.mean(float(score["max:accuracy"]) for score in scores)


def ranks_mlp():
    """The defaults, which divide the batch; and a batch of 128 for each rank, so fewer steps."""
    for name in "letter", "fashion":
        if not (has_mpi() and SET[name].is_there()):
            continue
        train, test = tables(SET[name])
        for what, batch in ("the default batch", ()), ("128 a rank", ("--batch", 128)):
            work = f"{name}, mlp, {what}"
            two_against_one(work, "mlp-train", "--device", "cpu", *batch, train, least=None)
        one, two = (mean_accuracy(ranks, train, test) for ranks in (1, 2))
        detail = f"{two:.2f}% against {one:.2f}%"
        work = f"{name}, mlp: points of accuracy between two ranks and one"
        report(work, abs(one - two), most=ACCURACY_POINTS, detail=detail)


BENCHMARKS = [ranks_forest, ranks_validation, ranks_mlp]
