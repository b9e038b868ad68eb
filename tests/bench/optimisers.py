"""The search against pymoo's, on problems whose true fronts are known.

$PESSIMAX_BENCH_SEEDS sets the number of seeds, which is 5 by default.
"""

import itertools
import os
import statistics
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from formulas import BEAM, hypervolume, last_columns
from measure import has_module, report, require, run, versus

HERE = Path(__file__).resolve().parent
PEER = (sys.executable, HERE / "optimiser_peers.py")
SEEDS = range(1, 1 + int(os.environ.get("PESSIMAX_BENCH_SEEDS", "5")))
CHEAPEST_BEAM = 2.94087


def curve(height, *stretches):
    x = np.concatenate([np.linspace(*ends, 1000 // len(stretches)) for ends in stretches])
    return np.column_stack([x, height(x)])


def simplex(criteria, parts):
    bars = np.array(list(itertools.combinations(range(parts + criteria - 1), criteria - 1)))
    return (np.diff(bars, prepend=-1, append=parts + criteria - 1) - 1) / parts


def sphere(criteria, parts):
    points = simplex(criteria, parts)
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def scattered_simplex(criteria):
    """In many criteria, a lattice of 1,000 points has none off the simplex's edge."""
    return np.random.default_rng(1).dirichlet(np.ones(criteria), 1000)


def zdt3_front():
    return curve(
        lambda x: 1 - np.sqrt(x) - x * np.sin(10 * np.pi * x),
        (0, 0.0830015),
        (0.1822288, 0.2577624),
        (0.4093137, 0.4538821),
        (0.6183968, 0.6525117),
        (0.8233318, 0.8518329),
    )


def dtlz7_front():
    ticks = np.concatenate([np.linspace(0, 0.251412, 17), np.linspace(0.631627, 0.859401, 15)])
    x = np.array(list(itertools.product(ticks, ticks)))
    return np.column_stack([x, 6 - (x * (1 + np.sin(3 * np.pi * x))).sum(axis=1)])


@dataclass
class Case:
    name: str
    variables: int
    front: np.ndarray  # about 1,000 points of the true one
    population: int = 100
    generations: int = 250
    remark: str = ""

    @property
    def criteria(self):
        return self.front.shape[1]

    def ours(self, seed):
        problem = ("-p", HERE / f"problems/{self.name}.mcou")
        more = ("-D", f"m={self.criteria}") if self.criteria > 3 else ()
        budget = ("-n", self.population, "-g", self.generations)
        return ("mcou-evolve", *problem, *more, *budget, "--seed", seed, "-o", "front.csv")

    def theirs(self, algorithm, seed):
        sizes = (self.variables, self.criteria, self.population, self.generations)
        return (*PEER, algorithm, self.name, *sizes, seed, "front.csv")

    def igd_plus(self):
        lags = np.maximum(last_columns("front.csv", self.criteria) - self.front[:, None], 0)
        return np.linalg.norm(lags, axis=2).min(axis=1).mean()

    def require_same_problem(self):
        from optimiser_peers import make_problem

        run(*replace(self, generations=1).ours(1))
        x, ours = np.hsplit(last_columns("front.csv", 0), [self.variables])
        theirs = make_problem(self.name, self.variables, self.criteria).evaluate(x)
        require(np.allclose(ours, theirs), f"pymoo's {self.name} is another problem")


def compare(case, has_speed_target):
    """Returns our median IGD+ as a share of the best peer's."""
    case.require_same_problem()
    # SMS-EMOA's exact hypervolumes take too long beyond three criteria.
    peers = ["NSGA-II", "NSGA-III"] + ["SMS-EMOA"] * (case.criteria <= 3)
    trials = {name: [] for name in ["ours", *peers]}
    for seed, name in itertools.product(SEEDS, trials):
        timing = run(*(case.ours(seed) if name == "ours" else case.theirs(name, seed)))
        trials[name].append((case.igd_plus(), timing.seconds, timing.inner))
    igd, seconds, inner = (
        {name: statistics.median(trial[i] for trial in own) for name, own in trials.items()}
        for i in range(3)
    )

    best = min(peers, key=igd.get)
    share = igd["ours"] / igd[best]
    detail = f"{igd['ours']:.4g} against {igd[best]:.4g} by {best}"
    label = f"{case.name.upper()}, {case.criteria} criteria{case.remark}"
    report(f"{label}: IGD+ as a share of the best", share, most=1.05, detail=detail)
    report(
        "  times as fast as NSGA-II",
        seconds["NSGA-II"] / seconds["ours"],
        least=(25 if case.criteria == 2 else 10) if has_speed_target else None,
        detail=versus(seconds["ours"], seconds["NSGA-II"]),
    )
    report("  without pymoo's start and writing", inner["NSGA-II"] / seconds["ours"])
    return share


def fronts():
    """ZDT and DTLZ against pymoo's three algorithms, as medians over seeds"""
    if not has_module("pymoo"):
        return
    convex = curve(lambda x: 1 - np.sqrt(x), (0, 1))
    cases = [
        Case("zdt1", 30, convex),
        Case("zdt2", 30, curve(lambda x: 1 - x**2, (0, 1))),
        Case("zdt3", 30, zdt3_front()),
        Case("zdt4", 10, convex),
        Case("zdt6", 10, curve(lambda x: 1 - x**2, (0.2807753, 1))),
        Case("dtlz1", 7, simplex(3, 43) / 2, generations=300),
        Case("dtlz2", 12, sphere(3, 43)),
        Case("dtlz7", 22, dtlz7_front()),
        Case("dtlz2", 14, sphere(5, 10), population=212),
    ]
    wins = sum(compare(case, has_speed_target=True) < 1 for case in cases)
    report(f"better than the best peer, of {len(cases)}", wins, least=len(cases) // 2 + 1)


def harder():
    """The same on a problem of another family, and on 8 and 10 criteria"""
    if not has_module("pymoo"):
        return
    for case in (
        Case("wfg4", 14, sphere(3, 43) * [2, 4, 6]),
        Case("dtlz2", 17, sphere(8, 5), population=120),
        Case("dtlz1", 14, simplex(10, 4) / 2, population=220),
        Case("dtlz1", 14, scattered_simplex(10) / 2, population=220, remark=", scattered"),
    ):
        compare(case, has_speed_target=False)


def beam():
    """The welded beam, 100 x 250 over its corners, as medians over 21 seeds"""
    run("mcou-sample", *BEAM, "--uncertain", "--method", "corners", "-o", "corners.csv")
    volumes, costs = [], []
    for seed in range(1, 22):
        run("mcou-evolve", *BEAM, "-z", "corners.csv", "--seed", seed, "-o", "front.csv")
        front = last_columns("front.csv", 3)[:, :2]
        volumes.append(hypervolume(front, (40, 0.02)))
        costs.append(front[:, 0].min() / CHEAPEST_BEAM)
    report("hypervolume", statistics.median(volumes), least=0.682)
    report("cheapest design, as a multiple of the true one", statistics.median(costs), most=1.03)
    report("  on the worst seed", max(costs))


BENCHMARKS = [fronts, harder, beam]
