"""How soon the service is healthy, and how much memory it idles in, beside a bare Litestar app."""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection

import psutil

STARTS = 5
IDLE_SECONDS = 3
BARE = """
import sys, uvicorn
from litestar import Litestar, get

@get("/healthz")
async def healthz() -> str:
    return "ok"

uvicorn.run(Litestar([healthz]), port=int(sys.argv[-1]), log_level="error")
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def healthy(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except ConnectionError:
        return False
    finally:
        connection.close()


def measure(*arguments: str) -> tuple[float, float]:
    """Seconds to the first healthy answer, and idle megabytes, of one start with an empty data folder."""
    port = free_port()
    with tempfile.TemporaryDirectory() as data:
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, *arguments, str(port)], env=os.environ | {"ARCADE_DATA": data}, stdout=subprocess.DEVNULL
        ) as server:
            try:
                while not healthy(port):
                    if server.poll() is not None or time.perf_counter() - began > 60:
                        raise SystemExit("The server did not become healthy.")
                    time.sleep(0.01)
                seconds = time.perf_counter() - began
                time.sleep(IDLE_SECONDS)
                return seconds, psutil.Process(server.pid).memory_info().rss / 1e6
            finally:
                server.terminate()


def main() -> None:
    pairs = [(measure("-m", "arcade", "serve", "--port"), measure("-c", BARE)) for _ in range(STARTS)]
    for index, (name, unit, target) in enumerate([("Healthy after", "s", 2), ("Idle memory", "MB", 200)]):
        ours, bare = (statistics.median(pair[side][index] for pair in pairs) for side in (0, 1))
        print(f"{name}: {ours:.2f} {unit} (target {target}); bare Litestar {bare:.2f}; ratio {ours / bare:.2f}")


if __name__ == "__main__":
    main()
