"""A container's first process. The helper runs in a child, so nothing that it does can keep the container alive."""

from __future__ import annotations

import importlib
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from sandbox.guest import script, wire
from sandbox.guest.modules import EXTRA, STANDARD, present

PRELOADED = ("numpy", "PIL.Image", "collections", "heapq", "json", "random")
EXIT_CODES = {"ok": 0, "error": 1, "memory": 112}
PR_SET_DUMPABLE = 4


def main() -> None:
    # The kernel drops any signal that a container sends to its own first process, unless that has a handler.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    jobs, job_writer = os.pipe()
    output, output_writer = os.pipe()
    child = os.fork()
    if child == 0:
        os.close(job_writer)
        os.close(output)
        run_helper(jobs, output_writer)
    os.close(jobs)
    os.close(output_writer)
    forbid_tracing()
    relay = threading.Thread(target=relay_output, args=(output,))
    relay.start()
    threading.Thread(target=follow_service, args=(job_writer, float(sys.argv[1]))).start()
    wait_status = os.waitpid(child, 0)[1]
    with suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    relay.join()
    send(wire.ENDED, status_of(wait_status).encode())


def run_helper(jobs: int, output: int) -> None:
    os.setsid()
    with suppress(OSError):  # When memory runs out, the kernel should pick the helper and spare its supervisor.
        Path("/proc/self/oom_score_adj").write_text("1000")
    broken = set()
    for name in PRELOADED:
        try:
            importlib.import_module(name)
        except Exception:
            broken.add(name.split(".")[0])
    send(wire.READY, " ".join(name for name in present(EXTRA + STANDARD) if name not in broken).encode())
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    with os.fdopen(jobs, "rb") as stream:
        status = script.run(stream.read())
    for thread in threading.enumerate():
        if status == "ok" and not thread.daemon and thread is not threading.current_thread():
            thread.join()
    os._exit(EXIT_CODES[status])


def forbid_tracing() -> None:
    """The helper has the same user id, which would otherwise let it into this process's memory and descriptors."""
    with suppress(ImportError, OSError, AttributeError):
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)


def follow_service(job_writer: int, seconds: float) -> None:
    """Hand over the job, then end the container when the service hangs up or the time is well past."""
    try:
        job = wire.read(sys.stdin.buffer)[1]
        threading.Timer(seconds + wire.GRACE_SECONDS, os._exit, [1]).start()
        send(wire.STARTED)
        with suppress(BrokenPipeError), os.fdopen(job_writer, "wb") as stream:
            stream.write(job)
        del job
        sys.stdin.buffer.read(1)
    finally:
        os._exit(0)


def relay_output(output: int) -> None:
    while chunk := os.read(output, 1 << 16):
        send(wire.OUTPUT, chunk)


def status_of(wait_status: int) -> str:
    if os.WIFEXITED(wait_status):
        return {code: status for status, code in EXIT_CODES.items()}.get(os.WEXITSTATUS(wait_status), "error")
    number = os.WTERMSIG(wait_status)
    if number == signal.SIGKILL:
        return "memory"
    hint = " Recursion that goes too deep can do this." if number == signal.SIGSEGV else ""
    send(wire.OUTPUT, f"The interpreter stopped: {signal.strsignal(number)}.{hint}\n".encode())
    return "error"


def send(kind: bytes, body: bytes = b"") -> None:
    sys.stdout.buffer.write(wire.pack(kind, body))
    sys.stdout.buffer.flush()
