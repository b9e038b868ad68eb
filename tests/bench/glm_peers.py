"""Logistic regression's peers, as a user's script. It prints a JSON object of what it measured.

Usage: glm_peers.py sklearn|onedal TABLE.csv DIVISOR ITERATIONS

"fit" is the one call, in the faster float32. "extra" is what the script spends on checking.
"""

import json
import sys
import time
import warnings

import numpy as np
from pandas import read_csv


def objective(x, y, coefficients, intercepts):
    """The mean log loss and the penalty of C = 1, in double. A row of coefficients a class."""
    coefficients = coefficients.astype(float)
    scores = x @ coefficients.T + intercepts
    losses = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(y)), y]
    return losses.mean() + (coefficients**2).sum() / (2 * len(y))


def main(peer, path, divisor, iterations):
    if peer == "onedal":
        from sklearnex.linear_model import LogisticRegression
    else:
        from sklearn.linear_model import LogisticRegression
    warnings.simplefilter("ignore")  # it is not meant to converge

    table = read_csv(path)
    y = np.unique(table.pop(table.columns[-1]), return_inverse=True)[1]
    x = np.ascontiguousarray(table.to_numpy(np.float32)) / np.float32(divisor)
    start = time.perf_counter()
    model = LogisticRegression(C=1, max_iter=int(iterations)).fit(x, y)
    end = time.perf_counter()
    reached = objective(x, y, model.coef_, model.intercept_)
    return {"fit": end - start, "objective": reached, "extra": time.perf_counter() - end}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
