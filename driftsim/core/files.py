"""Reading users' files as they really save them, with errors that name file, line and cause."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from driftsim.core.errors import InputError
from driftsim.core.yaml_text import MAX_DEPTH, parse_yaml, yaml_tree

MAX_FILE_BYTES = 512 * 2**20
MAX_ROW_CHARACTERS = 16 * 2**20

_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_LONE_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    line: int
    data: Any = None
    problem: str | None = None
    """Why this row could not be parsed, in a file whose other rows could."""


def too_deep(data: Any) -> bool:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        inner = (part for item in level for part in (item.values() if isinstance(item, dict) else item))
        if not (level := [part for part in inner if isinstance(part, dict | list)]):
            return False
    return True


def _unzipped(path: Path) -> bytes:
    try:
        with gzip.open(path) as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: not a whole gzip file: {error}") from None


def read_bytes(path: Path) -> bytes:
    read = _unzipped if path.suffix == ".gz" else Path.read_bytes
    try:
        if path.stat().st_size > MAX_FILE_BYTES or len(content := read(path)) > MAX_FILE_BYTES:
            raise InputError(f"{path}: the file is over the limit of {MAX_FILE_BYTES // 2**20} MB")
        return content
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder, and a file is needed") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def decode(data: bytes, path: Path) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    try:
        text = data.decode(encoding := json.detect_encoding(data))
    except UnicodeDecodeError as error:
        # A file that is partly valid Unicode is damaged, and reading it as Windows-1252 would garble it.
        if not encoding.startswith("utf-8") or not data.decode(encoding, "ignore").isascii():
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path}:{line}: not valid text. Save the file as UTF-8") from None
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise InputError(f"{path}:1: this is a binary file, and text is needed")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    text = decode(read_bytes(path), path)
    if not text.strip():
        raise InputError(f"{path}:1: the file is empty")
    return text


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path), path)


class _RepeatedKey(Exception):
    pass


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        for key in (key for key, value in pairs if value is not mapping[key] and value != mapping[key]):
            raise _RepeatedKey(key)
    return mapping


def parse_json(text: str, line: int) -> Row:
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
        if _LONE_SURROGATE.search(text):
            json.dumps(data, ensure_ascii=False).encode()
        return Row(line, data)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        return Row(line + error.lineno - 1, problem=problem)
    except _RepeatedKey as key:
        return Row(line, problem=f"not valid JSON: the key '{str(key)[:80]}' is repeated, with another value")
    except UnicodeEncodeError:
        return Row(line, problem="not valid JSON: it holds half of a Unicode character")
    except (RecursionError, ValueError):
        return Row(line, problem="not valid JSON: it is nested too deeply, or a number is too long")


def _json_lines(text: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_ROW_CHARACTERS:
            yield Row(number, problem=f"the row is over the limit of {MAX_ROW_CHARACTERS // 2**20} MB")
        elif line := line.lstrip("\ufeff").strip():
            yield parse_json(line, number)


def _json_item_lines(text: str, start: int, count: int) -> Iterator[int]:
    """The line of each item of the list that opens at `start`."""
    at, line, decoder = start + 1, text.count("\n", 0, start) + 1, json.JSONDecoder()
    for _ in range(count):
        gap = _BETWEEN_ITEMS.match(text, at)
        begin = gap.end() if gap else at
        line += text.count("\n", at, begin)
        yield line
        at = decoder.raw_decode(text, begin)[1]
        line += text.count("\n", begin, at)


def _rows_of(document: Any, lines: list[int], under: str) -> list[Row]:
    if isinstance(document, list):
        return [Row(line, item) for line, item in zip(lines, document, strict=True)]
    shared = {name: value for name, value in document.items() if name != under}
    return [
        Row(line, shared | item if isinstance(item, dict) else item)
        for line, item in zip(lines, document[under], strict=True)
    ]


def read_rows(path: Path, *, under: str) -> list[Row]:
    """The rows of a YAML, JSON or JSON Lines file.

    A document may be a list, or a mapping that has the list at `under`. The mapping's other keys are then
    defaults for every row.
    """
    text = read_text(path)
    if path.suffix.lower() in (".yaml", ".yml"):
        document, node = yaml_tree(text, path)
        if isinstance(document, dict) and isinstance(document.get(under), list):
            node = [value for name, value in node.value if name.value == under][-1]
        if not isinstance(node, yaml.SequenceNode):
            return [Row(node.start_mark.line + 1, document)]
        return _rows_of(document, [item.start_mark.line + 1 for item in node.value], under)

    whole = parse_json(text, 1)
    if isinstance(whole.data, list):
        return _rows_of(whole.data, list(_json_item_lines(text, text.index("["), len(whole.data))), under)
    if isinstance(whole.data, dict):
        opening = re.search(rf'"{under}"\s*:\s*\[', text)
        if not opening or not isinstance(items := whole.data.get(under), list):
            return [Row(text[: text.index("{")].count("\n") + 1, whole.data)]
        return _rows_of(whole.data, list(_json_item_lines(text, opening.end() - 1, len(items))), under)
    rows = list(_json_lines(text))
    spread_over_lines = text.lstrip().split("\n", 1)[0].strip() in ("[", "{", "[{") or text.lstrip().startswith('[{"')
    if spread_over_lines or not any(isinstance(row.data, dict) for row in rows):
        first = whole if spread_over_lines else rows[0]
        cause = first.problem or "not a JSON object"
        raise InputError(f"{path}:{first.line}: {cause}. The file must be YAML, JSON or JSON Lines")
    return rows
