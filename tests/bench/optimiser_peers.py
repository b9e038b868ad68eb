"""One of pymoo's algorithms on one of its own test problems, with its default operators.

Usage: optimiser_peers.py ALGORITHM PROBLEM VARIABLES CRITERIA POPULATION GENERATIONS SEED OUTPUT

Prints the seconds of the search alone.
"""

import functools
import math
import sys
import time

import numpy as np
from pymoo.optimize import minimize
from pymoo.problems import get_problem


class LazyContributions:
    """Stands in for pymoo's ExactHypervolume, which takes minutes a run on three criteria.

    That measures every point again after each removal. Contributions only grow as points leave,
    so keeping the least one up to date makes SMS-EMOA remove the same points.
    """

    def __init__(self, reference):
        from pymoo.indicators.hv.exact import hv_exact

        self.volume = functools.partial(hv_exact, reference)

    def add(self, points):
        self.points, self.hvc = points, np.full(len(points), -np.inf)
        self.update_least()
        return self

    def delete(self, k):
        self.points, self.hvc = np.delete(self.points, k, axis=0), np.delete(self.hvc, k)
        self.update_least()

    def update_least(self):
        whole, updated = self.volume(self.points), set()
        while (k := self.hvc.argmin()) not in updated:
            self.hvc[k] = whole - self.volume(np.delete(self.points, k, axis=0))
            updated.add(k)


def make_problem(name, variables, criteria):
    sizes = {} if name.startswith("zdt") else {"n_obj": criteria}
    return get_problem(name, n_var=variables, **sizes)


def make_algorithm(name, criteria, population):
    if name == "NSGA-II":
        from pymoo.algorithms.moo.nsga2 import NSGA2

        return NSGA2(pop_size=population)
    if name == "SMS-EMOA":
        from pymoo import __version__
        from pymoo.algorithms.moo import sms

        if __version__ == "0.6.1.5":
            sms.ExactHypervolume = LazyContributions
        return sms.SMSEMOA(pop_size=population)
    from pymoo.algorithms.moo.nsga3 import NSGA3
    from pymoo.util.ref_dirs import get_reference_directions

    parts = max(p for p in range(population) if math.comb(p + criteria - 1, p) <= population)
    directions = get_reference_directions("das-dennis", criteria, n_partitions=parts)
    return NSGA3(directions, pop_size=population)


def main(algorithm, problem, *arguments):
    variables, criteria, population, generations, seed = map(int, arguments[:-1])
    start = time.perf_counter()
    result = minimize(
        make_problem(problem, variables, criteria),
        make_algorithm(algorithm, criteria, population),
        ("n_gen", generations),
        seed=seed,
    )
    seconds = time.perf_counter() - start
    # The whole population, since NSGA-III's own result has only one design for each direction.
    np.savetxt(arguments[-1], result.pop.get("F"), delimiter=",", header="criteria")
    return seconds


if __name__ == "__main__":
    print(main(*sys.argv[1:]))
