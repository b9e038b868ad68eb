"""forest-train against the random forests of oneDAL and scikit-learn."""

import csv
import functools

from learner_sets import ALL_OF_FASHION, SET, ask, has_peer, report_growth, report_memory
from measure import medians, output_of, report, require, run_afresh, versus
from svm_sets import tables

CHANCE = 0.006  # what the seed may do to an accuracy


def ours(train_path, test_path):
    timing = run_afresh("forest-train", "-q", "-o", "ours.model", train_path)
    applied = run_afresh(
        "model-apply", "--device", "cpu", "-o", "ours.csv", "ours.model", test_path
    )
    score = next(csv.DictReader(output_of("model-score", "ours.csv").splitlines()))
    seconds = {"fit": timing.inner, "predict": applied.inner}
    accuracy = float(score["max:accuracy"])
    return {**seconds, "process": timing.seconds + applied.seconds, "accuracy": accuracy}


def compare(data):
    paths = tables(data)
    peers = [peer for peer in ("onedal", "sklearn") if has_peer(peer)]
    if not peers:
        return
    jobs = [functools.partial(ask, peer, "forest_peers.py", peer, *paths) for peer in peers]
    own, *others = medians(functools.partial(ours, *paths), *jobs)
    best = max(other["accuracy"] for other in others)
    report(f"{data.name}, forest: accuracy", own["accuracy"], detail=f"the best peer's {best:.4f}")
    require(own["accuracy"] >= best - CHANCE, "the forest is worse than a peer's")
    for key, least in ("fit", 1.5), ("predict", None), ("process", 3):
        seconds, peer = min((other[key], peer) for other, peer in zip(others, peers))
        work = f"{data.name}, forest, {key}: {peer} / ours"
        report(work, seconds / own[key], least=least, detail=versus(own[key], seconds))


def forest():
    """100 full trees. A process reads the tables, trains and predicts."""
    for name in "letter", "fashion":
        if SET[name].is_there():
            compare(SET[name])


def forest_growth():
    """Memory, and ten times the rows. Trees deepen too: n log^2 n would be 16 times the work."""
    if ALL_OF_FASHION.is_there():
        report_memory("forest", "forest-train", "-q")
        report_growth("forest", "forest-train", most=16, device=None)


BENCHMARKS = [forest, forest_growth]
