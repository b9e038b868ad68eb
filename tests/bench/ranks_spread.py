"""Forests, cross-validation and perceptrons on two ranks against one."""

import filecmp

from learner_sets import SET
from measure import require
from ranks import has_mpi, two_against_one
from svm_sets import tables


def race_for_the_same_bytes(work, tool, *arguments):
    two_against_one(work, tool, *arguments)
    require(filecmp.cmp("1.out", "2.out", shallow=False), f"{work}: the ranks change the output")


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


BENCHMARKS = [ranks_forest, ranks_validation]
