"""bpso-serve and a crowd of simulated workers on loopback.

The workers search nothing. Each gets the problem, has one solution kept, and pulses once a second,
while a panel watches. Then one of them improves the best, and the clock runs until the last has it.
They share one Python process, whose own time is part of that. The server's memory is its resident
set, without the kernel's buffers for sockets.

As a program it is the crowd: crowd.py PANEL_LINK JOIN_LINK SERVER_PID WORKERS.
"""

import asyncio
import json
import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from measure import available, can_import, output_of, report, require

PYTHON = "/usr/bin/python3"  # which has Debian's websockets
ROUNDS, REST = 15, 0.2  # seconds, since the server spaces its announcements
UNITS = 1000
WHOLE_TEXT, WHOLE_BINARY, MASKED = 0x81, 0x82, 0x80  # in the head of a frame
PULSE = b'{"type":"pulse","problem":1,"evaluations":1000,"updates":1,"particles":1}'


def write_network():
    """One that is too hard for a proof. Its first arc is dearer than its second, but is used."""
    header, *rows = output_of("fcnf-generate", "--nodes", 10, "--periods", 21).splitlines()
    pair = ["a,b,0,2,,", "a,b,0,1,,", f"a,,,,,{UNITS}", f"b,,,,,{-UNITS}"]
    Path("crowd.csv").write_text("\n".join([header, *pair, *rows, ""]))
    flows = output_of("bpso-fcnf", "-q", "--iterations", 1, "crowd.csv")
    Path("crowd-start.csv").write_text(flows.replace("\na,b,0,1,", "\na,b,0,2,"))


def measure(count):
    command = ["bpso-serve", "crowd.csv", "--init", "crowd-start.csv", "--wait", "0", "-q"]
    command += ["--listen", "127.0.0.1:0"]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **streams) as server:
        try:
            links = [server.stderr.readline().split()[-1] for _ in range(2)]
            return json.loads(output_of(PYTHON, "-B", __file__, *links, server.pid, count))
        finally:
            server.terminate()


def crowd():
    """a new best for 1,000 workers against 100, and the server's memory for each"""
    if not available("bpso-serve", shutil.which("bpso-serve")):
        return
    if not available("python3-websockets", can_import(PYTHON, "websockets")):
        return
    write_network()
    few, many = measure(100), measure(1000)
    report(
        "time until all have a new best, 1,000 workers over 100",
        many["seconds"] / few["seconds"],
        most=20,
        detail=f"{1e3 * many['seconds']:.3g} ms against {1e3 * few['seconds']:.3g} ms",
    )
    report("KB of the server's memory for each of 1,000", many["bytes"] / 1e3, most=100)
    report("% of a core that the server takes meanwhile", 100 * many["load"])


BENCHMARKS = [crowd]


def resident_bytes(process):
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * resource.getpagesize()


def processor_seconds(process):
    return int(Path(f"/proc/{process}/schedstat").read_text().split()[0]) / 1e9


class Ear(asyncio.Protocol):
    """Takes a quiet socket over, since the library would take far longer than the server does."""

    def __init__(self, client, on_binary):
        self.client, self.on_binary, self.unread = client, on_binary, b""
        self.transport = client.socket.transport
        self.transport.set_protocol(self)

    def data_received(self, data):
        self.unread += data
        while len(self.unread) >= 2:
            extra = {126: 2, 127: 8}.get(self.unread[1], 0)
            start = 2 + extra
            end = start + (int.from_bytes(self.unread[2:start], "big") if extra else self.unread[1])
            if len(self.unread) < end:
                return
            if self.unread[0] == WHOLE_BINARY:
                self.on_binary(self.unread[start:end])
            self.unread = self.unread[end:]

    def pulse(self):
        self.transport.write(bytes([WHOLE_TEXT, MASKED + len(PULSE), 0, 0, 0, 0]) + PULSE)
        asyncio.get_running_loop().call_later(1, self.pulse)


async def simulate(swarm, panel, join, process, count):
    viewer = await swarm.Client.open(panel, max_queue=None)
    finder = await swarm.Client.worker(join)
    problem = await finder.problem()
    require(problem.start[:2] == [UNITS, 0], "the start leaves nothing to improve")
    first_solution, heard = problem.solution(problem.start), asyncio.Queue()
    ears = []

    alone = resident_bytes(process)
    for number in range(count):
        worker = await swarm.Client.worker(join, name=f"worker {number}")
        await worker.expect("work")
        await worker.socket.send(first_solution)
        require((await worker.expect("verdict"))["accepted"], "a right solution was refused")
        ears.append(Ear(worker, heard.put_nowait))
        asyncio.get_running_loop().call_later(number / count, ears[-1].pulse)

    waits, began, spent = [], time.perf_counter(), processor_seconds(process)
    for moved in range(1, ROUNDS + 1):
        flows = [UNITS - moved, moved, *problem.start[2:]]
        solution, routing = problem.solution(flows), swarm.encode_routing(flows)
        await asyncio.sleep(REST)
        sent = time.perf_counter()
        await finder.socket.send(solution)
        async with asyncio.timeout(swarm.PATIENCE):
            bests = [await heard.get() for _ in range(count)]
        waits.append(time.perf_counter() - sent)
        await finder.expect("verdict")
        require(all(best[8:] == routing for best in bests), "a worker got other flows")
    require(viewer.socket.open, "the panel was dropped")
    return {
        "seconds": median(waits),
        "bytes": (resident_bytes(process) - alone) / count,
        "load": (processor_seconds(process) - spent) / (time.perf_counter() - began),
    }


def main(panel, join, process, count):
    sys.path.append(str(Path(__file__).resolve().parent.parent))
    import swarm_client  # only this Python need have websockets

    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    simulation = simulate(swarm_client, panel, join, process, int(count))
    print(json.dumps(asyncio.new_event_loop().run_until_complete(simulation)), flush=True)
    os._exit(0)  # the library would wait for the sockets that it has lost


if __name__ == "__main__":
    main(*sys.argv[1:])
