"""Responses on disk, so that no call is paid for twice. It holds hashes of requests, not the requests."""

import json
import sqlite3
from pathlib import Path
from typing import Any

from driftsim.core.errors import InputError
from driftsim.core.messages import text_message
from driftsim.core.seeds import digest
from driftsim.models.protocol import ModelName, Request, Response

_TABLE = "responses (key TEXT PRIMARY KEY, response TEXT NOT NULL)"
_FIRST_FIELDS = ("messages", "tools", "schema", "temperature", "max_tokens", "extra")


def _fields(request: Request) -> dict[str, object]:
    return {field: value for field, value in vars(request).items() if value not in (None, (), [], {})}


def key_of(name: ModelName, request: Request, draw: object) -> str:
    """By the names of the fields that are set, so that a new or moved field leaves the other keys as they are."""
    return digest(str(name), _fields(request), draw)


def first_key_of(name: ModelName, request: Request, draw: object) -> str:
    """The key under which format version 1 stored it. That version cannot have stored a request with later fields."""
    if not _fields(request).keys() <= set(_FIRST_FIELDS):
        return key_of(name, request, draw)
    return digest(str(name), [getattr(request, field) for field in _FIRST_FIELDS], draw)


def _from_version_1(stored: dict[str, Any]) -> Response | None:
    """It also stored replies that were cut off, and tool calls without the reasoning that must go back with them."""
    text, calls = stored.pop("text", ""), stored.pop("tool_calls", ())
    return None if calls or stored.get("finish") == "length" else Response(message=text_message(text), **stored)


class Cache:
    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path, isolation_level=None, timeout=30)
            held = self._database.execute("SELECT tbl_name, sql FROM sqlite_master WHERE type = 'table'").fetchall()
            if others := [name for name, sql in held if sql != f"CREATE TABLE {_TABLE}"]:
                self._database.close()
                raise InputError(f"{path}: this is not driftsim's cache, since it has a table '{others[0]}'")
            self._database.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE IF NOT EXISTS {_TABLE}"
            )
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"{path}: cannot be used as the cache: {error}") from None

    def get(self, key: str) -> Response | None:
        row = self._database.execute("SELECT response FROM responses WHERE key = ?", (key,)).fetchone()
        stored = json.loads(row[0]) if row else None
        return stored and (Response(**stored) if "message" in stored else _from_version_1(stored))

    def put(self, key: str, response: Response) -> None:
        try:
            self._database.execute("INSERT OR REPLACE INTO responses VALUES (?, ?)", (key, response.model_dump_json()))
        except sqlite3.OperationalError as error:
            raise OSError(0, f"{error}, in the cache") from None

    def close(self) -> None:
        self._database.close()
