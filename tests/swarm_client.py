"""A client of pessimax-protocol(7), for tests and benchmarks. It shares no code with the tools.

As a program it runs the script on its standard input: see as_client in serve.sh.
"""

import ast
import asyncio
import json
import math
import os
import struct
import sys
from dataclasses import dataclass

import websockets

PROBLEM, BEST, SOLUTION = 1, 2, 3
PATIENCE = 30  # seconds


def encode_routing(flows):
    """A routing is a list of whole amounts, arc by arc within scenario by scenario."""
    patch, following = bytearray(), 0
    for at, amount in enumerate(flows):
        if amount:
            for number in (at - following, int(amount)):
                while number >= 128:
                    patch.append(128 + number % 128)
                    number //= 128
                patch.append(number)
            following = at + 1
    return bytes(patch)


def decode_routing(patch, count):
    numbers, number, shift = [], 0, 0
    for digit in patch:
        number, shift = number | digit % 128 << shift, shift + 7
        if digit < 128:
            numbers.append(number)
            number = shift = 0
    flows, at = [0] * count, -1
    for gap, amount in zip(numbers[::2], numbers[1::2], strict=True):
        at += gap + 1
        flows[at] = amount
    return flows


@dataclass
class Packet:
    kind: int
    problem: int
    body: bytes


class Problem:
    def __init__(self, packet):
        self.id, at = packet.problem, 0

        def take(layout):
            nonlocal at
            values = struct.unpack_from("<" + layout, packet.body, at)
            at += struct.calcsize("<" + layout)
            return values

        self.particle, self.nodes, self.arcs, self.scenarios = take("4I")
        self.seed, self.constant = take("Qd")
        self.tails, self.heads = take(f"{self.arcs}I"), take(f"{self.arcs}I")
        self.fees, self.costs = take(f"{self.arcs}d"), take(f"{self.arcs}d")
        self.capacities = take(f"{self.scenarios * self.arcs}d")
        self.supplies = take(f"{self.scenarios * self.nodes}d")
        self.start = self.routing(packet.body[at:])

    def routing(self, patch):
        return decode_routing(patch, self.scenarios * self.arcs)

    def cost(self, flows):
        """Without the constant."""
        scenarios = [flows[at : at + self.arcs] for at in range(0, len(flows), self.arcs)]
        fees = math.fsum(fee for fee, *amounts in zip(self.fees, *scenarios) if any(amounts))
        return fees + max(math.fsum(c * f for c, f in zip(self.costs, each)) for each in scenarios)

    def solution(self, flows, claim=None):
        claim = self.cost(flows) if claim is None else claim
        return struct.pack("<IId", SOLUTION, self.id, claim) + encode_routing(flows)


def socket_of(link):
    return link.replace("http", "ws", 1) + "socket"


async def connect(link, **options):
    """A bare WebSocket."""
    defaults = {"max_size": None, "ping_interval": None, "open_timeout": PATIENCE}
    return await websockets.connect(socket_of(link), **defaults | {"close_timeout": 1} | options)


class Client:
    """A worker or a panel. Text comes as a dict, and binary as a Packet."""

    def __init__(self, socket):
        self.socket, self.welcome = socket, None

    @classmethod
    async def open(cls, link, **options):
        return cls(await connect(link, **options))

    @classmethod
    async def worker(cls, link, **hello):
        """One that has been welcomed."""
        client = await cls.open(link)
        usual = {"protocol": 1, "device": "desktop", "system": "test", "name": "test", "cores": 1}
        await client.send("hello", **usual | hello)
        client.welcome = await client.expect("welcome")
        return client

    async def send(self, kind, **members):
        await self.socket.send(json.dumps({"type": kind, **members}))

    async def upload(self, *files):
        """Each file is (role, name, bytes)."""
        listed = [{"role": role, "name": name, "size": len(data)} for role, name, data in files]
        head = json.dumps({"files": listed}).encode()
        await self.socket.send(struct.pack("<I", len(head)) + head + b"".join(f[2] for f in files))

    async def receive(self):
        message = await self.socket.recv()
        if isinstance(message, str):
            return json.loads(message)
        return Packet(*struct.unpack_from("<II", message), message[8:])

    async def expect(self, kind, condition=lambda message: True):
        """Skips to the next message of a type, or of a kind of packet, that meets the condition."""
        async with asyncio.timeout(PATIENCE):
            while True:
                message = await self.receive()
                its_kind = message.kind if isinstance(message, Packet) else message["type"]
                if its_kind == kind and condition(message):
                    return message

    async def problem(self):
        return Problem(await self.expect(PROBLEM))

    async def rest_of_messages(self):
        """All that come until the server closes."""
        messages = []
        async with asyncio.timeout(PATIENCE):
            try:
                while True:
                    messages.append(await self.receive())
            except websockets.ConnectionClosed:
                return messages

    async def close(self):
        await self.socket.close()


async def run_script(text):
    names = globals() | {door: os.environ.get(door) for door in ("panel", "join")}
    outcome = eval(compile(text, "<script>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    if outcome is not None:
        await outcome
    # Closing each socket politely would take a second.
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(run_script(sys.stdin.read()))
