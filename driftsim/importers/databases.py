"""A user's database as a fixture: a SQLite file or script, a PostgreSQL dump, or a PostgreSQL server's URL."""

import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from driftsim.core import files
from driftsim.core.errors import InputError
from driftsim.core.records import Fixture
from driftsim.environments.postgres import script
from driftsim.environments.postgres import source as postgres
from driftsim.environments.sqlite.database import FILE_HEADER
from driftsim.importers.base import Source

_URL = re.compile(r"(?i)\A(?:jdbc:)?([a-z]{2,})(?:\+\w+)?://")
"""SQLAlchemy puts a driver's name after the scheme."""
_SETTINGS = re.compile(r"(?:\A|\s)(?:host|dbname|password) ?=")
"""libpq's other way to name a database."""


def is_a_url(database: str | Path) -> bool:
    return bool(_URL.match(str(database)) or _SETTINGS.search(str(database)))


def _with_its_log(path: Path, log: Path) -> bytes:
    """Recent changes may still be in the write-ahead log. Only a copy is opened, since opening can write."""
    with tempfile.TemporaryDirectory() as scratch:
        for original in (path, log):
            shutil.copyfile(original, Path(scratch, original.name))
        try:
            with closing(sqlite3.connect(Path(scratch, path.name))) as connection:
                return connection.serialize()
        except sqlite3.Error as error:
            raise InputError(f"{path}: {error}") from None


def _of_url(url: str) -> Fixture:
    if (scheme := _URL.match(url)) and not (kind := scheme[1]).lower().startswith("postgres"):
        raise InputError(f"a database's URL must be PostgreSQL's, and this is {kind}'s. For SQLite, give the path")
    return postgres.of_url(_URL.sub("postgresql://", url))


def read_database(database: str | Path) -> Fixture:
    if is_a_url(database):
        return _of_url(str(database))
    content = files.read_bytes(path := Path(database))
    if content.startswith(postgres.ARCHIVE_HEADER):
        return postgres.of_archive(path)
    if content.startswith(FILE_HEADER):
        log = path.with_name(f"{path.name}-wal")
        return Fixture.of(_with_its_log(path, log) if log.exists() and log.stat().st_size else content, ".sqlite")
    text = files.decode(content, path)
    if path.suffix == postgres.SUFFIX or script.is_a_dump(text):
        return postgres.of_dump(text)
    return Fixture.of(text.strip().encode(), ".sql")


def environment_for(fixture: Fixture) -> str:
    return "postgres" if fixture.name.endswith(postgres.SUFFIX) else "sql"


def given_database(source: Source) -> Fixture:
    """The one that the options give. It is read once."""
    given = source.given.database
    assert given
    return source.shared(given, lambda: read_database(given))
