"""svm-smo on two ranks against one."""

import filecmp
from pathlib import Path

from learner_sets import SET
from measure import require
from ranks import GAIN_OF_TWO, has_mpi, two_against_one
from svm_sets import tables

SINGLE_ROWS = 20_000


def race(work, data, *arguments, least=GAIN_OF_TWO):
    settings = ("--device", "cpu", "--scale", "range", "-g", data.gamma)
    two_against_one(f"{data.name}, {work}", "svm-smo", *settings, *arguments, least=least)
    require(filecmp.cmp("1.out", "2.out", shallow=False), f"{work}: the ranks change the model")


def ranks_svm_pairs():
    """Pairs of classes, dealt to the ranks."""
    for data in SET["letter"], SET["fashion"]:
        if has_mpi() and data.is_there():
            arguments = ("--task", "classify", "-c", data.cost, tables(data)[0])
            race("SVM", data, *arguments)
            race("probabilities", data, "--probability", *arguments)


def ranks_svm_rows():
    """One machine of 20,000 rows, spread by them: even classes against odd ones, or one class."""
    data = SET["fashion-all"]
    if not (has_mpi() and data.is_there()):
        return
    header, *lines = Path(tables(data)[0]).read_text().splitlines()[: 1 + SINGLE_ROWS]
    relabelled = (f"{line[:-1]}{int(line[-1]) % 2}" for line in lines)
    Path("parity.csv").write_text("\n".join([header, *relabelled, ""]))
    for work, *options in (
        ("two classes", "--task", "classify", "-c", data.cost),
        ("regression", "--task", "regress"),
        ("one class", "--one-class", "--nu", 0.1, "-y", "class"),
    ):
        race(work, data, *options, "parity.csv", least=None)


BENCHMARKS = [ranks_svm_pairs, ranks_svm_rows]
