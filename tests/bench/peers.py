"""The other side of each benchmark, as its users would write it.

Usage: peers.py NAME ARGUMENT...

Each peer prints the seconds that its work took without starting Python, importing, reading and
writing.
"""

import sys
import time

BLOCK_VALUES = 200_000  # the fastest of the sizes tried


def worst_cases(x, z):
    """The quadratic task's two criteria, in blocks that fit the cache."""
    import numpy as np

    block = max(1, BLOCK_VALUES // len(z))
    z1, z2 = z[:, 0], z[:, 1]
    difference, total = z1**2 - z2**2, z1**2 + z2**2
    worst = np.empty((len(x), 2))
    for first in range(0, len(x), block):
        rows = slice(first, first + block)
        x1, x2 = x[rows, :1], x[rows, 1:]
        worst[rows, 0] = (x1**2 + x2**2 - x1 * difference).min(axis=1)
        worst[rows, 1] = (x1**2 - x2**2 - x1 * total).min(axis=1)
    return worst


def worst_cases_in_place(x, z):
    """The same as an expert would tune it: no temporaries, and one block that is reused."""
    import numpy as np

    block = max(1, BLOCK_VALUES // len(z))
    x1, x2 = x[:, :1], x[:, 1:]
    of_x = x1**2 + x2**2, x1**2 - x2**2
    of_z = z[:, 0] ** 2 - z[:, 1] ** 2, z[:, 0] ** 2 + z[:, 1] ** 2
    worst, memory = np.empty((len(x), 2)), np.empty((block, len(z)))
    for first in range(0, len(x), block):
        rows = slice(first, first + block)
        outcomes = memory[: len(x1[rows])]
        for criterion in range(2):
            np.multiply(x1[rows], of_z[criterion], out=outcomes)
            np.subtract(of_x[criterion][rows], outcomes, out=outcomes)
            outcomes.min(axis=1, out=worst[rows, criterion])
    return worst


def load(path):
    import numpy as np

    return np.loadtxt(path, delimiter=",", skiprows=1)


def save(path, values):
    import numpy as np

    np.savetxt(path, values, fmt="%.17g", delimiter=",", header="f1,f2", comments="")


def numpy_minimax(style, candidates, scenarios, output):
    x, z = load(candidates), load(scenarios)
    start = time.perf_counter()
    worst = worst_cases_in_place(x, z) if style == "tuned" else worst_cases(x, z)
    seconds = time.perf_counter() - start
    save(output, worst)
    return seconds


def pymoo_evolve(population, scenarios, output):
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    z = load(scenarios)

    class Quadratic(Problem):
        def _evaluate(self, x, out, *_arguments, **_keywords):
            out["F"] = -worst_cases(x, z)

    start = time.perf_counter()
    problem = Quadratic(n_var=2, n_obj=2, xl=0, xu=2)
    result = minimize(problem, NSGA2(pop_size=int(population)), ("n_gen", 10), seed=1)
    seconds = time.perf_counter() - start
    save(output, -result.F)
    return seconds


def pandas_read(table):
    import pandas as pd

    start = time.perf_counter()
    pd.read_csv(table)
    return time.perf_counter() - start


def pandas_groupby(table, output):
    """Here reading counts as work."""
    import pandas as pd

    start = time.perf_counter()
    groups = pd.read_csv(table).groupby("policy", sort=False)
    worst = groups.agg({"min:cost": "max", "max:yield": "min"})
    seconds = time.perf_counter() - start
    worst.to_csv(output)
    return seconds


if __name__ == "__main__":
    peers = {
        "numpy": numpy_minimax,
        "pymoo": pymoo_evolve,
        "pandas": pandas_read,
        "groupby": pandas_groupby,
    }
    print(peers[sys.argv[1]](*sys.argv[2:]))
