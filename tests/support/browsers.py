"""The processes that web tasks start, found below the process that started them."""

from contextlib import suppress
from pathlib import Path

import psutil

from tests.faults.scenes import eventually

of_earlier_tests = set()
"""Drivers whose event loop outlives its test, as the Python API's does."""


def _children(processes, recursive=False):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += process.children(recursive)
    return found


def _having(word, processes):
    found = []
    for process in processes:
        with suppress(psutil.Error):
            found += [process] if word in " ".join(process.cmdline()) else []
    return found


def drivers(pid=None):
    return [one for one in _having("driver_setup.cjs", _children([psutil.Process(pid)])) if one not in of_earlier_tests]


def browser_processes(pid=None):
    """With their renderers and other helpers."""
    return _children(drivers(pid), recursive=True)


def browsers(pid=None):
    """The first process of each, which may be a wrapper script."""
    return _children(drivers(pid))


def renderers(pid=None):
    return _having("--type=renderer", browser_processes(pid))


def profile_folder(driver):
    return Path(driver.environ()["TMPDIR"])


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def signal_all(processes, number):
    assert processes
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def wait_until_gone(processes):
    assert processes
    eventually(lambda: not any(map(is_running, processes)))
