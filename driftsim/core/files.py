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

from driftsim.core.errors import InputError, warn

MAX_FILE_BYTES = 512 * 2**20
MAX_YAML_CHARACTERS = 32 * 2**20
MAX_ROW_CHARACTERS = 16 * 2**20
MAX_DEPTH = 64
MAX_YAML_VALUES = 5_000_000
"""With every alias written out."""

_JSON_SCALAR = re.compile(r"(?i)true|false|null|-?(?:0|[1-9]\d{0,30})(?:\.\d+)?(?:e[+-]?\d\d?)?")
_COMMENT = re.compile(r"[ \t]+(#.*)")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_LONE_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    line: int
    data: Any = None
    problem: str | None = None
    """Why this row could not be parsed, in a file whose other rows could."""


class Unquoted(str):
    """A YAML scalar with no quotes. It stays text, so that "no" and "007" do, until `typed` is asked for."""


class _TextLoader(yaml.BaseLoader):
    def construct_scalar(self, node: Any) -> str:
        text = str(super().construct_scalar(node))
        return text if node.style else Unquoted(text)

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        seen, merged = set[str](), dict[Any, Any]()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                problem = f"the key '{key.value[:80]}' is repeated. Is a dash missing before it?"
                raise yaml.constructor.ConstructorError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        mapping = super().construct_mapping(node, deep=True)
        shared = mapping.pop("<<", [])
        for one in shared if isinstance(shared, list) else [shared]:
            if not isinstance(one, dict):
                raise yaml.constructor.ConstructorError(problem="'<<' takes mappings", problem_mark=node.start_mark)
            merged = one | merged
        return merged | mapping


def _cut_values(root: yaml.Node, text: str) -> Iterator[tuple[int, str]]:
    """Each comment that may be the rest of a value, such as "#1043", with its line."""
    waiting, seen = [root], set[int]()
    while waiting:
        if id(node := waiting.pop()) in seen:
            continue
        seen.add(id(node))
        if not isinstance(node, yaml.ScalarNode):
            waiting += (part for item in node.value for part in (item if isinstance(item, tuple) else (item,)))
        elif not node.style and (comment := _COMMENT.match(text, node.end_mark.index)):
            mid_sentence = " " in node.value and node.value[-1] not in ".?!;" and comment[0].startswith(" #")
            if mid_sentence or re.match(r"#(?:\S| \d)", comment[1]):
                yield node.end_mark.line + 1, comment[1]


def typed(data: Any) -> Any:
    """The data with YAML's unquoted numbers, booleans and nulls as JSON would have them."""
    if isinstance(data, dict):
        return {str(name): typed(value) for name, value in data.items()}
    if isinstance(data, list):
        return list(map(typed, data))
    if isinstance(data, Unquoted):
        return json.loads(data.lower()) if _JSON_SCALAR.fullmatch(data) else str(data)
    return data


def too_deep(data: Any) -> bool:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        inner = (part for item in level for part in (item.values() if isinstance(item, dict) else item))
        if not (level := [part for part in inner if isinstance(part, dict | list)]):
            return False
    return True


def _size(node: yaml.Node, known: dict[int, int]) -> int:
    if id(node) not in known and not isinstance(node, yaml.ScalarNode):
        parts = (part for item in node.value for part in (item if isinstance(item, tuple) else (item,)))
        known[id(node)] = 1 + sum(_size(part, known) for part in parts)
    return known.get(id(node), 1)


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


def _yaml_tree(text: str, path: Path) -> tuple[Any, yaml.Node]:
    if len(text) > MAX_YAML_CHARACTERS:
        raise InputError(f"{path}: YAML is over the limit of {MAX_YAML_CHARACTERS // 2**20} MB. Use JSON Lines")
    try:
        loader = _TextLoader(text)
        if (node := loader.get_single_node()) is None:
            raise InputError(f"{path}:1: the file holds only comments")
        if _size(node, {}) > MAX_YAML_VALUES:
            raise InputError(
                f"{path}:1: with its aliases written out, it is over the limit of {MAX_YAML_VALUES:,} values"
            )
        for line, comment in sorted(_cut_values(node, text)) if "#" in text else ():
            warn(f"{path}:{line}: YAML drops '{comment[:40]}' as a comment. To keep it, put the value in quotes")
        return loader.construct_document(node), node
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}:{line}: not valid YAML: {error.problem}") from None
    except RecursionError:
        raise InputError(f"{path}:1: it is nested too deeply. The limit is {MAX_DEPTH} levels") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}:1: not valid YAML: {str(error).splitlines()[0]}") from None


def parse_yaml(text: str, path: Path) -> Any:
    return _yaml_tree(text, path)[0]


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
        document, node = _yaml_tree(text, path)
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
