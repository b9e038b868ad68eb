"""kmeans-train and pca-train on Fashion-MNIST, beside scikit-learn and oneDAL in float32."""

import functools

from learner_sets import ask, first_rows, has_peer, model_value, report_growth, report_memory, train
from measure import has_opencl, medians, report, require, versus
from svm_sets import ALL_OF_FASHION, tables


def compare(work, title, command, quality, least):
    table = tables(ALL_OF_FASHION)[0]
    peers = [peer for peer in ("sklearn", "onedal") if has_peer(peer)]
    ours, *theirs = medians(
        lambda: {**train(*command, table), "quality": model_value("fit", quality)},
        *(functools.partial(ask, peer, "unlabelled_peers.py", peer, work, table) for peer in peers),
    )
    for peer, answer in zip(peers, theirs):
        require(
            abs(answer["quality"] / ours["quality"] - 1) < 1e-3, f"{peer} has another {quality}"
        )
    for figure, target in (("fit", least), ("process", 3)) if peers else ():
        seconds, peer = min((answer[figure], peer) for peer, answer in zip(peers, theirs))
        detail = versus(ours[figure], seconds)
        report(
            f"{title}: {figure}, {peer} / ours", seconds / ours[figure], least=target, detail=detail
        )
    if has_opencl():
        seconds = medians(lambda: train(*command, table, device="opencl"))[0]["fit"]
        report(
            f"{title}: fit, CPU / OpenCL",
            ours["fit"] / seconds,
            detail=versus(seconds, ours["fit"]),
        )
    report_memory(title, *command, "-q")
    report_growth(title, *command)


def kmeans():
    """Ten clusters, from the first ten rows, in 50 iterations."""
    if not ALL_OF_FASHION.is_there():
        return
    start = first_rows(ALL_OF_FASHION, 10)
    command = "kmeans-train", "-y", "class", "--init", start, "--iterations", 50
    compare("kmeans", "k-means", command, "inertia", least=2)


def pca():
    """Fifty principal components."""
    if ALL_OF_FASHION.is_there():
        compare("pca", "PCA", ("pca-train", "-y", "class", "-k", 50), "explained", least=1)


BENCHMARKS = [kmeans, pca]
