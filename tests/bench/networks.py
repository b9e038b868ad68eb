"""Fixed-charge networks, against GLPK's and HiGHS's branch and cut.

We have two threads. The solvers have one each, and run side by side on the model that --export
writes, so they know every limit on an arc's flow that we do. Their costs are taken on trust, and
ours are worked out again from the flows.

$PESSIMAX_DATA has the networks, as tables for bpso-fcnf:

  networks/         5n6p, 10n21p and 20n30p, which are like fcnf-generate's; and best-known.csv
                    (instance,best_cost)
  public/networks/  Balinski's bal8x12; egout, fixnet6, khb05250 and sp150x300d of MIPLIB; n104,
                    n507, n3704 and aa15x15 of github.com/JeppeLS/FCTP; and optima.csv
                    (instance,cost,proven)
"""

import collections
import csv
import functools
import importlib.util
import math
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import available, peak_megabytes, report, require, run

OUTSIDE = os.environ.get("PESSIMAX_DATA")
DATA = Path(os.path.abspath(OUTSIDE) if OUTSIDE else "$PESSIMAX_DATA")
TIME_SPACE, PUBLIC = DATA / "networks", DATA / "public" / "networks"
HIGHS = (sys.executable, Path(__file__).resolve().parent / "network_peers.py")
SEEDS = range(1, 1 + int(os.environ.get("PESSIMAX_BENCH_SEEDS", "5")))
SOLVE = ("bpso-fcnf", "-q", "-j", 2, "-o", "flows.csv", "--summary", "summary.csv")
UNSEEN = ((8, 12, 2), (30, 4, 3), (4, 100, 4))  # depots, periods and seed
TOLERANCE = 1e-9


@dataclass
class Result:
    cost: float  # infinite if none was found
    bound: float
    seconds: float  # of our whole process, or of a solver's search
    found_at: float = math.nan  # when we first had that cost

    def __str__(self):
        cost = f"{self.cost:.10g}" if math.isfinite(self.cost) else "nothing"
        return f"{cost} in {self.seconds:.3g} s"


def rows(path):
    with Path(path).open() as table:
        return list(csv.DictReader(table))


def has_tool():
    return available("bpso-fcnf", shutil.which("bpso-fcnf"))


def has_networks(folder):
    return has_tool() and available(folder, folder.is_dir())


def cost_of_flows(network):
    """Holds flows.csv to the network's own arcs and supplies, and adds up what it costs."""
    columns = ("from", "to", "fixed", "cost", "capacity")

    def arc(row):
        return (row["from"], row["to"], *(float(row[name] or "inf") for name in columns[2:]))

    table = rows(network)
    unused = collections.Counter(arc(row) for row in table if row["to"])
    supplies = {row["from"]: float(row["supply"]) for row in table if not row["to"]}
    sent, total = collections.Counter(), 0
    for row in rows("flows.csv"):
        tail, head, fixed, cost, capacity = key = arc(row)
        flow = float(row["flow"])
        unused[key] -= 1
        require(unused[key] >= 0 and 0 < flow <= capacity, "a flow does not fit its arc")
        sent[tail] += flow
        sent[head] -= flow
        total += fixed + cost * flow
    for node in {*sent, *supplies}:
        supply = supplies.get(node, 0)
        require(min(supply, 0) - 1e-6 <= sent[node] <= supply + 1e-6, f"{node} is out of balance")
    return total


def checked_summary(network):
    summary = rows("summary.csv")[0]
    cost, bound = float(summary["cost"]), float(summary["bound"])
    require(math.isclose(cost, cost_of_flows(network), rel_tol=TOLERANCE), "our cost is wrong")
    return cost, bound


def solve(network, seconds, seed):
    timing = run(*SOLVE, "--time", seconds, "--seed", seed, "--trace", "trace.csv", network)
    found_at = float(rows("trace.csv")[-1]["seconds"])
    return Result(*checked_summary(network), timing.seconds, found_at)


@functools.cache
def ours(network, seconds):
    return [solve(network, seconds, seed) for seed in SEEDS]


def glpk(seconds):
    """Its root and its search may each take the whole limit, so it is stopped soon after that."""
    command = ["glpsol", "--lp", "model.lp", "--tmlim", str(seconds)]
    start = time.perf_counter()
    try:
        log = subprocess.run(command, capture_output=True, timeout=seconds + 2, check=True).stdout
    except subprocess.TimeoutExpired as late:
        log = late.stdout
    elapsed = time.perf_counter() - start
    costs = re.findall(rb"^\+ *\d+: (?:mip =|>>>>>) +(\S+e\S+) >=", log, re.MULTILINE)
    bounds = re.findall(rb"^\+.* >= +(\S+e[-+]\d+)", log, re.MULTILINE)
    cost = float(costs[-1]) if costs else math.inf
    bound = float(bounds[-1]) if bounds else -math.inf
    return Result(cost, cost if b"INTEGER OPTIMAL" in log else bound, elapsed)


def highs(seconds):
    command = [*HIGHS, "model.lp", str(seconds)]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    return Result(*map(float, done.stdout.split()))


def theirs(network, seconds):
    """The result of each solver that is installed, by its name."""
    solvers = {}
    if available("glpsol", shutil.which("glpsol")):
        solvers["GLPK"] = glpk
    if available("highspy", importlib.util.find_spec("highspy")):
        solvers["HiGHS"] = highs
    run("bpso-fcnf", "-q", "--export", "model.lp", network)
    with ThreadPoolExecutor() as pool:
        return dict(zip(solvers, pool.map(lambda solver: solver(seconds), solvers.values())))


def listed(results):
    return ", ".join(f"{name} {result}" for name, result in results.items())


def best_known(name):
    known = {row["instance"]: row for row in rows(TIME_SPACE / "best-known.csv")}
    return float(known[name]["best_cost"])


def percent_above(cost, reference):
    return 100 * (cost / reference - 1)


def require_valid_bounds(results, known_cost):
    require(all(r.bound <= known_cost * (1 + 1e-6) for r in results), "our bound is above a cost")


def report_hits(name, network, target, seconds):
    results = ours(network, seconds)
    require_valid_bounds(results, target)
    hits = [r for r in results if r.cost <= target * (1 + TOLERANCE)]
    detail = f"the last at {max(r.found_at for r in hits):.3g} s" if hits else ""
    detail += f", {sum(r.bound == r.cost for r in results)} proven; {listed(theirs(network, 10))}"
    work = f"{name}: seeds at {target:.10g} in {seconds:g} s"
    report(work, len(hits), least=len(SEEDS), detail=detail.lstrip(", "))


def report_cost(work, results, reference, most=None):
    costs = [r.cost for r in results]
    detail = f"{median(costs):.10g} ({min(costs):.10g} to {max(costs):.10g})"
    detail += f" in {median(r.seconds for r in results):.3g} s"
    report(work, percent_above(median(costs), reference), most=most, detail=detail)


def report_lead(name, results, solvers):
    for solver, result in solvers.items():
        require_valid_bounds(results, result.cost)
        lead = percent_above(result.cost, median(r.cost for r in results))
        report(f"{name}: % that {solver} costs more", lead, least=0, detail=str(result))


def report_bound(work, results, solvers, least=None):
    if "HiGHS" in solvers:
        bound = median(r.bound for r in results)
        detail = ", ".join(f"{name} {result.bound:.7g}" for name, result in solvers.items())
        share = 100 * bound / solvers["HiGHS"].bound
        report(work, share, least=least, detail=f"{bound:.7g} against {detail}")


def network_small():
    """5 depots x 6 periods: seeds that reach the best known cost in 1/100 of the solvers' 10 s"""
    if has_networks(TIME_SPACE):
        report_hits("5n6p", TIME_SPACE / "5n6p.csv", best_known("5n6p"), 0.1)


def network_optima():
    """Public networks: seeds that reach the proven optimum in 1/5 of the solvers' 10 s"""
    if not has_networks(PUBLIC):
        return
    for row in rows(PUBLIC / "optima.csv"):
        if row["proven"] == "yes":
            report_hits(row["instance"], PUBLIC / f"{row['instance']}.csv", float(row["cost"]), 2)


def network_costs():
    """Time-space networks: the median seed's cost, in % above the best known"""
    if not has_networks(TIME_SPACE):
        return
    for name, seconds, most in (("10n21p", 1, 0.5), ("20n30p", 1, 1.5), ("20n30p", 10, 0.5)):
        results = ours(TIME_SPACE / f"{name}.csv", seconds)
        require_valid_bounds(results, best_known(name))
        report_cost(f"{name} in {seconds} s", results, best_known(name), most)


def network_solvers():
    """The solvers' 60 s, against our cost after 1 s and our bound after 10 s"""
    if not has_networks(TIME_SPACE):
        return
    for name in ("10n21p", "20n30p"):
        network = TIME_SPACE / f"{name}.csv"
        solvers = theirs(network, 60)
        report_lead(name, ours(network, 1), solvers)
        require_valid_bounds(ours(network, 10), best_known(name))
        report_bound(f"{name}: our bound, in % of HiGHS's", ours(network, 10), solvers, least=90)


def generate(depots, periods, seed=1):
    path = Path(f"{depots}x{periods}-{seed}.csv")
    run("fcnf-generate", "--nodes", depots, "--periods", periods, "--seed", seed, "-o", path)
    return path


def network_unseen():
    """Other shapes and seeds than the defaults were tuned on: our 1 s, and the solvers' 10 s"""
    if not has_tool():
        return
    for depots, periods, seed in UNSEEN:
        name, network = f"{depots} x {periods}", generate(depots, periods, seed)
        results, longer = ours(network, 1), solve(network, 10, seed=0)
        solvers = theirs(network, 10)
        best = min(r.cost for r in (*results, longer, *solvers.values()))
        report_cost(f"{name}: % above the best of all, our 10 s too", results, best)
        report_lead(name, results, solvers)
        report_bound(f"{name}: our bound after 10 s, in % of HiGHS's", [longer], solvers)
    for row in rows(PUBLIC / "optima.csv") if has_networks(PUBLIC) else ():
        if row["proven"] == "no":
            name, network = row["instance"], PUBLIC / f"{row['instance']}.csv"
            report_cost(f"{name}: % above the best known", ours(network, 1), float(row["cost"]))
            report_lead(name, ours(network, 1), theirs(network, 10))


def network_scale():
    """Ten times the arcs of 20 depots x 30 periods, with --time 5"""
    if not has_tool() or not available("GNU time", shutil.which("time")):
        return
    small = peak_megabytes(*SOLVE, "--time", 5, generate(20, 30))
    for depots, periods in ((20, 296), (63, 30)):
        name, network = f"{depots} x {periods}", generate(depots, periods)
        start = time.perf_counter()
        large = peak_megabytes(*SOLVE, "--time", 5, network)
        seconds = time.perf_counter() - start
        cost, bound = checked_summary(network)
        detail = f"{large:.3g} MB against {small:.3g} MB"
        report(f"{name}: times the memory", large / small, most=12, detail=detail)
        detail = f"cost {cost:.10g}, bound {bound:.7g}"
        report(f"{name}: seconds to a feasible answer", seconds, most=5.25, detail=detail)


BENCHMARKS = [
    network_small,
    network_optima,
    network_costs,
    network_solvers,
    network_unseen,
    network_scale,
]
