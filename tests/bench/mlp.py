"""mlp-train against PyTorch and OpenBLAS, and what its minimax training achieves.

The data sets are those of svm_sets.py. $TORCH_PYTHON names a Python that has PyTorch, if this one
lacks it. It needs NumPy on OpenBLAS.
"""

import csv
import functools
import itertools
import json
import math
import os
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measure import (
    available,
    can_import,
    has_opencl,
    medians,
    output_of,
    peak_megabytes,
    report,
    require,
    run,
    run_afresh,
    versus,
)
from svm import peer
from svm_sets import ALL_OF_FASHION, SETS, DataSet, arrays, tables

HERE = Path(__file__).resolve().parent
TORCH_PYTHON = os.environ.get("TORCH_PYTHON", sys.executable)
THREADS = len(os.sched_getaffinity(0))
SEEDS = (1, 2, 3)
BATCH, RATE = 128, 0.002  # it falls to 0, so its mean is the customary 0.001
ACCURACY_POINTS = 0.5
NAMED = {data.name: data for data in SETS}
FASHION, LETTER, SATELLITE, SPAM = map(NAMED.get, ("fashion", "letter", "satellite", "spam"))


@dataclass(frozen=True)
class Race:
    data: DataSet
    hidden: str
    epochs: int
    least: float  # times as fast


RACES = (Race(ALL_OF_FASHION, "128", 5, 1.5), Race(LETTER, "64x64", 20, 4))


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def write_table(path, header, rows):
    with open(path, "w", newline="") as table:
        csv.writer(table).writerows([header, *rows])
    return path


def fit(data, *options):
    return run_afresh("mlp-train", "-q", *options, "-o", "ours.model", tables(data)[0])


def predict(data, *options):
    """The name of the test table with the predictions of the last fit."""
    Path("ours.csv").unlink(missing_ok=True)
    run("model-apply", *options, "-o", "ours.csv", "ours.model", tables(data)[1])
    return "ours.csv"


def errors(predictions, *options):
    """The share that is wrong in each row of model-score's, by the row's first cell."""
    scores = rows_of(output_of("model-score", "-q", *options, predictions))
    return [(next(iter(row.values())), 1 - float(row["max:accuracy"])) for row in scores]


def devices():
    return ("cpu", "opencl") if has_opencl() else ("cpu",)


@functools.cache
def standard_arrays(data):
    """The name of a NumPy archive in float32, scaled as mlp-train scales by default."""
    (x, y), (test_x, test_y) = arrays(data)
    mean, spread = x.mean(axis=0), x.std(axis=0)
    spread[spread == 0] = 1
    x, test_x = (((part - mean) / spread).astype(np.float32) for part in (x, test_x))
    path = f"{data.name}-standard.npz"
    np.savez(path, x=x, y=y, test_x=test_x, test_y=test_y)
    return path


def our_epochs(race, device, seeds):
    """Our time includes scaling the rows and judging the finished network."""
    settings = ("--hidden", race.hidden, "--batch", BATCH, "--rate", RATE, "--decay", 0)
    seconds, accuracies = [], []
    for seed in seeds:
        options = ("--device", device, "--epochs", race.epochs, "--seed", seed)
        seconds.append(fit(race.data, *settings, *options).inner / race.epochs)
        accuracies.append(100 * (1 - errors(predict(race.data))[0][1]))
    return {"epoch": statistics.median(seconds), "accuracy": statistics.mean(accuracies)}


def their_epochs(race):
    settings = (standard_arrays(race.data), race.hidden, race.epochs, BATCH, RATE, THREADS)
    return json.loads(output_of(TORCH_PYTHON, HERE / "mlp_peers.py", *settings, *SEEDS))


def mlp():
    """An epoch of Adam, as times as fast as PyTorch"""
    if not available("torch; set TORCH_PYTHON", can_import(TORCH_PYTHON, "torch")):
        return
    for race in (race for race in RACES if race.data.is_there()):
        theirs = their_epochs(race)
        for device in devices():
            own = our_epochs(race, device, SEEDS)
            found = f"{own['accuracy']:.2f}% against {theirs['accuracy']:.2f}%"
            close = own["accuracy"] >= theirs["accuracy"] - ACCURACY_POINTS
            require(close, f"{race.data.name}: the accuracy is {found}")
            report(
                f"{race.data.name}, hidden {race.hidden}, {device}",
                theirs["epoch"] / own["epoch"],
                least=race.least if device == "cpu" else None,
                detail=f"{versus(own['epoch'], theirs['epoch'])}, {found}",
            )


@functools.cache
def dead_bands():
    """The name of five scenarios: all bands work, or one reads its mean over the training rows."""
    names = Path(tables(SATELLITE)[0]).read_text().split("\n", 1)[0].split(",")[:-1]
    means = arrays(SATELLITE)[0][0].mean(axis=0)
    dead = [np.arange(len(names)) % 4 == band for band in (None, 0, 1, 2, 3)]
    header = [f"{part}:{name}" for part in ("gain", "offset") for name in names]
    return write_table("dead-bands.csv", header, ([*(1 - d), *(means * d)] for d in dead))


def generation_seconds(device, hidden, population):
    """The difference of two runs, so it leaves out their start. It does include the breeding."""
    few, many = 2, 32
    options = ("--device", device, "--method", "evolve", "--perturb", dead_bands())
    options += ("--hidden", hidden, "--population", population, "--generations")
    short, long = (fit(SATELLITE, *options, count).inner for count in (few, many))
    return {"seconds": (long - short) / (many - few)}


def mlp_population():
    """Judging 100 networks in 5 scenarios on satellite, as a share of OpenBLAS's rate of sgemm"""
    if not SATELLITE.is_there():
        return
    product = peer("sgemm")
    if not available("OpenBLAS under NumPy", product["openblas"]):
        return
    widths, population, scenarios = (36, 32, 6), 100, 5
    examples = population * scenarios * len(arrays(SATELLITE)[0][1])
    gflop = 2 * examples * sum(a * b for a, b in itertools.pairwise(widths)) / 1e9
    for device in devices():
        job = functools.partial(generation_seconds, device, widths[1], population)
        rate = gflop / medians(job)[0]["seconds"]
        report(
            f"36-32-6, {device}",
            rate / product["gflops"],
            least=0.5 if device == "cpu" else None,
            detail=f"{rate:.0f} GFLOP/s against {product['gflops']:.0f}",
        )


def mlp_memory():
    """Peak memory in MB, which may be twice the data in float32, and 100 more"""
    # Every row is judged under every perturbation, so the large cases have few of one or the other.
    for data, hidden, counts in (
        (SATELLITE, "64x64", (1, 1000)),
        (FASHION, "8", (1, 1000)),
        (ALL_OF_FASHION, "128", (1,)),
    ):
        for count in counts if data.is_there() else ():
            run("mcou-sample", "-n", count, "gain=0.9:1.1", "offset=-5:5", "-o", "drift.csv")
            options = ("--device", "auto", "--hidden", hidden, "--epochs", 2)
            peak = peak_megabytes("mlp-train", *options, "--perturb", "drift.csv", tables(data)[0])
            allowed = 2 * arrays(data)[0][0].size * 4 / 1e6 + 100
            report(f"{data.name}, perturbations: {count}", peak, most=round(allowed))


def cell_errors(*options):
    """The worst and the mean test error of the cells, and that with all bands, over the seeds."""
    settings = ("--hidden", 32, "--epochs", 40, "--batch", BATCH, "--rate", 0.01, "--decay", 0.001)
    figures = []
    for seed in SEEDS:
        fit(SATELLITE, *settings, *options, "--seed", seed)
        predictions = predict(SATELLITE, "--perturb", dead_bands())
        cells = [error for _, error in errors(predictions, "--by", "scenario,class")]
        require(len(cells) == 30, "some cells are missing")
        figures.append((max(cells), np.mean(cells), errors(predictions, "--by", "scenario")[0][1]))
    return 100 * np.mean(figures, axis=0)


def dead_band():
    """Satellite when a band dies: test error in % over the cells of class and scenario"""
    if not SATELLITE.is_there():
        return
    for name, options, limits in (
        ("ordinary", (), (None, None, None)),
        ("minimax", ("--perturb", dead_bands(), "--scenario", "class"), (27, 20, None)),
    ):
        works = ("the worst cell", "the mean cell", "all rows, with all bands working")
        for work, figure, most in zip(works, cell_errors(*options), limits):
            report(f"{name}: {work}", figure, most=most)


def hypervolume(points):
    table = write_table("points.csv", ("min:miss", "min:false_alarm"), points)
    quality = rows_of(output_of("mcou-quality", "-q", "--reference", 0.3, table))
    return float(quality[0]["max:hypervolume"])


def swept_threshold(seed):
    """The test rows' misses and false alarms at every threshold of one ordinary network."""
    fit(SPAM, "--seed", seed)
    rows = rows_of(Path(predict(SPAM, "--probability")).read_text())
    odds = np.array([float(row["prob_spam"]) for row in rows])
    is_spam = np.array([row["class"] == "spam" for row in rows])
    return [(np.mean(odds[is_spam] < t), np.mean(odds[~is_spam] >= t)) for t in np.unique(odds)]


def fit_front(*options):
    criteria = ("--criteria", "miss:spam,false_alarm:spam")
    return fit(SPAM, "--device", "cpu", *criteria, "--front", "front.csv", *options).inner


def tested_front():
    """The test rows' misses and false alarms under each member of the last front."""
    members = [row["member"] for row in rows_of(Path("front.csv").read_text())]
    found = [dict(errors(predict(SPAM, "--member", m), "--by", "class")) for m in members]
    return [(error["spam"], error["nonspam"]) for error in found]


def evolve_for(seconds, seed):
    """Runs ever more generations, until they take at least so long."""
    generations = 10
    options = ("--method", "evolve", "--seed", seed, "--generations")
    while (taken := fit_front(*options, generations)) < seconds:
        generations = math.ceil(1.1 * generations * seconds / taken)
    return taken


def contest(seed):
    figures = {"swept": hypervolume(swept_threshold(seed)), "seconds": fit_front("--seed", seed)}
    points = tested_front()
    figures.update(distinct=len(set(points)), hybrid=hypervolume(points))
    figures["evolve_seconds"] = evolve_for(figures["seconds"], seed)
    return figures | {"evolve": hypervolume(tested_front())}


def spam_front():
    """Missed spam against false alarms: hypervolume at (0.3, 0.3) on the test rows"""
    if not SPAM.is_there():
        return
    contests = [contest(seed) for seed in SEEDS]
    mean = {key: statistics.mean(each[key] for each in contests) for key in contests[0]}
    report(
        "networks that differ there, at the fewest", min(c["distinct"] for c in contests), least=10
    )
    for rival, key, least, more in (
        ("one network's swept threshold", "swept", 0.98, ""),
        ("evolve", "evolve", 1, f", in {versus(mean['seconds'], mean['evolve_seconds'])}"),
    ):
        detail = f"{mean['hybrid']:.5f} against {mean[key]:.5f}{more}"
        ratio = mean["hybrid"] / mean[key] if mean[key] else math.inf
        report(f"hybrid against {rival}", ratio, least=least, detail=detail)


BENCHMARKS = [mlp, mlp_population, mlp_memory, dead_band, spam_front]
