"""The learners that add up sums over ranks: two ranks against one, and against Spark MLlib.

$SPARK_PYTHON names a Python that has PySpark, if this one lacks it.
"""

import re
import subprocess

from learner_sets import ALL_OF_FASHION, ask, has_peer, model_value
from measure import medians, report, require, versus
from ranks import has_mpi, run_on, two_against_one
from svm_sets import tables

GAIN_OVER_SPARK = 7
CLUSTERS, LLOYD_ITERATIONS = 10, 50
SPARK_ITERATIONS, ENOUGH_ITERATIONS = 100, 30  # of a logistic regression; the first is its default
ON_THE_CPU = "--device", "cpu"


def rank_sums():
    """Logistic regression and k-means on Fashion-MNIST, with one thread a rank."""
    if not (has_mpi() and ALL_OF_FASHION.is_there()):
        return
    table = tables(ALL_OF_FASHION)[0]
    for work, quality, command in (
        ("Logistic", "objective", ("glm-train", "--iterations", ENOUGH_ITERATIONS)),
        ("k-means", "inertia", ("kmeans-train", "-y", "class", "-k", CLUSTERS)),
    ):
        two_against_one(work, *command, *ON_THE_CPU, table)
        one, two = (model_value("fit", quality, f"{ranks}.out") for ranks in (1, 2))
        require(abs(two / one - 1) < 1e-3, f"two ranks reach another {quality}")


def ask_spark(*arguments):
    return medians(lambda: ask("spark", "spark_peers.py", *arguments))[0]


def race(work, spark, quality, *command):
    (ours,) = medians(lambda: vars(run_on(2, *command, *ON_THE_CPU)))
    reached = model_value("fit", quality, "2.out")
    require(reached <= spark["quality"] * (1 + 1e-9), f"Spark's {quality} has not been reached")
    detail = (
        f"{versus(ours['inner'], spark['fit'])}; {reached:.6g} against {spark['quality']:.6g}; "
        f"Spark has {'a native' if spark['native'] else 'only a Java'} BLAS"
    )
    gain = spark["fit"] / ours["inner"]
    report(f"{work}: Spark / two ranks", gain, least=GAIN_OVER_SPARK, detail=detail)


def iterations_to(objective, table):
    words = ["glm-train", "-v", *ON_THE_CPU, "--iterations", str(ENOUGH_ITERATIONS), table]
    log = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    path = re.findall(r"iteration (\d+): objective (\S+)", log)
    return next((count for count, ours in path if float(ours) <= objective), ENOUGH_ITERATIONS)


def spark():
    """Fashion-MNIST on two cores, in memory: the time to what Spark MLlib reaches."""
    if not (has_mpi() and ALL_OF_FASHION.is_there() and has_peer("spark")):
        return
    table = tables(ALL_OF_FASHION)[0]
    theirs = ask_spark("logistic", table, SPARK_ITERATIONS)
    iterations = iterations_to(theirs["quality"], table)
    race("Logistic", theirs, "objective", "glm-train", "--iterations", iterations, table)

    same_run = "-y", "class", "--init", "start.csv", "--iterations", LLOYD_ITERATIONS, table
    for solver in ("row", "block"):
        theirs = ask_spark("kmeans", table, LLOYD_ITERATIONS, CLUSTERS, solver)
        race(f"k-means, Spark by {solver}s", theirs, "inertia", "kmeans-train", *same_run)


BENCHMARKS = [rank_sums, spark]
