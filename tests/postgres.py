"""A real PostgreSQL server for tests, which they start themselves and which listens only on a private socket.

    from tests.postgres import postgres, postgres_url  # noqa: F401

`postgres_url` is a new, empty place for one test. There is one server for each test process, so pytest-xdist's
workers never share one. Outside CI the tests skip if PostgreSQL is not installed.
"""

import atexit
import contextlib
import functools
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

import pytest

PASSWORD = "s3cret-pw"


def find_programs():
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = installed[-1] if installed else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


class Server:
    def __init__(self, programs):
        self._programs = programs
        # Not under pytest's own folder, which the postgres user cannot enter and whose path is too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="gatekit-pg-", dir="/tmp"))
        self._owner = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}
        self._names = itertools.count()
        self._pid = os.getpid()
        (self.folder / "password").write_text(PASSWORD)
        if self._owner:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "postgres", "postgres")
        options = ["--username=gatekit", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--locale=C"]
        initdb = [programs / "initdb", "--no-sync", *options, "data"]
        subprocess.run(initdb, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self._owner)
        self.start()

    def start(self):
        import psycopg

        command = [
            self._programs / "postgres",
            "-D",
            "data",
            "-k",
            self.folder,
            "-p",
            "5432",
            "-c",
            "listen_addresses=",
        ]
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **self._owner)
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(psycopg.OperationalError):
                self.sql("SELECT 1")
                return
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"PostgreSQL did not start:\n{(self.folder / 'log').read_text()}")

    def stop(self):
        """At once and with no checkpoint, as in a crash."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def remove(self):
        if os.getpid() == self._pid:
            self.stop()
            shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def socket(self):
        return self.folder / ".s.PGSQL.5432"

    def url(self, schema="public", password=PASSWORD):
        place = f"host={quote(str(self.folder), safe='')}&port=5432&options=-csearch_path%3D{schema}"
        return f"postgresql://gatekit:{password}@/postgres?{place}"

    def sql(self, statement):
        import psycopg

        with psycopg.connect(self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_url(self):
        """A schema, since a database takes far longer to make."""
        schema = f"test_{next(self._names)}"
        self.sql(f"CREATE SCHEMA {schema}")
        return self.url(schema)


@functools.cache
def shared_server():
    """Cached here, since pytest makes a session fixture anew for each module that imports it."""
    server = Server(find_programs())
    atexit.register(server.remove)
    return server


@pytest.fixture
def postgres():
    if not find_programs():
        if os.environ.get("CI"):
            pytest.fail("PostgreSQL is not installed, and CI must test against it")
        pytest.skip("PostgreSQL is not installed: apt-get install postgresql")
    pytest.importorskip("psycopg")
    return shared_server()


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_url()
