"""The server that holds throwaway databases: one that we start, or one that the user names for the purpose."""

import atexit
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import make_conninfo

from driftsim.core.errors import InputError
from driftsim.environments.postgres.programs import program

VARIABLE = "DRIFTSIM_POSTGRES_SERVER"

_START_SECONDS = 30
_SETTINGS = (
    "listen_addresses=127.0.0.1 unix_socket_directories= max_connections=1200 fsync=off full_page_writes=off "
    "synchronous_commit=off wal_level=minimal max_wal_senders=0 autovacuum=off temp_file_limit=512MB "
    "password_encryption=md5 log_min_messages=fatal log_checkpoints=off"
)
"""Nothing on it is kept. Its passwords are long and random, so the hash that is quicker to check is enough."""
_UNTIL_WE_END = 'folder=$1; shift; "$@" & read _; kill -QUIT $!; wait; rm -rf "$folder"'
"""Its input closes when this process ends, however that happens."""
_STARTING = threading.Lock()


def _start() -> tuple[str, subprocess.Popen[Any]]:
    programs, password = Path(program("initdb")).resolve().parent, secrets.token_hex(16)
    folder = Path(tempfile.mkdtemp(prefix="driftsim-postgres-"))
    (folder / "password").write_text(password)
    apart: dict[str, Any] = {"cwd": folder, "env": {"PATH": os.environ["PATH"]}, "start_new_session": True}
    if os.geteuid() == 0:  # PostgreSQL does not run as root.
        apart |= {"user": "nobody", "group": 65534, "extra_groups": ()}
        for path in (folder, folder / "password"):
            shutil.chown(path, "nobody")
    locale = "C.UTF-8" if os.uname().sysname == "Linux" else "en_US.UTF-8"
    options = f"--pgdata=data --username=driftsim --pwfile=password --auth=md5 --no-sync --locale={locale} -E UTF8"
    if (made := subprocess.run([programs / "initdb", *options.split()], capture_output=True, **apart)).returncode:
        shutil.rmtree(folder)
        raise InputError(f"PostgreSQL did not start: {made.stderr.decode().strip()}. Name a server in {VARIABLE}")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [str(programs / "postgres"), "-D", "data", f"--port={port}", *(f"--{one}" for one in _SETTINGS.split())]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        ["sh", "-c", _UNTIL_WE_END, "sh", folder, *command], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, **apart
    )
    return f"postgresql://driftsim:{password}@127.0.0.1:{port}/postgres?sslmode=disable", process


class Server:
    """Each throwaway database has a role of the same name, which can reach no other."""

    def __init__(self, named: str | None) -> None:
        self._process: subprocess.Popen[Any] | None = None
        if named:
            self._url = named
        else:
            self._url, self._process = _start()
        self._admin = self._connect_once_up(0 if named else _START_SECONDS)
        self.host, self.port = self._admin.info.host, self._admin.info.port
        self._made: dict[str, None] = {}
        if not named:
            self._admin.execute("REVOKE ALL ON DATABASE postgres, template1 FROM PUBLIC")
        atexit.register(self.close)

    def _connect_once_up(self, seconds: float) -> psycopg.Connection[Any]:
        deadline = time.monotonic() + seconds
        while True:
            try:
                return psycopg.connect(self._url, autocommit=True, connect_timeout=10)
            except psycopg.ProgrammingError:  # Its message may quote the password.
                raise InputError(f"{VARIABLE} is malformed. It is postgresql://USER:PASSWORD@HOST:PORT/NAME") from None
            except psycopg.OperationalError as error:
                if time.monotonic() > deadline:
                    raise InputError(f"the server for throwaway databases cannot be reached: {error}") from None
                time.sleep(0.02)

    def create(self, like: str | None = None) -> tuple[str, str]:
        """A name and a password. The role owns an empty database, and may only use a copy of another."""
        name, password = f"driftsim_{secrets.token_hex(8)}", secrets.token_hex(16)
        copying = f"TEMPLATE {like}" if like else f"OWNER {name} TEMPLATE template0 ENCODING 'UTF8'"
        # By default, each page is copied through the write-ahead log, which takes several times as long.
        copying += " STRATEGY FILE_COPY" * (self._admin.info.server_version >= 150000)
        self._made[name] = None
        try:
            self._admin.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{password}' ROLE CURRENT_USER")
            self._admin.execute(f"CREATE DATABASE {name} {copying}")
            self._admin.execute(f"REVOKE ALL ON DATABASE {name} FROM PUBLIC; GRANT ALL ON DATABASE {name} TO {name}")
        except psycopg.Error as error:
            raise InputError(
                f"no throwaway database can be made: {error}. The role in {VARIABLE} needs CREATEDB and CREATEROLE"
            ) from None
        return name, password

    def address(self, name: str, role: str, password: str) -> str:
        return make_conninfo(self._url, dbname=name, user=role, password=password)

    def interrupt(self, session: int) -> None:
        """A function can catch a cancellation and carry on, so the session is ended."""
        with suppress(psycopg.Error):
            self._admin.execute("SELECT pg_terminate_backend(%s)", [session])

    def drop(self, name: str) -> None:
        if name in self._made:
            with suppress(psycopg.Error):  # A template's role owns the tables in each copy, and must outlast them.
                self._admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
                self._admin.execute(f"DROP ROLE IF EXISTS {name}")
                self._made.pop(name, None)

    def close(self) -> None:
        for name in () if self._process else reversed([*self._made]):
            self.drop(name)
        self._made.clear()
        self._admin.close()
        if self._process:
            self._process.communicate()


@cache
def _server_for(named: str | None, process: int) -> Server:
    return Server(named)


def server() -> Server:
    with _STARTING:
        return _server_for(os.environ.get(VARIABLE) or None, os.getpid())
