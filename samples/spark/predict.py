"""Adds a model's predictions to a Spark DataFrame, and prints the result as a table.

Usage: predict.py MODEL TABLE
"""

import csv
import io
import os
import shlex
import subprocess
import sys

from pyspark.sql import SparkSession
from pyspark.sql.types import StringType, StructField, StructType


def as_line(cells):
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().removesuffix("\r\n")


def as_rows(lines):
    """Without the header. A quoted cell may span several lines."""
    rows = csv.reader(line + "\n" for line in lines)
    next(rows, None)
    return ([cell or None for cell in row] for row in rows)


def predict(frame, model):
    """The frame with the columns that model-apply adds. All come back as strings."""
    # Spark has a task on each core already, and no partition should have to guess the dialect.
    command = ["model-apply", "--threads", "1", "--header", "--delimiter", ",", "--decimal", "."]
    command += ["--", os.path.abspath(model)]
    header = as_line(frame.columns)
    empty = subprocess.check_output(command, input=header + "\n", encoding="utf-8")
    names = next(csv.reader(io.StringIO(empty)))

    def as_table(rows):
        yield header
        yield from map(as_line, rows)

    # Without checkCode, a partition on which model-apply fails would silently lose its rows.
    lines = frame.rdd.mapPartitions(as_table).pipe(
        shlex.join(command), env={"PATH": os.environ["PATH"]}, checkCode=True
    )
    schema = StructType([StructField(name, StringType()) for name in names])
    return frame.sparkSession.createDataFrame(lines.mapPartitions(as_rows), schema)


def main(model, table):
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    spark = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .getOrCreate()
    )
    frame = spark.read.csv(table, header=True, multiLine=True, escape='"').repartition(4)
    predicted = predict(frame, model)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(predicted.columns)
    writer.writerows(predicted.toLocalIterator())


if __name__ == "__main__":
    main(*sys.argv[1:])
