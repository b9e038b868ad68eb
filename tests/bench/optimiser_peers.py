"""One of pymoo's algorithms on one of its own test problems, with its default operators.

Usage: optimiser_peers.py ALGORITHM PROBLEM VARIABLES CRITERIA POPULATION GENERATIONS SEED OUTPUT

Prints the seconds of the search alone.
"""

import math
import sys
import time

import numpy as np
from pymoo.optimize import minimize
from pymoo.problems import get_problem


def make_problem(name, variables, criteria):
    sizes = {} if name.startswith("zdt") else {"n_obj": criteria}
    return get_problem(name, n_var=variables, **sizes)


def make_algorithm(name, criteria, population):
    if name == "NSGA-II":
        from pymoo.algorithms.moo.nsga2 import NSGA2

        return NSGA2(pop_size=population)
    if name == "SMS-EMOA":
        from pymoo.algorithms.moo.sms import SMSEMOA

        return SMSEMOA(pop_size=population)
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
