"""A loopback relay in front of the Docker engine, so that a test can take the engine away and bring it back."""

import asyncio
from contextlib import suppress


class DockerRelay:
    def __init__(self, engine_socket):
        self._engine_socket = engine_socket
        self._writers = set()
        self.up = True
        self.may_build = asyncio.Event()
        self.may_build.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.address = f"tcp://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self.cut()
        self.may_build.set()
        self._server.close()

    def cut(self):
        """Drop every connection, and each new one until `up` is set again."""
        self.up = False
        for writer in self._writers:
            writer.transport.abort()

    async def _serve(self, reader, writer):
        if not self.up:
            writer.transport.abort()
            return
        engine_reader, engine_writer = await asyncio.open_unix_connection(self._engine_socket)
        self._writers |= {writer, engine_writer}
        await asyncio.gather(self._copy(reader, engine_writer), self._copy(engine_reader, writer))

    async def _copy(self, reader, writer):
        with suppress(OSError):
            while (data := await reader.read(1 << 16)) and self.up:
                if b"/build?" in data:
                    await self.may_build.wait()
                writer.write(data)
                await writer.drain()
        writer.close()
