import asyncio
import os
import subprocess
import sys
import time

import psutil
import pytest

from arcade.process_pool import ProcessPool
from arcade.quotas import OPERATOR

UNGUARDED = """
import asyncio
from arcade.process_pool import ProcessPool
from arcade.quotas import OPERATOR

print("started")
print(asyncio.run(ProcessPool(1).run(OPERATOR, abs, -3)))
"""


def test_a_script_with_no_main_guard_runs_once_and_ends_quietly(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("started\n3\n", "")


async def test_a_worker_outlives_a_job_that_raises_or_prints():
    pool = ProcessPool(1)
    worker = await pool.run(OPERATOR, os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        await pool.run(OPERATOR, int, "x")
    assert await pool.run(OPERATOR, print, "noise", flush=True) is None
    assert await pool.run(OPERATOR, os.getpid) == worker != os.getpid()


async def test_a_cancelled_job_is_killed_and_a_dead_worker_is_replaced():
    pool = ProcessPool(1)
    worker = await pool.run(OPERATOR, os.getpid)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(pool.run(OPERATOR, time.sleep, 600), 0.1)
    with pytest.raises(RuntimeError, match="ended with status 7"):
        await pool.run(OPERATOR, os._exit, 7)
    assert not psutil.pid_exists(worker)
    assert await pool.run(OPERATOR, abs, -1) == 1
