"""The workers of bpso-serve, each with one particle: a browser against a native one, and two
native ones against one. The server and its bound share the machine with them.
"""

import contextlib
import shutil
import subprocess
from pathlib import Path
from statistics import median

from measure import available, can_import, report, require, run
from networks import SEEDS, checked_summary, rows

SECONDS = 5
SIZES = ((20, 30), (30, 100))  # depots and periods
DEBIAN_PYTHON = "/usr/bin/python3"
VISITOR = Path(__file__).resolve().parent.parent / "browser" / "visitor.py"
SERVE = (
    *("bpso-serve", "--listen", "127.0.0.1:0", "--particles", "desktop=1,laptop=1"),
    *("--time", SECONDS, "-o", "flows.csv", "--summary", "summary.csv"),
)


def native(link):
    return ["bpso-fcnf", "-q", "--join", link]


def browser(link):
    return [DEBIAN_PYTHON, "-B", VISITOR, link]


@contextlib.contextmanager
def started(*command, **streams):
    with subprocess.Popen([str(word) for word in command], text=True, **streams) as process:
        try:
            yield process
        finally:
            process.terminate()


def search(seed, *workers):
    """The evaluations a second and the checked cost of a run on network.csv."""
    command = (*SERVE, "--wait", len(workers), "--seed", seed, "network.csv")
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(started(*command, stderr=subprocess.PIPE))
        link = next(line.split()[-1] for line in server.stderr if "join: " in line)
        processes = [stack.enter_context(started(*worker(link))) for worker in workers]
        log = server.communicate(timeout=SECONDS + 60)[1]
        require(server.returncode == 0, log)
        require(all(process.wait(timeout=60) == 0 for process in processes), "a worker failed")
    cost, _ = checked_summary("network.csv")
    summary = rows("summary.csv")[0]
    return float(summary["evaluations"]) / float(summary["seconds"]), cost


def compare(*teams):
    """For each network its name, and each team's median rate and cost. The teams take turns."""
    for depots, periods in SIZES:
        run("fcnf-generate", "--nodes", depots, "--periods", periods, "-o", "network.csv")
        runs = zip(*[[search(seed, *team) for team in teams] for seed in SEEDS])
        yield f"{depots}n{periods}p", *[[median(each) for each in zip(*own)] for own in runs]


def has_server():
    return available("bpso-serve", shutil.which("bpso-serve"))


def rates(ours, theirs):
    return f"{ours / 1e6:.3g} against {theirs / 1e6:.3g} million a second"


def browser_worker():
    """a particle in Chromium against a native one"""
    has_browser = shutil.which("chromedriver") and can_import(DEBIAN_PYTHON, "selenium")
    if not has_server() or not available("Chromium with Selenium", has_browser):
        return
    for name, (ours, _), (theirs, _) in compare([browser], [native]):
        report(
            f"{name}: share of the evaluations",
            ours / theirs,
            least=0.5,
            detail=rates(ours, theirs),
        )


def two_workers():
    """two native workers against one, in the same time"""
    if not has_server():
        return
    for name, (two, two_cost), (one, one_cost) in compare([native, native], [native]):
        report(f"{name}: times the evaluations", two / one, least=1.7, detail=rates(two, one))
        detail = f"{two_cost:.10g} against {one_cost:.10g}"
        report(
            f"{name}: median cost saved, %",
            100 * (1 - two_cost / one_cost),
            least=0.001,
            detail=detail,
        )


BENCHMARKS = [browser_worker, two_workers]
