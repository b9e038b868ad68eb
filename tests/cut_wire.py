"""cut_wire.py LINK: relays a link of bpso-serve from another port on loopback, and prints the link
that leads through there. SIGUSR1 cuts every connection that is open.
"""

import asyncio
import contextlib
import signal
import sys
from urllib.parse import urlsplit

link = urlsplit(sys.argv[1])
writers = set()


async def pump(reader, writer):
    writers.add(writer)
    with contextlib.suppress(ConnectionError), contextlib.closing(writer):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    writers.discard(writer)


async def relay(reader, writer):
    with contextlib.suppress(ConnectionError), contextlib.closing(writer):
        far_reader, far_writer = await asyncio.open_connection(link.hostname, link.port)
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))


def cut():
    for writer in writers:
        writer.transport.abort()


async def main():
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, cut)
    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}{link.path}", flush=True)
    await server.serve_forever()


asyncio.run(main())
