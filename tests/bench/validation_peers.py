"""scikit-learn's searches, on all cores. Each prints its seconds and its best mean accuracy.

Usage: validation_peers.py threading|loky logistic TABLE.csv FOLDS.csv PENALTIES
       validation_peers.py threading|loky svm TABLE.csv FOLDS.csv COSTS GAMMAS

"fit" is of the search alone, once joblib's workers have started. The features are scaled
beforehand, once for all folds.
"""

import json
import sys
import time
import warnings

import joblib
import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from threadpoolctl import threadpool_limits


def numbers(text):
    return [float(each) for each in text.split(",")]


def load_estimators():
    import sklearn.linear_model
    import sklearn.svm

    return sklearn.__version__


def timed_fit(search, x, y):
    joblib.Parallel(-1)(joblib.delayed(load_estimators)() for _ in range(2 * joblib.cpu_count()))
    start = time.perf_counter()
    search.fit(x, y)
    return time.perf_counter() - start


def logistic(x, y, folds, penalties):
    from sklearn.linear_model import LogisticRegressionCV

    training_rows = len(x) * (1 - 1 / folds.get_n_splits())
    costs = [1 / (training_rows * penalty) for penalty in numbers(penalties)]
    search = LogisticRegressionCV(
        Cs=costs, cv=folds, scoring="accuracy", max_iter=1000, refit=False, n_jobs=-1
    )
    seconds = timed_fit(search, (x - x.mean(axis=0)) / x.std(axis=0), y)
    return seconds, next(iter(search.scores_.values())).mean(axis=0).max()


def svm(x, y, folds, costs, gammas):
    from sklearn.svm import SVC

    grid = {"C": numbers(costs), "gamma": numbers(gammas)}
    search = GridSearchCV(SVC(), grid, cv=folds, refit=False, n_jobs=-1)
    return timed_fit(search, (x - x.min(axis=0)) / np.ptp(x, axis=0), y), search.best_score_


def main(backend, name, table_path, fold_path, *grid):
    warnings.simplefilter("ignore", FutureWarning)
    table = pd.read_csv(table_path)
    x, y = table.iloc[:, :-1].to_numpy(float), pd.factorize(table.iloc[:, -1])[0]
    folds = PredefinedSplit(pd.read_csv(fold_path)["fold"])
    with joblib.parallel_config(backend), threadpool_limits(1):
        seconds, accuracy = {"logistic": logistic, "svm": svm}[name](x, y, folds, *grid)
    print(json.dumps({"fit": seconds, "accuracy": 100 * accuracy}))


if __name__ == "__main__":
    main(*sys.argv[1:])
