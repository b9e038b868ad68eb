"""Fits k-means or PCA as a user of scikit-learn would, and prints the time and quality as JSON.

Usage: unlabelled_peers.py sklearn|onedal kmeans|pca TABLE
"""

import json
import sys
import time

import numpy as np
import pandas as pd


def main(peer, work, table):
    if peer == "onedal":
        from sklearnex.cluster import KMeans
        from sklearnex.decomposition import PCA
    else:
        from sklearn.cluster import KMeans
        from sklearn.decomposition import PCA
    x = np.ascontiguousarray(pd.read_csv(table).iloc[:, :-1].to_numpy(np.float32)) / 255
    model = PCA(50) if work == "pca" else KMeans(10, init=x[:10], n_init=1, max_iter=50, tol=0)
    start = time.perf_counter()
    model.fit(x)
    seconds = time.perf_counter() - start
    quality = model.explained_variance_ratio_.sum() if work == "pca" else model.inertia_ * 255**2
    print(json.dumps({"fit": seconds, "quality": float(quality)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
