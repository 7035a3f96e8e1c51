"""SQLite's date functions, on a stopped clock."""

import sqlite3
import threading
from functools import partial

from driftsim.environments.sql.database import NOW

_SQLITE = sqlite3.connect(":memory:", check_same_thread=False)
_LOCK = threading.Lock()


def _at_the_stopped_time(function: str, *arguments: object) -> object:
    given = [NOW if str(argument).lower() == "now" else argument for argument in arguments]
    given += [NOW] * (len(given) == (function == "strftime"))  # With no time given, SQLite means now.
    with _LOCK:
        return _SQLITE.execute(f"SELECT {function}({', '.join('?' * len(given))})", given).fetchone()[0]


_FUNCTIONS = {name: name for name in ("date", "time", "datetime", "julianday", "unixepoch", "strftime")}
_FUNCTIONS |= {"current_date": "date", "current_time": "time", "current_timestamp": "datetime"}


def stop_the_clock(connection: sqlite3.Connection) -> None:
    for name, function in _FUNCTIONS.items():
        connection.create_function(name, -1, partial(_at_the_stopped_time, function), deterministic=True)  # type: ignore[arg-type]
