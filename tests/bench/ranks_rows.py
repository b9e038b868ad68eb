"""The memory of ranks that share out rows, beside that of one process."""

import csv
from pathlib import Path

from measure import has_module, peak_megabytes, report, require, run
from ranks import has_mpi, launcher

RANKS, MOST_SHARE = 4, 0.35
BLOCKS, BLOCK_ROWS, FEATURES, CLASSES = 26, 100_000, 100, 4  # 1.04 GB in single precision
TABLE = Path("floats.csv")
TRAINERS = [
    ("glm-train", "--iterations", 20),
    ("kmeans-train", "-k", CLASSES, "--restarts", 1, "--iterations", 20),
    ("pca-train", "-k", 10),
    ("mlp-train", "--hidden", 32, "--epochs", 1),
]


def write_table():
    """Whole numbers of three digits, which are too large for bytes and exact as floats."""
    import numpy as np

    random = np.random.default_rng(1)
    centres = random.integers(100, 200, (CLASSES, FEATURES))
    cells = np.array([f"{number:03}," for number in range(1000)], "S4")
    labels = np.array([f"k{number:02}\n" for number in range(CLASSES)], "S4")
    with TABLE.open("wb") as table:
        table.write("".join(f"x{i}," for i in range(FEATURES)).encode() + b"class\n")
        for _ in range(BLOCKS):
            classes = random.integers(CLASSES, size=BLOCK_ROWS)
            values = centres[classes] + random.integers(800, size=(BLOCK_ROWS, FEATURES))
            table.write(np.column_stack([cells[values], labels[classes]]).tobytes())


def peak_of_ranks(*command):
    """In megabytes, of the rank that needs most."""
    peaks = Path("peaks.txt")
    peaks.unlink(missing_ok=True)
    own = "--mpi", "--stats", "stats.csv"
    run(*launcher(RANKS), "time", "-a", "-o", peaks, "-f", "%M", *command, *own)
    with Path("stats.csv").open() as stats:
        require(int(next(csv.DictReader(stats))["rows"]) == BLOCKS * BLOCK_ROWS, "rows are lost")
    kibibytes = [int(peak) for peak in peaks.read_text().split()]
    require(len(kibibytes) == RANKS, "not every rank has been measured")
    return max(kibibytes) * 1024 / 1e6


def rank_memory():
    """Peak resident memory with 1 GB of float32 data, and one thread a rank."""
    if not (has_mpi() and has_module("numpy")):
        return
    write_table()
    for trainer in TRAINERS:
        command = *trainer, "-q", "-j", 1, "--device", "cpu", "-y", "class", TABLE
        alone, shared = peak_megabytes(*command), peak_of_ranks(*command)
        report(
            f"{trainer[0]}: the largest of {RANKS} ranks / one process",
            shared / alone,
            most=MOST_SHARE,
            detail=f"{shared:.0f} MB against {alone:.0f} MB",
        )
    TABLE.unlink()


BENCHMARKS = [rank_memory]
