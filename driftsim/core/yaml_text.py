"""YAML in which values stay as they were typed, and whose usual slips are pointed out."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from driftsim.core.errors import InputError, warn

MAX_DEPTH = 64
MAX_YAML_CHARACTERS = 32 * 2**20
MAX_YAML_VALUES = 5_000_000
"""With every alias written out."""

_JSON_SCALAR = re.compile(r"(?i)true|false|null|-?(?:0|[1-9]\d{0,30})(?:\.\d+)?(?:e[+-]?\d\d?)?")
_COMMENT = re.compile(r"[ \t]+(#.*)")


class Unquoted(str):
    """A YAML scalar with no quotes. It stays text, so that "no" and "007" do, until `typed` is asked for."""


class _TextLoader(yaml.BaseLoader):
    def construct_scalar(self, node: Any) -> str:
        text = str(super().construct_scalar(node))
        return text if node.style else Unquoted(text)

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        seen, merged = set[str](), dict[Any, Any]()
        for key, value in (pair for pair in node.value if isinstance(pair[0], yaml.ScalarNode)):
            if key.value in seen:
                problem = f"the key '{key.value[:80]}' is repeated. Is a dash missing before it?"
                raise yaml.constructor.ConstructorError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            if node.flow_style and " " in key.value and not key.style and value.value == "":
                problem = f"a comma cuts '{key.value[:80]}' off from its value. Put the value in quotes"
                raise yaml.constructor.ConstructorError(problem=problem, problem_mark=key.start_mark)
        mapping = super().construct_mapping(node, deep=True)
        shared = mapping.pop("<<", [])
        for one in shared if isinstance(shared, list) else [shared]:
            if not isinstance(one, dict):
                raise yaml.constructor.ConstructorError(problem="'<<' takes mappings", problem_mark=node.start_mark)
            merged = one | merged
        return merged | mapping


def _children(node: yaml.Node) -> Iterator[yaml.Node]:
    """A list's items, or a mapping's keys and values."""
    return (part for item in node.value for part in (item if isinstance(item, tuple) else (item,)))


def _cut_values(root: yaml.Node, text: str) -> Iterator[tuple[int, str]]:
    """Each comment that may be the rest of a value, such as "#1043", with its line."""
    waiting, seen = [root], set[int]()
    while waiting:
        if id(node := waiting.pop()) in seen:
            continue
        seen.add(id(node))
        if not isinstance(node, yaml.ScalarNode):
            waiting += _children(node)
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


def _size(node: yaml.Node, known: dict[int, int]) -> int:
    if id(node) not in known and not isinstance(node, yaml.ScalarNode):
        known[id(node)] = 1 + sum(_size(part, known) for part in _children(node))
    return known.get(id(node), 1)


def yaml_tree(text: str, path: Path) -> tuple[Any, yaml.Node]:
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
    return yaml_tree(text, path)[0]
