"""Finding PostgreSQL's own programs."""

import shutil
from pathlib import Path

from driftsim.core.errors import InputError


def program(name: str) -> str:
    """Debian and Red Hat keep the server's programs off the PATH."""
    installed = (*Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), *Path("/usr").glob(f"pgsql-*/bin/{name}"))
    if found := shutil.which(name) or max(installed, default=None):
        return str(found)
    raise InputError(
        f"PostgreSQL's {name} was not found. Install it, as with `apt install postgresql`, or put it on the PATH"
    )
