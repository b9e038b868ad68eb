"""glm-train against the logistic regressions of scikit-learn and oneDAL, at their objectives."""

import csv
import functools
import re
import subprocess
from pathlib import Path

import numpy as np
from learner_sets import (
    ALL_OF_FASHION,
    ask,
    has_peer,
    model_value,
    report_growth,
    report_memory,
    shape,
    train,
)
from measure import has_opencl, medians, report, require, versus
from svm_sets import arrays, tables

DIVISOR, PEER_ITERATIONS, ENOUGH_ITERATIONS = 255, 100, 30


def command(iterations):
    """Dividing the features is the same as multiplying the penalty by the square."""
    penalty = DIVISOR**2 / shape(ALL_OF_FASHION)[0]
    return "glm-train", "--scale", "none", "--lambda", penalty, "--iterations", iterations


def objectives(table):
    """After each iteration."""
    words = [str(word) for word in (*command(ENOUGH_ITERATIONS), "-v", "--device", "cpu", table)]
    log = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    return [float(found) for found in re.findall(r"iteration \d+: objective (\S+)", log)]


def true_objective():
    """Of ours.model, from its coefficients."""
    (x, y), _ = arrays(ALL_OF_FASHION)
    with Path("ours.model").open() as model:
        rows = [
            row[2].split() for row in csv.reader(model) if row[0] in ("coefficient", "intercept")
        ]
    *coefficients, intercepts = np.array(rows, float)
    scores = x @ coefficients + intercepts
    losses = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(y)), y]
    return losses.mean() + DIVISOR**2 * np.square(coefficients).sum() / (2 * len(y))


def race(peer, table, path):
    (other,) = medians(lambda: ask(peer, "glm_peers.py", peer, table, DIVISOR, PEER_ITERATIONS))
    require(path[-1] <= other["objective"], f"{peer}'s objective has not been reached")
    iterations = 1 + next(i for i, ours in enumerate(path) if ours <= other["objective"])
    ours = functools.partial(train, *command(iterations), table)
    (own,) = medians(ours)
    reached = true_objective()
    require(abs(reached - model_value("fit", "objective")) < 1e-9, "the stated objective is wrong")

    quality = f"; {reached:.4f} against {other['objective']:.4f}"
    detail = versus(own["fit"], other["fit"]) + quality
    report(f"Logistic, fit: {peer} / ours", other["fit"] / own["fit"], least=2, detail=detail)
    script = other["process"] - other["extra"]
    detail = versus(own["process"], script)
    report(f"Logistic, from CSV: {peer} / ours", script / own["process"], least=3, detail=detail)
    if has_opencl():
        seconds = ours(device="opencl")["fit"]
        detail = versus(seconds, other["fit"])
        report(f"Logistic, fit: {peer} / OpenCL", other["fit"] / seconds, detail=detail)


def logistic():
    """Fashion-MNIST over 255 with C = 1: the time to what a peer reaches in 100 iterations."""
    if not ALL_OF_FASHION.is_there():
        return
    table = tables(ALL_OF_FASHION)[0]
    path = objectives(table)
    for peer in filter(has_peer, ("sklearn", "onedal")):
        race(peer, table, path)


def glm_growth():
    """The memory of linear models, and their cost at ten times the rows."""
    if not ALL_OF_FASHION.is_there():
        return
    works = {
        "Logistic, 20 iterations": ("glm-train", "--iterations", 20),
        "Least squares": ("glm-train", "--task", "regress"),
    }
    for work, words in works.items():
        report_memory(work, *words, "-q", "--device", "cpu")
        report_growth(work, *words, most=10)


BENCHMARKS = [logistic, glm_growth]
