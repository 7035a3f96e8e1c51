"""Writing rows to Parquet in batches, so that memory stays flat."""

import json
import os
import re
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Json, List

from driftsim.core import values
from driftsim.core.seeds import digest
from driftsim.publishing.features import FEATURES

BATCH_ROWS, SHARD_ROWS = 500, 50_000

Row = dict[str, Any]


def split_of(instruction: str, test_share: float) -> str:
    """It depends on the words alone, so it holds across environments and as a run grows."""
    words = [word for word in values.key(instruction) if any(character.isalnum() for character in word)]
    return "test" if int(digest("split", words), 16) / 16**16 < test_share else "train"


def _storage(feature: Any) -> Any:
    """Arrow builds nested JSON columns only by way of plain text."""
    if isinstance(feature, dict):
        return pa.struct({name: _storage(part) for name, part in feature.items()})
    return (
        pa.list_(_storage(feature.feature))
        if isinstance(feature, List)
        else pa.string()
        if isinstance(feature, Json)
        else feature()
    )


def _without_keys(rows: list[Row]) -> list[Row]:
    """A tool or an agent may have echoed a key from the environment."""
    text = json.dumps(rows)
    keys = [value for name, value in os.environ.items() if re.search(r"(?i)key|token|secret|password", name)]
    echoed = [
        key for key in keys if re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.-]{12,}", key, re.ASCII) and key in text
    ]
    cleaned: list[Row] = json.loads(re.sub("|".join(map(re.escape, echoed)), "[hidden]", text)) if echoed else rows
    return cleaned


class Shards:
    def __init__(self, folder: Path) -> None:
        self._folder, self._open = folder, ExitStack()
        self._waiting: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self._writers: dict[Path, Any] = {}
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        with self._open:
            for config, split in () if kind else self._waiting:
                self._flush(config, split)

    def add(self, config: str, split: str, row: Row) -> None:
        self._waiting[config, split].append(row)
        self.counts[config][split] += 1
        if len(self._waiting[config, split]) == BATCH_ROWS:
            self._flush(config, split)

    def _flush(self, config: str, split: str) -> None:
        if not (rows := self._waiting[config, split]):
            return
        features = FEATURES[config]
        path = self._folder / "data" / config / f"{split}-{(self.counts[config][split] - 1) // SHARD_ROWS:05}.parquet"
        if path not in self._writers:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._writers[path] = self._open.enter_context(
                pq.ParquetWriter(path, features.arrow_schema, compression="zstd")
            )
        table = pa.Table.from_pylist(_without_keys(rows), pa.schema(_storage(features)))
        self._writers[path].write_table(table.cast(features.arrow_schema))
        rows.clear()
