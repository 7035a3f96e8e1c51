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

from driftsim.models.protocol import SECRET_NAME
from driftsim.publishing.exact import exact_json
from driftsim.publishing.features import FEATURES

BATCH_ROWS, SHARD_ROWS = 500, 50_000

Row = dict[str, Any]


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


def _secrets(run: Path) -> list[str]:
    """Keys from the environment, and this machine's folders. A tool or an agent may have echoed them."""
    keys = [value for name, value in os.environ.items() if SECRET_NAME.search(name)]
    found = [key for key in keys if re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.-]{12,}", key, re.ASCII)]
    # A folder at the top, such as /root, says nothing of this machine, and a sandbox has its own.
    found += [str(folder) for folder in (Path.cwd(), Path.home(), run.resolve().parent) if len(folder.parts) > 2]
    return sorted((json.dumps(secret)[1:-1] for secret in found), key=len, reverse=True)


def _masked(rows: list[Row], secrets: list[str]) -> list[Row]:
    text = json.dumps(rows)
    echoed = "|".join(re.escape(secret) for secret in secrets if secret in text)
    cleaned: list[Row] = json.loads(re.sub(echoed, "[hidden]", text)) if echoed else rows
    return cleaned


class Shards:
    def __init__(self, folder: Path, run: Path) -> None:
        self._folder, self._open, self._secrets = folder, ExitStack(), _secrets(run)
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
        as_json = [name for name, feature in FEATURES[config].items() if feature == List(Json())]
        self._waiting[config, split].append(row | {name: list(map(exact_json, row[name])) for name in as_json})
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
        table = pa.Table.from_pylist(_masked(rows, self._secrets), pa.schema(_storage(features)))
        self._writers[path].write_table(table.cast(features.arrow_schema))
        rows.clear()
