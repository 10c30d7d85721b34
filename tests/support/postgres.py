"""A PostgreSQL cluster of the test's own, on loopback.

with Postgres() as cluster:
    Service(tmp_path, ARCADE_DATABASE_URL=cluster.new_database())
"""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

PASSWORD = "canary-password-5d1e8b"
# PostgreSQL refuses to run as root.
USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def postgres_programs():
    """Their folder, or None. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Postgres:
    def __enter__(self):
        # Not under pytest's folder, which another user cannot enter.
        self._folder = Path(tempfile.mkdtemp(prefix="arcade-postgres-"))
        self._numbers = count(1)
        (self._folder / "password").write_text(PASSWORD)
        if USER:
            shutil.chown(self._folder, USER)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._run("initdb", "--no-sync", "--no-locale", "-EUTF8", "-Uarcade", "-Ascram-sha-256", "--pwfile=password")
        self.start()
        return self

    def __exit__(self, *_):
        try:
            self._run("pg_ctl", "stop", "--mode=immediate")
        finally:
            shutil.rmtree(self._folder)

    def start(self):
        settings = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--log=log", "-o", settings)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=fast")

    def url(self, name):
        return f"postgresql://arcade:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"arcade_{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, *arguments, "--pgdata=data"]
        done = subprocess.run(command, cwd=self._folder, user=USER, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
