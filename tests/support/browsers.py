"""The processes that web tasks start, found below the process that started them."""

from contextlib import suppress
from pathlib import Path

import psutil

from tests.faults.scenes import eventually


def _having(word, processes):
    found = []
    for process in processes:
        with suppress(psutil.Error):
            found += [process] if word in " ".join(process.cmdline()) else []
    return found


def drivers(pid=None):
    return _having("driver_setup.cjs", psutil.Process(pid).children())


def browser_processes(pid=None):
    """With their renderers and other helpers."""
    return [process for driver in drivers(pid) for process in driver.children(recursive=True)]


def browsers(pid=None):
    """The first process of each, which may be a wrapper script."""
    return [process for driver in drivers(pid) for process in driver.children()]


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
