"""The data sets of the learners' benchmarks, written to the current folder as each peer reads them.

$PESSIMAX_DATA/data has five of them as CSV, with the class last:

  satellite, letter, shuttle   UCI's, as in Debian's r-cran-mlbench
  spam                         UCI's Spambase, as in Debian's r-cran-kernlab
  indian-pines                 the labelled pixels of the AVIRIS scene (doi:10.4231/R7RX991C),
                               row by row, in the 200 corrected bands

Fashion-MNIST is Debian's dataset-fashion-mnist. $PESSIMAX_BENCH_SETS=spam,letter chooses some.
"""

import functools
import gzip
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measure import available, require

OUTSIDE = os.environ.get("PESSIMAX_DATA")
TABLES = Path(os.path.abspath(OUTSIDE) if OUTSIDE else "$PESSIMAX_DATA") / "data"
FASHION = Path("/usr/share/datasets/fashion-mnist")
FASHION_TRAINING_ROWS = 60_000


@dataclass(frozen=True)
class DataSet:
    name: str
    cost: float
    gamma: float
    origin: str
    trains: Callable  # of the rows' numbers from 0: which are to train on
    tests: Callable = None  # by default the others

    @property
    def is_fashion(self):
        return self.name.startswith("fashion")

    @property
    def source(self):
        return FASHION if self.is_fashion else TABLES / f"{self.name}.csv"

    def is_there(self):
        return available(f"{self.source}, which is {self.origin}", self.source.exists())


MLBENCH, ZALANDO = "from Debian's r-cran-mlbench", "Debian's dataset-fashion-mnist"
SETS = (
    DataSet("satellite", 10, 4, MLBENCH, lambda row: row < 4435),
    DataSet("letter", 10, 8, MLBENCH, lambda row: row < 16_000),
    DataSet("shuttle", 100, 10, MLBENCH, lambda row: row < 43_500),
    DataSet("spam", 100, 1, "from Debian's r-cran-kernlab", lambda row: row % 4 != 3),
    DataSet("indian-pines", 100, 0.5, "from doi:10.4231/R7RX991C", lambda row: row % 2 == 0),
    DataSet(
        "fashion",
        10,
        0.01,
        ZALANDO,
        lambda row: row < 10_000,
        lambda row: (FASHION_TRAINING_ROWS <= row) & (row < FASHION_TRAINING_ROWS + 2000),
    ),
)
ALL_OF_FASHION = DataSet("fashion-all", 10, 0.01, ZALANDO, lambda row: row < FASHION_TRAINING_ROWS)


def chosen_sets():
    known = [each.name for each in SETS]
    names = os.environ.get("PESSIMAX_BENCH_SETS", ",".join(known)).split(",")
    require(set(names) <= set(known), f"the sets are {', '.join(known)}")
    return [each for each in SETS if each.name in names and each.is_there()]


@functools.cache
def fashion_lines():
    """The header, the training images and then the test images."""
    numerals = [str(value) for value in range(256)]
    lines = [",".join(f"p{j + 1}" for j in range(784)) + ",class"]
    for part in ("train", "t10k"):
        images = gzip.decompress((FASHION / f"{part}-images-idx3-ubyte.gz").read_bytes())[16:]
        labels = gzip.decompress((FASHION / f"{part}-labels-idx1-ubyte.gz").read_bytes())[8:]
        for i, label in enumerate(labels):
            pixels = ",".join(map(numerals.__getitem__, images[784 * i : 784 * (i + 1)]))
            lines.append(f"{pixels},{label}")
    return lines


@functools.cache
def tables(data):
    """The names of the training and the test table."""
    header, *lines = fashion_lines() if data.is_fashion else data.source.read_text().splitlines()
    rows = np.arange(len(lines))
    trains = data.trains(rows)
    paths = f"{data.name}-train.csv", f"{data.name}-test.csv"
    for path, own in zip(paths, (trains, data.tests(rows) if data.tests else ~trains)):
        Path(path).write_text("\n".join([header, *(lines[row] for row in rows[own]), ""]))
    return paths


@functools.cache
def arrays(data):
    """The features and the classes' numbers, to train on and to test on."""
    codes, parts = {}, []
    for path in tables(data):
        lines = [line.rsplit(",", 1) for line in Path(path).read_text().splitlines()[1:]]
        features = np.loadtxt((line[0] for line in lines), delimiter=",")
        classes = np.array([codes.setdefault(line[1], len(codes)) for line in lines])
        parts.append((features, classes))
    return parts


@functools.cache
def scaled_arrays(data):
    """The name of a NumPy archive, with the features scaled to the training rows' range."""
    (x, y), (test_x, test_y) = arrays(data)
    low, span = x.min(axis=0), np.ptp(x, axis=0)
    span[span == 0] = 1
    path = f"{data.name}.npz"
    np.savez(path, x=(x - low) / span, y=y, test_x=(test_x - low) / span, test_y=test_y)
    return path


@functools.cache
def scaled_sparse_files(data):
    """The names of the training and the test file, as svm-scale writes them."""
    paths = f"{data.name}.train", f"{data.name}.test"
    for path, (features, classes), way in zip(paths, arrays(data), ("-s", "-r")):
        with open("unscaled", "w") as unscaled:
            for row, label in zip(features.tolist(), classes):
                print(label, *(f"{j}:{v}" for j, v in enumerate(row, 1) if v), file=unscaled)
        command = ["svm-scale", "-l", "0", "-u", "1", way, "ranges", "unscaled"]
        Path(path).write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
    return paths
