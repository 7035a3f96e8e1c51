"""Responses on disk, so that no call is paid for twice. It holds hashes of requests, not the requests."""

import sqlite3
from pathlib import Path

from driftsim.core.errors import InputError
from driftsim.models.protocol import Response


class Cache:
    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path, isolation_level=None, timeout=30)
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS responses (key TEXT PRIMARY KEY, response TEXT NOT NULL)"
            )
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"{path}: cannot be used as the cache: {error}") from None

    def get(self, key: str) -> Response | None:
        row = self._database.execute("SELECT response FROM responses WHERE key = ?", (key,)).fetchone()
        return Response.model_validate_json(row[0]) if row else None

    def put(self, key: str, response: Response) -> None:
        try:
            self._database.execute("INSERT OR REPLACE INTO responses VALUES (?, ?)", (key, response.model_dump_json()))
        except sqlite3.OperationalError as error:
            raise OSError(0, f"{error}, in the cache") from None

    def close(self) -> None:
        self._database.close()
