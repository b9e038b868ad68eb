"""model-cv against scikit-learn's searches, and against a shell loop of the trainers.

The peers get model-cv's own folds, and the better of threads and processes.
"""

import csv
import statistics
from collections import defaultdict
from pathlib import Path

from learner_sets import SET, ask, first_rows, has_peer, shape
from measure import has_opencl, medians, peak_megabytes, report, require, run, versus
from svm_sets import ALL_OF_FASHION, tables

ACCURACY_POINTS = 0.3
PENALTIES = "1e-1,3e-2,1e-2,3e-3,1e-3,3e-4,1e-4,3e-5"
COSTS, GAMMAS = "1,10,100", "0.5,2,8"
RIDGES = "0.001,0.01,0.1,1"

LOOP = """
for fold in 1 2 3; do
    for lambda in $(echo "$1" | tr , ' '); do
        glm-train -q --device cpu --task regress --lambda $lambda train$fold.csv |
            model-apply --device cpu - test$fold.csv | model-score | sed -n "2s/^/$lambda,/p"
    done
done >loop.csv
"""


def mean_scores():
    """The first metric's mean over the folds, for each setting in order."""
    scores = defaultdict(list)
    with Path("scores.csv").open() as table:
        header, *rows = csv.reader(table)
    fold = header.index("fold")
    for row in rows:
        scores[tuple(row[:fold])].append(float(row[fold + 1]))
    return [statistics.mean(own) for own in scores.values()]


def ours(options, trainer, device="cpu"):
    for name in ("scores.csv", "stats.csv", "folds.csv"):
        Path(name).unlink(missing_ok=True)
    outputs = ("-o", "scores.csv", "--stats", "stats.csv", "--fold-file", "folds.csv")
    timing = run("model-cv", "-q", "--device", device, *outputs, *options, "--", *trainer)
    return {"fit": timing.inner, "process": timing.seconds}


def race(work, options, trainer, search, least):
    table = tables(SET["satellite"])[0]
    options = (*options, table)
    ours(options, trainer)
    arguments = (search[0], table, "folds.csv", *search[1:])
    own, threads, processes = medians(
        lambda: ours(options, trainer),
        lambda: ask("sklearn", "validation_peers.py", "threading", *arguments),
        lambda: ask("sklearn", "validation_peers.py", "loky", *arguments),
    )
    peer = {key: min(threads[key], processes[key]) for key in threads}
    accuracy = 100 * max(mean_scores())
    require(
        accuracy >= peer["accuracy"] - ACCURACY_POINTS,
        f"{work}: the best accuracy is {accuracy:.2f}% against {peer['accuracy']:.2f}%",
    )
    quality = f"; {accuracy:.2f}% against {peer['accuracy']:.2f}%"
    for key, what, target, more in (("fit", "fits", least, quality), ("process", "process", 3, "")):
        detail = versus(own[key], peer[key]) + more
        report(f"{work}: {what}", peer[key] / own[key], least=target, detail=detail)
    if has_opencl():
        ours(options, trainer, "opencl")
        seconds = ours(options, trainer, "opencl")["fit"]
        report(f"{work}: OpenCL", peer["fit"] / seconds, detail=versus(seconds, peer["fit"]))


def logistic_grid():
    """5 folds by 8 penalties on satellite, against LogisticRegressionCV."""
    if SET["satellite"].is_there() and has_peer("sklearn"):
        options = ("--grid", f"lambda={PENALTIES}")
        race("Logistic grid", options, ("glm-train",), ("logistic", PENALTIES), 4)


def svm_grid():
    """5 folds by 3 costs by 3 gammas on satellite, against GridSearchCV."""
    if SET["satellite"].is_there() and has_peer("sklearn"):
        options = ("--grid", f"cost={COSTS}", "--grid", f"gamma={GAMMAS}")
        race("SVM grid", options, ("svm-smo", "--scale", "range"), ("svm", COSTS, GAMMAS), 10)


def cut_folds(table):
    header, *lines = Path(table).read_text().splitlines(keepends=True)
    folds = [line.split(",")[1] for line in Path("folds.csv").read_text().splitlines()[1:]]
    for fold in set(folds):
        for name, is_held in (("train", False), ("test", True)):
            own = (line for line, f in zip(lines, folds) if (f == fold) == is_held)
            Path(f"{name}{fold}.csv").write_text(header + "".join(own))


def loop_scores():
    scores = defaultdict(list)
    with Path("loop.csv").open() as table:
        for penalty, _, rmse, *_ in csv.reader(table):
            scores[penalty].append(float(rmse))
    return [statistics.mean(own) for own in scores.values()]


def ridge_grid():
    """3 folds by 4 ridge penalties on Fashion-MNIST, against a shell loop over ready files."""
    if not ALL_OF_FASHION.is_there():
        return
    table = tables(ALL_OF_FASHION)[0]
    options = ("-k", 3, "--grid", f"lambda={RIDGES}")
    trainer = ("glm-train", "--task", "regress")
    ours((*options, table), trainer)
    cut_folds(table)
    own, loop = medians(
        lambda: ours((*options, table), trainer),
        lambda: {"process": run("sh", "-ec", LOOP, "loop", RIDGES).seconds},
    )
    pairs = zip(mean_scores(), loop_scores(), strict=True)
    require(all(abs(a / b - 1) < 1e-6 for a, b in pairs), "model-cv and the loop disagree")
    detail = versus(own["process"], loop["process"])
    report("Ridge grid: process", loop["process"] / own["process"], least=2, detail=detail)
    if has_opencl():
        ours((*options, first_rows(ALL_OF_FASHION, 2000)), trainer, "opencl")  # compiles
        seconds = ours((*options, table), trainer, "opencl")["process"]
        detail = versus(seconds, loop["process"])
        report("Ridge grid: OpenCL", loop["process"] / seconds, detail=detail)

    rows, features = shape(ALL_OF_FASHION)
    tenth = first_rows(ALL_OF_FASHION, rows // 10)
    small, large = (
        peak_megabytes("model-cv", "-q", "--device", "cpu", *options, path, "--", *trainer)
        for path in (tenth, table)
    )
    size = 4 * rows * features / 1e6
    report("Ridge grid: memory / float32 data", large / size, most=3, detail=f"{large:.0f} MB")
    report("Ridge grid: memory at ten times the rows", large / small)
    seconds = ours((*options, tenth), trainer)["fit"]
    report("Ridge grid: time at ten times the rows", own["fit"] / seconds)


BENCHMARKS = [logistic_grid, svm_grid, ridge_grid]
