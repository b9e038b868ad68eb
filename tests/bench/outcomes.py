"""Tables of outcomes."""

import sys
from pathlib import Path

import numpy as np
from measure import has_module, in_turn, peak_megabytes, report, require, run, versus

PEER = (sys.executable, Path(__file__).resolve().parent / "peers.py")
POLICIES, SCENARIOS = 5000, 1000


def write_table(path, shuffled):
    """As pandas would write it: named policies, numbered scenarios, and two outcomes in full."""
    import pandas as pd

    random = np.random.default_rng(1)
    rows = POLICIES * SCENARIOS
    order = random.permutation(rows) if shuffled else np.arange(rows)
    names = np.array([f"policy-{i}" for i in range(POLICIES)], dtype=object)
    columns = {
        "policy": names[order // SCENARIOS],
        "scenario": order % SCENARIOS,
        "min:cost": random.lognormal(4, 1, rows),
        "max:yield": random.random(rows),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def outcomes():
    """The worst case of a table of 5e6 outcomes, against pandas' read_csv and groupby"""
    if not has_module("pandas"):
        return
    peer = (*PEER, "groupby", "outcomes.csv", "theirs.csv")
    command = ("mcou-minimax", "--over", "scenario", "outcomes.csv", "-o", "ours.csv")
    for label, shuffled in (("in order", False), ("shuffled", True)):
        write_table("outcomes.csv", shuffled)
        run(*command)
        theirs, ours = in_turn(5, peer, command)
        tables = [
            np.loadtxt(path, delimiter=",", skiprows=1, usecols=(1, 2))
            for path in ("ours.csv", "theirs.csv")
        ]
        # By default pandas does not round the last digits correctly.
        require(np.allclose(*tables, rtol=1e-12, atol=1e-15), "pandas finds other worst cases")
        print(f"{POLICIES:,} policies x {SCENARIOS:,} scenarios, {label}")
        for name, seconds in (
            ("whole processes", theirs.seconds),
            ("its work alone", theirs.inner),
        ):
            report(
                f"  {name}", seconds / ours.seconds, least=5, detail=versus(ours.seconds, seconds)
            )
        own, other = peak_megabytes(*command), peak_megabytes(*peer)
        detail = f"{own:.1f} MB against {other:.0f} MB"
        report("  share of its memory", own / other, most=0.1, detail=detail)


BENCHMARKS = [outcomes]
