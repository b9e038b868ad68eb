"""umap-learn's map of a table. It prints the seconds of a second fit, which compiles nothing.

Usage: maps_peers.py TRAIN.csv PLACES.npy

It gets no seed, since that would hold it to one thread.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
from umap import UMAP


def main(train_path, places_path):
    x = np.ascontiguousarray(pd.read_csv(train_path).iloc[:, :-1], np.float32)
    np.save(places_path, UMAP().fit_transform(x))
    start = time.perf_counter()
    UMAP().fit(x)
    print(json.dumps({"fit": time.perf_counter() - start}))


if __name__ == "__main__":
    main(*sys.argv[1:])
