"""Ids and random streams that depend on content alone, never on order, time or concurrency."""

import hashlib
import json
import random
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def digest(*parts: object) -> str:
    """Sixteen hex digits that name these JSON-like parts, or one `bytes` object."""
    first = parts[0]
    data = first if isinstance(first, bytes) else json.dumps(parts, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def stream(*parts: object) -> random.Random:
    return random.Random(int(digest(*parts), 16))


def shuffled(items: Iterable[T], rng: random.Random) -> list[T]:
    copy = list(items)
    rng.shuffle(copy)
    return copy
