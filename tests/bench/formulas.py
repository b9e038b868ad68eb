"""Problems given as formulas over a finite set of scenarios."""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
from measure import available, has_module, in_turn, peak_megabytes, report, require, run, versus

HERE = Path(__file__).resolve().parent
QUADRATIC = ("-p", HERE.parents[1] / "samples/quadratic/quadratic.mcou")
BEAM = ("-p", HERE.parents[1] / "samples/beam/beam.mcou")
PEER = (sys.executable, HERE / "peers.py")
STATS = ("--stats", "stats.csv")


def last_columns(path, count=2):
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)[:, -count:]


def hypervolume(points, reference):
    """Of two criteria that are minimised."""
    volume, ceiling = 0.0, reference[1]
    for x, y in sorted(map(tuple, points)):
        if x < reference[0] and y < ceiling:
            volume += (reference[0] - x) * (ceiling - y)
            ceiling = y
    return volume


def quadratic_volume(path):
    return hypervolume(-last_columns(path), (1, 5))


def has_opencl():
    devices = subprocess.check_output(["mcou-minimax", "--device", "list"], text=True)
    return "opencl:" in devices


def evolve(population, *more):
    return ("mcou-evolve", *QUADRATIC, "-z", "z.csv", "-n", population, "-g", 10, *more)


def quality():
    """Hypervolume, as a median over seeds"""
    run("mcou-sample", *BEAM, "--uncertain", "--method", "corners", "-o", "corners.csv")
    quadratic, beam = [], []
    for seed in range(1, 22):
        run(*evolve(1000, "--seed", seed, "-o", "ours.csv"))
        quadratic.append(quadratic_volume("ours.csv"))
        run("mcou-evolve", *BEAM, "-z", "corners.csv", "--seed", seed, "-o", "ours.csv")
        beam.append(hypervolume(last_columns("ours.csv", 3)[:, :2], (40, 0.02)))
    report("quadratic, 1,000 x 10", statistics.median(quadratic), least=16.96)
    report("beam, 100 x 250 over its corners", statistics.median(beam), least=0.67)


def pymoo():
    """The quadratic task, 10 generations of 1,000 scenarios: times as fast as pymoo's NSGA-II"""
    if not has_module("pymoo"):
        return
    for population, rounds, target in ((1000, 5, 40), (10_000, 1, 200)):
        theirs, ours = in_turn(
            rounds,
            (*PEER, "pymoo", population, "z.csv", "theirs.csv"),
            evolve(population, "-o", "ours.csv"),
        )
        volumes = quadratic_volume("ours.csv"), quadratic_volume("theirs.csv")
        require(volumes[0] >= volumes[1], f"our front is worse than pymoo's: {volumes}")
        detail = versus(ours.seconds, theirs.seconds) + "; hypervolume {:.3f}, {:.3f}"
        ratio = theirs.seconds / ours.seconds
        report(f"population {population:,}", ratio, least=target, detail=detail.format(*volumes))
        report("  without pymoo's start, reading and writing", theirs.inner / ours.seconds)


def scaling():
    """The quadratic task at population 100,000"""
    small, large = in_turn(9, evolve(10_000), evolve(100_000))
    detail = versus(large.seconds, small.seconds)
    report("times the time at 10,000", large.seconds / small.seconds, most=14, detail=detail)
    report("peak memory in MB", peak_megabytes(*evolve(100_000)), most=200)


def pair_shapes():
    """Writes 1e8 pairs in two shapes, and yields a name and the arguments for each."""
    for candidates, scenarios in ((10_000, 10_000), (100_000, 1000)):
        run("mcou-sample", *QUADRATIC, "-n", candidates, "-o", "x.csv")
        run("mcou-sample", *QUADRATIC, "--uncertain", "-n", scenarios, "-o", "many.csv")
        yield f"{candidates:,} x {scenarios:,}", (*QUADRATIC, "-z", "many.csv", "x.csv")


def numpy():
    """1e8 candidate x scenario pairs, native: times as fast as NumPy"""
    for shape, arguments in pair_shapes():
        command = ("mcou-minimax", "--device", "cpu", *arguments)
        peers = [
            (*PEER, "numpy", style, "x.csv", "many.csv", style) for style in ("plain", "tuned")
        ]
        # --stats waits for the disk, so the whole process is timed without it.
        plain, tuned, ours, timed = in_turn(15, *peers, command, (*command, *STATS))
        run(*command, "-o", "ours.csv")
        for style in ("plain", "tuned"):
            require(np.array_equal(last_columns("ours.csv"), last_columns(style)), "NumPy differs")
        print(shape)
        for label, theirs, own, target in (
            ("whole processes", plain.seconds, ours.seconds, 12),
            ("computing alone", plain.inner, timed.inner, 12),
            ("our whole process against its computing alone", plain.inner, ours.seconds, 12),
            ("computing alone, against NumPy tuned in place", tuned.inner, timed.inner, None),
        ):
            report(f"  {label}", theirs / own, least=target, detail=versus(own, theirs))


def opencl():
    """The same in OpenCL: times as fast as a plain kernel, both in compute_seconds"""
    if not available("OpenCL device", has_opencl() and shutil.which("plain-kernel")):
        return
    for shape, arguments in pair_shapes():
        commands = [
            (tool, "--device", "opencl", *arguments, *STATS)
            for tool in ("plain-kernel", "mcou-minimax")
        ]
        run(*commands[0], "-o", "theirs.csv")
        run(*commands[1], "-o", "ours.csv")
        gap = np.abs(last_columns("ours.csv") - last_columns("theirs.csv")).max()
        require(gap < 1e-13, "the plain kernel differs")
        theirs, ours = in_turn(15, *commands)
        report(shape, theirs.inner / ours.inner, least=4, detail=versus(ours.inner, theirs.inner))


def front():
    """The front of 1e6 uniform rows x 3 criteria: share of pandas' time to start and read"""
    if not has_module("pandas"):
        return
    ranges = ("min:a=0:1", "min:b=0:1", "min:c=0:1")
    run("mcou-sample", "-n", 10**6, "--method", "random", *ranges, "-o", "rows.csv")
    run("mcou-pareto", "rows.csv", "-o", "ours.csv")
    rows, found = last_columns("rows.csv", 3), last_columns("ours.csv", 3)
    for point in found:
        rows = rows[~((rows >= point).all(axis=1) & (rows > point).any(axis=1))]
    require(np.array_equal(rows, found), "the front is wrong")
    theirs, ours = in_turn(7, (*PEER, "pandas", "rows.csv"), ("mcou-pareto", "rows.csv"))
    detail = versus(ours.seconds, theirs.seconds)
    report("whole process", ours.seconds / theirs.seconds, most=0.25, detail=detail)
    report("  against read_csv alone", ours.seconds / theirs.inner)


def streaming():
    """Peak memory of mcou-minimax on a stream"""
    peaks = []
    for rows in (10**6, 10**7):
        command = ["mcou-sample", *QUADRATIC, "-n", str(rows)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as source:
            peaks.append(
                peak_megabytes("mcou-minimax", *QUADRATIC, "-z", "z.csv", stdin=source.stdout)
            )
    detail = f"{peaks[1]:.1f} MB against {peaks[0]:.1f} MB"
    # The same command's peak varies by a few percent from run to run.
    report("1e7 rows, as a multiple of 1e6", peaks[1] / peaks[0], most=1.05, detail=detail)


def startup():
    """A tiny input: times the time of cat"""
    run("mcou-evolve", *QUADRATIC, "--nominal", "-n", 10, "-g", 2, "-o", "tiny.csv")
    commands = [
        ("cat", "tiny.csv"),
        ("mcou-sample", *QUADRATIC, "-n", 10),
        ("mcou-minimax", *QUADRATIC, "--nominal", "tiny.csv"),
        ("mcou-pareto", "tiny.csv"),
        ("mcou-breed", *QUADRATIC, "tiny.csv"),
        ("mcou-evolve", *QUADRATIC, "--nominal", "-n", 10, "-g", 2),
        ("mcou-quality", "-q", "tiny.csv"),
        ("mcou-plot", "tiny.csv"),
    ]
    cat, *timings = in_turn(200, *commands)
    for command, ours in zip(commands[1:], timings):
        report(
            command[0],
            ours.seconds / cat.seconds,
            most=10,
            detail=versus(ours.seconds, cat.seconds),
        )


def sequential_seconds(population):
    """None if it takes more than a minute."""
    command = ("sequential", "-j", 1, *QUADRATIC, "-z", "z.csv", "-n", population, *STATS)
    try:
        seconds = run(*command, "-o", "theirs.csv", timeout=60).inner
    except subprocess.TimeoutExpired:
        return None
    fronts = [np.unique(last_columns(path), axis=0) for path in ("ours.csv", "theirs.csv")]
    require(np.array_equal(*fronts), "the sequential version finds another front")
    return seconds


def table():
    """Seconds of computing for 10 generations of the quadratic task, and the speed-up"""
    devices = ["cpu", "opencl"] if has_opencl() else ["cpu"]
    print(f"{'population':>10}{'sequential':>12}" + "".join(f"{name:>20}" for name in devices))
    for population in (10, 100, 1000, 10_000, 100_000):
        commands = [
            evolve(population, "--device", name, *STATS, "-o", "ours.csv") for name in devices
        ]
        timings = in_turn(3, *commands)
        plain = sequential_seconds(population)
        cells = [
            f"{t.inner:.4f}" + (f" ({plain / t.inner:.3g}x)" if plain else "") for t in timings
        ]
        first = f"{plain:.4f}" if plain else "over 60"
        print(
            f"{population:>10,}{first:>12}" + "".join(f"{cell:>20}" for cell in cells), flush=True
        )


BENCHMARKS = [quality, pymoo, scaling, numpy, opencl, front, streaming, startup, table]
