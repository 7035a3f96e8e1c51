"""Reading a user's PostgreSQL database, which is done once and changes nothing."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from driftsim.core import files
from driftsim.core.errors import InputError
from driftsim.core.records import Fixture
from driftsim.environments.postgres import script
from driftsim.environments.postgres.programs import program

SUFFIX = ".pgsql"
ARCHIVE_HEADER = b"PGDMP"


def _output(name: str, *arguments: str, secrets: Mapping[str, str]) -> str:
    with tempfile.TemporaryFile() as errors:
        command, settings = [program(name), *arguments], {"PGCONNECT_TIMEOUT": "10", **os.environ, **secrets}
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=settings) as process:
            assert process.stdout
            if len(dump := process.stdout.read(files.MAX_FILE_BYTES + 1)) > files.MAX_FILE_BYTES:
                process.kill()
                raise InputError(
                    f"the database is over the limit of {files.MAX_FILE_BYTES // 2**20} MB. Give a dump of the "
                    "tables that the tasks need: pg_dump --table NAME"
                )
        if process.returncode:
            errors.seek(0)
            raise InputError(f"the database cannot be read: {errors.read(600).decode(errors='replace').strip()}")
    return files.decode(dump, Path(name))


def of_dump(dump: str) -> Fixture:
    return Fixture.of(script.tables_and_data(dump).encode(), SUFFIX)


def of_archive(path: Path) -> Fixture:
    """From `pg_dump --format=custom`."""
    return of_dump(_output("pg_restore", "--file=-", "--", str(path), secrets={}))


def of_url(url: str) -> Fixture:
    """pg_dump reads in one read-only transaction. The password goes by the environment, where no other user sees it."""
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict, make_conninfo

    try:
        parts = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except ProgrammingError:  # Its message may quote the password.
        raise InputError("the database's URL is malformed. It is postgresql://USER:PASSWORD@HOST:PORT/NAME") from None
    secrets = {"PGPASSWORD": parts.pop("password")} if "password" in parts else {}
    options = "--no-password", "--no-blobs", "--encoding=UTF8", "--lock-wait-timeout=30000"
    return of_dump(_output("pg_dump", *options, f"--dbname={make_conninfo('', **parts)}", secrets=secrets))
