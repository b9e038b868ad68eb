"""Timing commands, and printing what was found."""

import csv
import importlib.util
import os
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROUNDS, PATIENCE = 5, 15  # a job is not repeated once it has had so many seconds


@dataclass
class Timing:
    seconds: float  # of the whole process
    inner: float  # a tool's compute_seconds, or what a peer prints; else 0


def run(*command, timeout=None):
    """Runs a command with its output discarded, unless it is a peer's."""
    words = [str(word) for word in command]
    is_peer = any(word.endswith("peers.py") for word in words)
    stdout = subprocess.PIPE if is_peer else subprocess.DEVNULL
    start = time.perf_counter()
    done = subprocess.run(words, stdout=stdout, check=True, timeout=timeout)
    seconds = time.perf_counter() - start
    if "--stats" not in words:
        return Timing(seconds, float(done.stdout) if is_peer else 0)
    with Path(words[words.index("--stats") + 1]).open() as stats:
        return Timing(seconds, float(next(csv.DictReader(stats))["compute_seconds"]))


def run_afresh(*command):
    """To replace a file, a tool would first wait for the disk, which no peer does."""
    for name in (command[command.index("-o") + 1], "stats.csv"):
        Path(name).unlink(missing_ok=True)
    return run(*command, "--stats", "stats.csv")


def output_of(*command):
    words = [str(word) for word in command]
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def medians(*jobs, rounds=ROUNDS, patience=PATIENCE):
    """The median of each figure of each job. They take turns, so all meet the same noise."""
    results, spent = [[] for _ in jobs], [0] * len(jobs)
    for _ in range(rounds):
        for i, job in enumerate(jobs):
            if spent[i] < patience:
                start = time.perf_counter()
                results[i].append(job())
                spent[i] += time.perf_counter() - start
    return [{key: statistics.median(r[key] for r in own) for key in own[0]} for own in results]


def in_turn(rounds, *commands):
    """The median timing of each command. They take turns, so all meet the same noise."""
    timings = zip(*[[run(*command) for command in commands] for _ in range(rounds)])
    return [
        Timing(statistics.median(t.seconds for t in own), statistics.median(t.inner for t in own))
        for own in timings
    ]


def peak_megabytes(*command, stdin=None):
    """By GNU time: a child of Python would count Python's memory as its own."""
    words = ["time", "-f", "%M", *map(str, command)]
    done = subprocess.run(
        words, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def describe_machine():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else 'unknown CPU'}, {len(os.sched_getaffinity(0))} cores"


def report(work, figure, *, least=None, most=None, detail=""):
    """One line: the figure, and whether it meets its target, if it has one."""
    verdict = ""
    if least is not None:
        verdict = f"at least {least:g}: {'met' if figure >= least else 'MISSED'}"
    if most is not None:
        verdict = f"at most {most:g}: {'met' if figure <= most else 'MISSED'}"
    print(f"{work:<58}{figure:>8.4g}  {verdict:<22}{detail}", flush=True)


def versus(ours, theirs):
    return f"{ours:.4g} s against {theirs:.4g} s"


def require(condition, complaint):
    """A ratio means nothing if the answers differ."""
    if not condition:
        raise SystemExit(f"bench: {complaint}")


def available(what, found):
    if not found:
        print(f"  skipped: no {what}")
    return found


def has_module(name):
    return available(name, importlib.util.find_spec(name) is not None)


def can_import(python, module):
    probe = [python, "-c", f"import {module}"]
    return shutil.which(python) and not subprocess.call(probe, stderr=subprocess.DEVNULL)


def has_opencl():
    return available("OpenCL device", "opencl:" in output_of("svm-smo", "--device", "list"))
