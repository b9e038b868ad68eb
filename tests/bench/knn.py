"""knn-train and model-apply against the exact searches of faiss, oneDAL and scikit-learn."""

import filecmp
import functools

import numpy as np
from learner_sets import ALL_OF_FASHION, SET, ask, first_rows, has_peer, shape, train
from measure import has_opencl, medians, peak_megabytes, report, require, run_afresh, versus
from svm_sets import arrays, tables

NEIGHBORS = 10
PEERS = {"faiss": "umap", "onedal": "onedal", "sklearn": "sklearn"}  # and whose Python has each
APPLY = ("model-apply", "--only", "--neighbors", "ours.model")


def ours(train_path, test_path, device="cpu"):
    """Training and searching together."""
    trained = train("knn-train", "-k", NEIGHBORS, "--task", "classify", train_path)
    applied = run_afresh(*APPLY, "--device", device, "-o", f"{device}.csv", test_path)
    return {"fit": trained["fit"] + applied.inner, "process": trained["process"] + applied.seconds}


def theirs(peer, paths):
    return ask(PEERS[peer], "knn_peers.py", peer, *paths, NEIGHBORS, f"{peer}.npy")


def check(data, peers):
    """Our distances are true, and no peer has found nearer rows; theirs may be further."""
    (x, _), (queries, _) = arrays(data)
    found = np.loadtxt("cpu.csv", delimiter=",", skiprows=1, usecols=range(1, 2 * NEIGHBORS + 1))

    def distances(rows):
        gaps = [np.linalg.norm(x[column].astype(float) - queries, axis=1) for column in rows.T]
        return np.transpose(gaps)

    own = distances(found[:, ::2].astype(int) - 1)
    require(np.allclose(own, found[:, 1::2], rtol=1e-6), "the distances are wrong")
    for peer in peers:
        others = np.sort(distances(np.load(f"{peer}.npy")), axis=1)
        require((own <= others * (1 + 1e-6)).all(), f"{peer} has found nearer rows")


def compare(data, least_fit=None, least_process=None):
    paths = tables(data)
    peers = [peer for peer, python in PEERS.items() if has_peer(python)]
    jobs = [functools.partial(theirs, peer, paths) for peer in peers]
    own, *others = medians(functools.partial(ours, *paths), *jobs)
    check(data, peers)
    for key, what, least in ("fit", "search", least_fit), ("process", "from CSV", least_process):
        if peers:
            seconds, peer = min((other[key], peer) for other, peer in zip(others, peers))
            detail = versus(own[key], seconds)
            work = f"{data.name}, {NEIGHBORS}-NN, {what}: {peer} / ours"
            report(work, seconds / own[key], least=least, detail=detail)
    return own


def knn():
    """Exact neighbours in many columns, and in few."""
    if ALL_OF_FASHION.is_there():
        cpu = compare(ALL_OF_FASHION, least_fit=1.5, least_process=3)["fit"]
        if has_opencl():
            opencl = ours(*tables(ALL_OF_FASHION), device="opencl")["fit"]
            require(filecmp.cmp("cpu.csv", "opencl.csv", shallow=False), "the devices disagree")
            report("fashion, search: OpenCL / CPU", opencl / cpu, detail=versus(opencl, cpu))
    for name in "satellite", "letter", "shuttle":
        if SET[name].is_there():
            compare(SET[name])


def knn_growth():
    """The memory of a search, and the same queries among ten times the rows."""
    if not ALL_OF_FASHION.is_there():
        return
    (train_path, test_path), (rows, features) = tables(ALL_OF_FASHION), shape(ALL_OF_FASHION)
    seconds, peaks = [], []
    for path in first_rows(ALL_OF_FASHION, rows // 10), train_path:
        seconds.append(ours(path, test_path)["fit"])
        training = peak_megabytes("knn-train", "-q", path)
        peaks.append(max(training, peak_megabytes(*APPLY, "--device", "cpu", test_path)))
    share = peaks[1] / (4 * rows * features / 1e6)
    report("k-NN: memory / float32 data", share, most=3, detail=f"{peaks[1]:.0f} MB")
    for what, (small, large), unit in ("time", seconds, "s"), ("memory", peaks, "MB"):
        detail = f"{large:.4g} {unit} against {small:.4g} {unit}"
        report(f"k-NN: {what} at ten times the rows", large / small, most=10, detail=detail)


BENCHMARKS = [knn, knn_growth]
