"""Exact neighbours by a peer, from two tables. It saves what it finds, and prints its seconds.

Usage: knn_peers.py faiss|onedal|sklearn TRAIN.csv TEST.csv NEIGHBORS FOUND.npy

"fit" is of indexing and searching alone. The peers work in float32, which favours them.
"""

import json
import sys
import time

import numpy as np
import pandas as pd


def searcher(name):
    if name == "faiss":
        import faiss

        return lambda x, queries, k: faiss.knn(queries, x, k)[1]
    if name == "onedal":
        from sklearnex.neighbors import NearestNeighbors
    else:
        from sklearn.neighbors import NearestNeighbors
    return lambda x, queries, k: NearestNeighbors(n_neighbors=k).fit(x).kneighbors(queries)[1]


def features(path):
    return np.ascontiguousarray(pd.read_csv(path).iloc[:, :-1].to_numpy(np.float32))


def main(name, train_path, test_path, neighbors, found_path):
    search, x, queries = searcher(name), features(train_path), features(test_path)
    start = time.perf_counter()
    found = search(x, queries, int(neighbors))
    seconds = time.perf_counter() - start
    np.save(found_path, found)
    print(json.dumps({"fit": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
