"""Simulators and worst cases on two ranks against one."""

from formulas import BEAM, QUADRATIC
from measure import run
from ranks import has_mpi, race_for_the_same_bytes

# It computes rather than sleeps, and for longer where x1 is greater.
SLOW_SIMULATOR = (
    "awk 'BEGIN { n = 300000 * (1 + {x1}); for (i = 0; i < n; i++) sum += sin({x2} + {z} * i / n);"
    ' print "y=" sum / n }\''
)
SIMULATED = "var x[1..2] in [0, 2]; uncertain z in [0, 1]; output y; minimize y; maximize x2"


def ranks_simulator():
    """A search of 20 designs in 2 scenarios, with a simulator whose runs differ in length."""
    if has_mpi():
        problem = ("-e", SIMULATED)
        run("mcou-sample", *problem, "--uncertain", "--method", "corners", "-o", "ends.csv")
        search = (*problem, "-z", "ends.csv", "-n", 20, "-g", 4, "--exec-each", SLOW_SIMULATOR)
        race_for_the_same_bytes("mcou-evolve, a slow simulator", "mcou-evolve", *search)


def ranks_candidates():
    """Worst cases over a finite set and over the box, which have no target."""
    if not has_mpi():
        return
    run("mcou-sample", *QUADRATIC, "--uncertain", "-n", 50_000, "-o", "many.csv")
    run("mcou-sample", *QUADRATIC, "-n", 100_000, "-o", "points.csv")
    run("mcou-sample", *BEAM, "-n", 4000, "-o", "beams.csv")
    for work, arguments in (
        ("a finite set", (*QUADRATIC, "-z", "many.csv", "points.csv")),
        ("the box, certified", (*BEAM, "--certify", "beams.csv")),
    ):
        race_for_the_same_bytes(
            f"mcou-minimax, {work}", "mcou-minimax", "--device", "cpu", *arguments, least=None
        )


BENCHMARKS = [ranks_simulator, ranks_candidates]
