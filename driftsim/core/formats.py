"""The version stamp on what driftsim stores."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from driftsim.core.errors import InputError
from driftsim.core.files import read_text

T = TypeVar("T")


def read_stamped(path: Path, kind: str, newest: int, parse: Callable[[Any], T]) -> T:
    """The JSON file that says what its folder is. One from a later release is refused before it is parsed."""
    try:
        data = json.loads(read_text(path))
        if (version := int(data["format_version"])) <= newest:
            return parse(data)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a driftsim {kind}, or a damaged one") from None
    raise InputError(
        f"{path.parent}: this {kind} has format version {version}, which is newer than this driftsim reads "
        f"(up to version {newest}). Upgrade driftsim"
    )
