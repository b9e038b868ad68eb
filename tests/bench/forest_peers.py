"""A peer's random forest, from two tables. It prints its seconds and its accuracy.

Usage: forest_peers.py onedal|sklearn TRAIN.csv TEST.csv
"""

import json
import sys
import time

import numpy as np
import pandas as pd


def read(path):
    table = pd.read_csv(path)
    return np.ascontiguousarray(table.iloc[:, :-1], np.float32), np.asarray(table.iloc[:, -1])


def main(name, train_path, test_path):
    if name == "onedal":
        from sklearnex.ensemble import RandomForestClassifier
    else:
        from sklearn.ensemble import RandomForestClassifier
    (x, y), (test_x, test_y) = read(train_path), read(test_path)
    classes, labels = np.unique(y, return_inverse=True)
    start = time.perf_counter()
    model = RandomForestClassifier(100, n_jobs=-1, random_state=1).fit(x, labels)
    fitted = time.perf_counter()
    found = model.predict(test_x)
    seconds = {"fit": fitted - start, "predict": time.perf_counter() - fitted}
    print(json.dumps({**seconds, "accuracy": float(np.mean(classes[found] == test_y))}))


if __name__ == "__main__":
    main(*sys.argv[1:])
