"""The SVM's peers in Python. Each prints a JSON object of what it measured.

Usage: svm_peers.py sklearn|onedal ARRAYS.npz COST GAMMA
       svm_peers.py pandas TABLE.csv
       svm_peers.py sgemm

Times are of the one call, after imports, reading, conversion and a small run to warm up.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

CACHE_MEGABYTES = 2000
WARM_UP_ROWS = 500


def timed(call, *arguments):
    start = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - start, result


def train(estimator, path, cost, gamma, dtype):
    """The seconds of the fit, the fitted machine, and the test rows."""
    data = np.load(path)
    x, y, test_x = data["x"].astype(dtype), data["y"], data["test_x"].astype(dtype)
    settings = {"C": float(cost), "gamma": float(gamma), "cache_size": CACHE_MEGABYTES}
    step = len(x) // WARM_UP_ROWS
    estimator(**settings).fit(x[::step].copy(), y[::step].copy()).predict(test_x[:WARM_UP_ROWS])
    return *timed(estimator(**settings).fit, x, y), test_x, data["test_y"]


def sklearn(*arguments):
    """It would convert any other type to double."""
    from sklearn.svm import SVC

    return {"fit": train(SVC, *arguments, np.float64)[0]}


def onedal(*arguments):
    """Fitting and predicting each get the type that they are faster with."""
    from sklearnex.svm import SVC

    fits, predictions, accuracies = [], [], []
    for dtype in (np.float32, np.float64):
        seconds, machine, test_x, test_y = train(SVC, *arguments, dtype)
        if not hasattr(machine, "_onedal_estimator"):
            raise SystemExit("svm_peers.py: oneDAL left the fit to scikit-learn")
        fits.append(seconds)
        seconds, predicted = timed(machine.predict, test_x)
        predictions.append(min(seconds, timed(machine.predict, test_x)[0]))
        accuracies.append(100 * np.mean(predicted == test_y))
    return {"fit": min(fits), "predict": min(predictions), "accuracy": min(accuracies)}


def pandas(path):
    from pandas import read_csv

    read_csv(path, nrows=WARM_UP_ROWS)
    seconds, table = timed(read_csv, path)
    return {"read": seconds, "rows": len(table)}


def sgemm():
    """The best rate of a large product in float32, on all cores."""
    size = 3072
    a, b, product = np.random.default_rng(1).random((3, size, size), np.float32)
    seconds = min(timed(np.matmul, a, b, product)[0] for _ in range(5))
    is_openblas = "openblas" in Path("/proc/self/maps").read_text()
    return {"gflops": 2 * size**3 / seconds / 1e9, "openblas": is_openblas}


if __name__ == "__main__":
    PEERS = {peer.__name__: peer for peer in (sklearn, onedal, pandas, sgemm)}
    print(json.dumps(PEERS[sys.argv[1]](*sys.argv[2:])))
