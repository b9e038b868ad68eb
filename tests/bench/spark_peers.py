"""Spark MLlib on two local cores. It prints a JSON object: the seconds of a fit, and its quality.

Usage: spark_peers.py logistic TABLE ITERATIONS
       spark_peers.py kmeans TABLE ITERATIONS CLUSTERS row|block

The table's last column is a class, numbered from 0. Before the clock starts the rows are cached,
and a short fit has warmed the JVM's compiler. k-means leaves its first centres in start.csv.
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.clustering import KMeans
from pyspark.ml.functions import array_to_vector
from pyspark.sql import SparkSession, functions

CORES, WARMING_ITERATIONS = 2, 10
# Zeros would send Spark down its slower, sparse path. Moving the features changes neither answer.
SHIFT = 1


def start_spark():
    """With this Python's BLAS, if it has one, and one thread of that for each task."""
    libraries = filter(None, [f"{sys.prefix}/lib", os.environ.get("LD_LIBRARY_PATH")])
    os.environ.update(
        LD_LIBRARY_PATH=":".join(libraries), OPENBLAS_NUM_THREADS="1", SPARK_LOCAL_IP="127.0.0.1"
    )
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "6g",
        "spark.log.level": "ERROR",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    return SparkSession.builder.master(f"local[{CORES}]").config(map=settings).getOrCreate()


def has_native_blas(spark):
    return "JNI" in spark._jvm.dev.ludovic.netlib.blas.BLAS.getInstance().getClass().getName()


def load(spark, table, header):
    """Dense vectors, in an equal partition for each core."""
    lines = spark.read.text(table).where(functions.col("value") != header)
    cells = functions.split("value", ",").cast("array<double>")
    values = functions.slice(cells, 1, header.count(","))
    features = array_to_vector(functions.transform(values, lambda value: value + SHIFT))
    label = functions.element_at(cells, -1)
    return lines.repartition(CORES).select(features.alias("features"), label.alias("label")).cache()


def time_fit(learner, frame, iterations):
    learner.setMaxIter(WARMING_ITERATIONS).fit(frame)
    start = time.perf_counter()
    model = learner.setMaxIter(iterations).fit(frame)
    return time.perf_counter() - start, model.summary


def main(work, table, iterations, clusters=None, solver=None):
    with Path(table).open() as lines:
        header = next(lines).rstrip("\n")
    spark = start_spark()
    frame = load(spark, table, header)
    rows = frame.count()
    if work == "logistic":
        seconds, summary = time_fit(LogisticRegression(regParam=1 / rows), frame, int(iterations))
        quality = summary.objectiveHistory[-1]
    else:
        learner = KMeans(k=int(clusters), initMode="random", seed=1, tol=0, solver=solver)
        centres = np.array(learner.setMaxIter(0).fit(frame).clusterCenters()) - SHIFT
        names = header.rsplit(",", 1)[0]
        np.savetxt("start.csv", centres, fmt="%.17g", delimiter=",", header=names, comments="")
        seconds, summary = time_fit(learner, frame, int(iterations))
        quality = summary.trainingCost
    return {"fit": seconds, "quality": quality, "native": has_native_blas(spark)}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
