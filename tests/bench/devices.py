"""Whether --device auto chooses well, for small and large jobs of every kind."""

import functools
import os
import statistics
import tempfile
from unittest import mock

from formulas import BEAM, HERE, QUADRATIC
from learner_sets import SET
from measure import has_opencl, medians, report, run
from svm_sets import tables

CHAIN = ("-p", HERE / "problems/chain.mcou")


def seconds_on(device, tool, *arguments):
    """A short job is repeated, since the first after another device's is slowed by it."""
    times = []
    while sum(times) < 0.1:
        times.append(run(tool, "-q", "--device", device, *arguments).seconds)
    return {"seconds": statistics.median(times)}


def seconds_uncompiled(device, *command):
    """PoCL keeps what it compiles, but a user's formula is new to it at first."""
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, POCL_CACHE_DIR=cache):
        return seconds_on(device, *command)


def compare(work, *command, timer=seconds_on):
    jobs = [functools.partial(timer, device, *command) for device in ("auto", "cpu", "opencl")]
    auto, cpu, opencl = (result["seconds"] for result in medians(*jobs, patience=3))
    detail = f"auto {auto:.3g} s, cpu {cpu:.3g} s, opencl {opencl:.3g} s"
    report(work, auto / min(cpu, opencl), most=1.2, detail=detail)


def device_formulas():
    """Worst cases in 10,000 scenarios: auto's whole process, as a multiple of the better device's"""
    if not has_opencl():
        return
    for name, problem in (("quadratic", QUADRATIC), ("beam", BEAM), ("chain", CHAIN)):
        run("mcou-sample", *problem, "--uncertain", "-n", 10_000, "-o", "many.csv")
        for candidates in (1000, 5000, 20_000, 70_000, 200_000):
            run("mcou-sample", *problem, "-n", candidates, "-o", "x.csv")
            command = "mcou-minimax", *problem, "-z", "many.csv", "x.csv"
            compare(f"{name}, {candidates:,}, a first run", *command, timer=seconds_uncompiled)
            run(*command, "-q", "--device", "opencl")
            compare("  compiled before", *command)


def device_fronts():
    """The same for the fronts of uniform rows"""
    for rows, criteria in ((1000, 6), (200_000, 6), (200_000, 12)) if has_opencl() else ():
        ranges = [f"min:f{i}=0:1" for i in range(criteria)]
        run("mcou-sample", "-n", rows, "--method", "random", *ranges, "-o", "rows.csv")
        compare(f"{rows:,} x {criteria}", "mcou-pareto", "rows.csv")


def device_learners():
    """The same for training and applying models"""
    trainers = (
        ("svm-smo",),
        ("mlp-train", "--epochs", 5),
        ("glm-train", "--iterations", 30),
        ("kmeans-train", "-y", "class", "-k", 10),
        ("pca-train", "-y", "class", "-k", 10),
        ("umap-train", "-y", "class"),
    )
    for data in (SET["satellite"], SET["fashion"]) if has_opencl() else ():
        for trainer in trainers if data.is_there() else ():
            training, test = tables(data)
            run(*trainer, "-q", "--device", "opencl", "-o", "ours.model", training)
            run("model-apply", "-q", "--device", "opencl", "ours.model", test)
            compare(f"{trainer[0]}, {data.name}", *trainer, training)
            compare("  model-apply", "model-apply", "ours.model", test)


BENCHMARKS = [device_formulas, device_fronts, device_learners]
