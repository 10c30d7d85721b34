"""A SOCKS proxy in the environment."""

import asyncio
import os
from contextlib import suppress

import pytest

from tests.support.provider import call, in_order

SOLVE = in_order(call("act", moves="rr"))


def as_a_number(url):
    """The same loopback address, spelt so that it is not taken for a local server, which no proxy is asked for."""
    return url.replace("127.0.0.1", "2130706433")


async def copy(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


@pytest.fixture
async def proxy(monkeypatch):
    """The address of a SOCKS5 server that connects to loopback only, and the ports that it was asked for."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    ports = []

    async def attend(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\x05\x00")
        ports.append(int.from_bytes((await reader.read(300))[-2:]))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", ports[-1])
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    async with await asyncio.start_server(attend, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", ports


@pytest.mark.parametrize(
    ("variable", "scheme"), [("ALL_PROXY", "socks5"), ("ALL_PROXY", "socks"), ("all_proxy", "socks4")]
)
async def test_a_socks_proxy_is_used_or_its_variable_is_named(play, proxy, monkeypatch, caplog, variable, scheme):
    address, ports = proxy
    monkeypatch.setenv(variable, f"{scheme}://{address}")
    game = await play(SOLVE, address=as_a_number)

    if ports:
        assert game.end.outcome == "solved"
    else:
        assert (game.end.outcome, game.requests()) == ("failed", [])
        assert variable.lower() in game.end.reason.lower()
    assert "Traceback" not in caplog.text


async def test_a_local_server_is_reached_without_the_proxy(play, proxy, monkeypatch):
    address, ports = proxy
    monkeypatch.setenv("ALL_PROXY", f"socks://{address}")

    assert ((await play(SOLVE)).end.outcome, ports) == ("solved", [])
