"""svm-smo and model-apply against LIBSVM, scikit-learn and oneDAL, on the sets of svm_sets.py.

$SKLEARN_PYTHON and $ONEDAL_PYTHON name Pythons that have scikit-learn and scikit-learn-intelex,
if this one lacks them. It needs NumPy on OpenBLAS, and pandas.
"""

import csv
import functools
import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
from measure import (
    available,
    can_import,
    has_module,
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
from svm_sets import (
    ALL_OF_FASHION,
    FASHION_TRAINING_ROWS,
    SETS,
    arrays,
    chosen_sets,
    scaled_arrays,
    scaled_sparse_files,
    tables,
)

HERE = Path(__file__).resolve().parent
PYTHONS = {
    "sklearn": os.environ.get("SKLEARN_PYTHON", sys.executable),
    "onedal": os.environ.get("ONEDAL_PYTHON", sys.executable),
}
CACHE = 2000  # MiB, for us and for each peer
ACCURACY_POINTS = 0.2
FASHION_GFLOP = 530  # the kernel values that training on all of Fashion-MNIST needs


def peer(name, *arguments):
    python = PYTHONS.get(name, sys.executable)
    return json.loads(output_of(python, HERE / "svm_peers.py", name, *arguments))


def has_peer(name, module):
    return available(f"{module}; set {name.upper()}_PYTHON", can_import(PYTHONS[name], module))


def has_all_peers():
    libsvm_is_there = available("svm-train, of Debian's libsvm-tools", shutil.which("svm-train"))
    return libsvm_is_there and has_peer("sklearn", "sklearn") and has_peer("onedal", "sklearnex")


def trainer(data, device):
    settings = ("--scale", "range", "-c", data.cost, "-g", data.gamma, "--cache", CACHE)
    return "svm-smo", "-q", "--device", device, *settings, "-o", "ours.model", tables(data)[0]


def ours(data, device):
    """Like svm-predict, the timed run writes nothing but the predictions."""
    train = run_afresh(*trainer(data, device))
    applier = ("model-apply", "--device", device, "ours.model", tables(data)[1])
    apply = run_afresh(*applier, "--only", "-o", "ours.csv")
    predicted = Path("ours.csv").read_text().splitlines()[1:]
    truth = [line.rsplit(",", 1)[1] for line in Path(tables(data)[1]).read_text().splitlines()[1:]]
    return {
        "fit": train.inner,
        "train": train.seconds,
        "predict": apply.inner,
        "apply": apply.seconds,
        "accuracy": 100 * np.mean(np.array(predicted) == np.array(truth)),
    }


def libsvm(data):
    train_file, test_file = scaled_sparse_files(data)
    settings = ("-c", data.cost, "-g", data.gamma, "-m", CACHE)
    train = run("svm-train", "-q", *settings, train_file, "theirs.model")
    apply = run("svm-predict", "-q", test_file, "theirs.model", "theirs.txt")
    accuracy = 100 * np.mean(np.loadtxt("theirs.txt") == arrays(data)[1][1])
    return {"train": train.seconds, "apply": apply.seconds, "accuracy": accuracy}


@functools.cache
def race(data):
    """Our figures on the CPU, and LIBSVM's, scikit-learn's and oneDAL's."""
    scaled_sparse_files(data)
    arguments = (scaled_arrays(data), data.cost, data.gamma)
    return medians(
        lambda: ours(data, "cpu"),
        lambda: libsvm(data),
        lambda: peer("sklearn", *arguments),
        lambda: peer("onedal", *arguments),
    )


def check_accuracy(data, own):
    _, theirs, _, onedal = race(data)
    found = f"{own['accuracy']:.3f}% against LIBSVM's {theirs['accuracy']:.3f}%"
    close = abs(own["accuracy"] - theirs["accuracy"]) <= ACCURACY_POINTS + 1e-9
    require(close, f"{data.name}: the accuracy is {found}")
    print(f"  {data.name}: {found} and oneDAL's {onedal['accuracy']:.3f}%", flush=True)


def compare(work, figures, key, their_seconds, least_each, least_mean):
    """The target for the mean holds only for all six sets."""
    ratios = []
    for data, own in figures.items():
        theirs = their_seconds(*race(data)[1:])
        ratios.append(theirs / own[key])
        report(
            f"{work}: {data.name}", ratios[-1], least=least_each, detail=versus(own[key], theirs)
        )
    report(
        f"{work}: geometric mean of {len(ratios)}",
        statistics.geometric_mean(ratios),
        least=least_mean if len(ratios) == len(SETS) else None,
    )


def against_peers(measure, has_targets):
    sets = chosen_sets()
    if not sets or not has_all_peers():
        return
    figures = {}
    for data in sets:
        figures[data] = measure(data)
        check_accuracy(data, figures[data])
    for work, key, their_seconds, *targets in (
        ("training, the faster peer's fit", "fit", lambda _, s, o: min(s["fit"], o["fit"]), 3, 8),
        ("whole process, svm-train", "train", lambda c, s, o: c["train"], None, 20),
        ("prediction, oneDAL's call", "predict", lambda c, s, o: o["predict"], None, 1.5),
        ("whole process, svm-predict", "apply", lambda c, s, o: c["apply"], None, 15),
    ):
        compare(work, figures, key, their_seconds, *(targets if has_targets else (None, None)))


def svm():
    """RBF classifiers on the CPU, as times as fast as each peer"""
    against_peers(lambda data: race(data)[0], has_targets=True)


def svm_opencl():
    """The same in OpenCL, once its kernels are compiled"""

    def measure(data):
        ours(data, "opencl")
        return medians(lambda: ours(data, "opencl"))[0]

    if has_opencl():
        against_peers(measure, has_targets=False)


def svm_large():
    """All of Fashion-MNIST: the whole process, as a multiple of the matrix products alone"""
    data = ALL_OF_FASHION
    if not data.is_there():
        return
    tables(data)
    own, product = medians(lambda: ours(data, "cpu"), lambda: peer("sgemm"))
    if available("OpenBLAS under NumPy", product["openblas"]):
        floor = FASHION_GFLOP / product["gflops"]
        detail = f"{versus(own['train'], floor)} at {product['gflops']:.0f} GFLOP/s"
        report(f"time, for {own['accuracy']:.2f}%", own["train"] / floor, most=3, detail=detail)
    allowed = (CACHE * 2**20 + 2 * FASHION_TRAINING_ROWS * 784 * 4) / 1e6
    report("peak memory, MB", peak_megabytes(*trainer(data, "cpu")), most=round(allowed))


def svm_reading():
    """Reading all of Fashion-MNIST: our process less its computing, against pandas' call alone"""
    data = ALL_OF_FASHION
    if not data.is_there() or not has_module("pandas"):
        return
    table = tables(data)[0]

    def read():
        """At this tolerance the solver is content with its start, so the model is tiny."""
        timing = run_afresh(*trainer(data, "cpu"), "--tolerance", 1000)
        with open("stats.csv") as stats:
            rows = int(next(csv.DictReader(stats))["rows"])
        return {"read": timing.seconds - timing.inner, "rows": rows}

    own, theirs = medians(read, lambda: peer("pandas", table))
    require(own["rows"] == theirs["rows"] == FASHION_TRAINING_ROWS, "some rows were not read")
    detail = versus(own["read"], theirs["read"])
    report("times as fast", theirs["read"] / own["read"], least=8, detail=detail)


def apply_memory():
    """model-apply's peak memory on ten times the rows"""
    iris = HERE.parents[1] / "samples/iris/iris.csv"
    ranges = [f"{name}=0:8" for name in iris.read_text().splitlines()[0].split(",")[:-1]]
    run("svm-smo", "-q", "-o", "iris.model", iris)

    def peak(rows):
        sampler = ["mcou-sample", "-n", str(rows), *ranges]
        with subprocess.Popen(sampler, stdout=subprocess.PIPE) as source:
            return peak_megabytes("model-apply", "iris.model", stdin=source.stdout)

    few, many = peak(10**6), peak(10**7)
    detail = f"{many:.1f} MB against {few:.1f} MB"
    report("10,000,000 rows against 1,000,000", many / few, most=1.05, detail=detail)


BENCHMARKS = [svm, svm_opencl, svm_large, svm_reading, apply_memory]
