"""umap-train against umap-learn. A file named umap.py would hide that from the peer's script."""

import functools

import numpy as np
from learner_sets import ALL_OF_FASHION, SET, ask, has_peer, report_growth, report_memory, train
from measure import has_opencl, medians, report, run_afresh, versus
from svm_sets import arrays, tables

NEIGHBORS = 15
TRAIN = ("umap-train", "-y", "class")


def trustworthiness(x, places, block=500):
    """Venna and Kaski's: how far a map's neighbours are from being true ones."""
    x, count, excess = x.astype(float), len(x), 0
    squares = (x * x).sum(axis=1)
    for first in range(0, count, block):
        rows = np.arange(first, min(first + block, count))
        true = squares - 2 * x[rows] @ x.T
        mapped = ((places[rows, None] - places) ** 2).sum(axis=2)
        true[rows - first, rows] = mapped[rows - first, rows] = np.inf
        for near in np.argpartition(mapped, NEIGHBORS)[:, :NEIGHBORS].T:
            ranks = 1 + (true < true[rows - first, near, None]).sum(axis=1)
            excess += np.maximum(ranks - NEIGHBORS, 0).sum()
    return 1 - 2 * excess / (count * NEIGHBORS * (2 * count - 3 * NEIGHBORS - 1))


def place(path):
    return run_afresh(
        "model-apply", "--device", "cpu", "--only", "-o", "ours.csv", "ours.model", path
    )


def umap():
    """A map of 10,000 rows of Fashion-MNIST, and placing other rows in it."""
    data = SET["fashion"]
    if not (data.is_there() and has_peer("umap")):
        return
    (train_path, test_path), ((x, _), _) = tables(data), arrays(data)
    own, other = medians(
        functools.partial(train, *TRAIN, train_path),
        functools.partial(ask, "umap", "maps_peers.py", train_path, "theirs.npy"),
    )
    place(train_path)
    found = trustworthiness(x, np.loadtxt("ours.csv", delimiter=",", skiprows=1))
    detail = f"umap-learn's {trustworthiness(x, np.load('theirs.npy')):.4f}"
    report("fashion, UMAP: trustworthiness", found, least=0.975, detail=detail)
    other["process"] -= other["fit"]  # a script would not fit a second time
    for key, what in ("fit", "warm fit"), ("process", "from CSV"):
        work, detail = f"fashion, UMAP, {what}: umap-learn / ours", versus(own[key], other[key])
        report(work, other[key] / own[key], least=3, detail=detail)
    report("fashion, UMAP: seconds to place the test rows", place(test_path).inner)
    if has_opencl():
        opencl = train(*TRAIN, train_path, device="opencl")["fit"]
        report(
            "fashion, UMAP: OpenCL / CPU", opencl / own["fit"], detail=versus(opencl, own["fit"])
        )


def umap_growth():
    """Memory, and ten times the rows for as many epochs. Exact neighbours are up to quadratic."""
    if ALL_OF_FASHION.is_there():
        report_memory("UMAP", *TRAIN, "-q", "--device", "cpu")
        report_growth("UMAP", *TRAIN, "--epochs", 200)


BENCHMARKS = [umap, umap_growth]
