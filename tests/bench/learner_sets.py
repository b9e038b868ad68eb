"""What the benchmarks of the learners share: their data, their peers, and the common figures.

$SKLEARN_PYTHON, $ONEDAL_PYTHON and $UMAP_PYTHON name Pythons that have scikit-learn,
scikit-learn-intelex, and umap-learn with faiss, if this one lacks them. The sets are those of
svm_sets.py. Each table ends with the column "class" or its like, which -y sets aside.
"""

import csv
import functools
import json
import os
import sys
import time
from pathlib import Path

import numpy as np
from measure import available, can_import, output_of, peak_megabytes, report, run_afresh
from svm_sets import ALL_OF_FASHION, SETS, arrays, tables

HERE = Path(__file__).resolve().parent
SET = {each.name: each for each in (*SETS, ALL_OF_FASHION)}  # "fashion" has 10,000 rows
MODULES = {"sklearn": "sklearn", "onedal": "sklearnex", "umap": "umap", "spark": "pyspark"}


def python_of(peer):
    return os.environ.get(f"{peer.upper()}_PYTHON", sys.executable)


@functools.cache
def has_peer(peer):
    found = can_import(python_of(peer), MODULES[peer])
    return available(f"{MODULES[peer]}; set {peer.upper()}_PYTHON", found)


def ask(peer, script, *arguments):
    """The JSON object that a script of this folder prints, with "process", its whole time."""
    start = time.perf_counter()
    answer = output_of(python_of(peer), HERE / script, *arguments)
    return {"process": time.perf_counter() - start, **json.loads(answer)}


def on(device):
    """The option for a device; None is for a tool that has no choice."""
    return ("--device", device) if device else ()


def train(tool, *arguments, device="cpu", model="ours.model"):
    """The seconds of the "fit" alone, and of the whole "process"."""
    timing = run_afresh(tool, "-q", *on(device), "-o", model, *arguments)
    return {"fit": timing.inner, "process": timing.seconds}


def model_value(part, name, model="ours.model"):
    """The number in a row of a model, such as fit,objective."""
    with Path(model).open() as rows:
        return next(float(row[2]) for row in csv.reader(rows) if row[:2] == [part, name])


@functools.cache
def raw_arrays(data, divisor=1):
    """The name of a NumPy archive of x, y, test_x and test_y; the features over the divisor."""
    (x, y), (test_x, test_y) = arrays(data)
    path = f"{data.name}-over-{divisor}.npz"
    np.savez(path, x=x / divisor, y=y, test_x=test_x / divisor, test_y=test_y)
    return path


@functools.cache
def first_rows(data, count):
    """The name of a table of the first training rows."""
    path = f"{data.name}-{count}.csv"
    with Path(tables(data)[0]).open() as lines:
        Path(path).write_text("".join(line for _, line in zip(range(count + 1), lines)))
    return path


def shape(data):
    """The training table's rows and features."""
    with Path(tables(data)[0]).open() as lines:
        features = next(lines).count(",")
        return sum(1 for _ in lines), features


def report_memory(work, *command, data=ALL_OF_FASHION):
    """The peak of a command, which gets the training table last, over the data in float32."""
    rows, features = shape(data)
    peak, size = peak_megabytes(*command, tables(data)[0]), 4 * rows * features / 1e6
    report(f"{work}: memory / float32 data", peak / size, most=3, detail=f"{peak:.0f} MB")


def report_growth(work, *command, data=ALL_OF_FASHION, most=None, device="cpu"):
    """The time and memory of a tool on the training table, over those on a tenth of it."""
    paths = first_rows(data, shape(data)[0] // 10), tables(data)[0]
    seconds = [train(*command, path, device=device)["fit"] for path in paths]
    peaks = [peak_megabytes(*command, "-q", *on(device), path) for path in paths]
    for what, (small, large), unit in (("time", seconds, "s"), ("memory", peaks, "MB")):
        detail = f"{large:.4g} {unit} against {small:.4g} {unit}"
        report(f"{work}: {what} at ten times the rows", large / small, most=most, detail=detail)
