"""A call to each tool, with values that its schema suggests."""

import random
import uuid
from collections.abc import Iterator
from typing import Any

from driftsim.environments.calls.backend import Service
from driftsim.environments.calls.slots import as_text, leaves
from driftsim.environments.calls.tools import Tool
from driftsim.text import english, wording

_DEEPEST = 3


def _text(schema: dict[str, Any], label: str, rng: random.Random) -> str:
    samples, last = wording.bundled(__package__, "wording.yaml")["samples"], (label.lower().split() or [""])[-1]
    if schema.get("format") == "uuid":
        return str(uuid.UUID(int=rng.getrandbits(128), version=4))
    if known := samples.get(schema.get("format")) or samples.get(last):
        return str(rng.choice(known))
    is_an_id = last in ("id", "number", "code", "reference", "sku")
    return f"{label[:1].upper()}-{rng.randint(1000, 9999)}" if is_an_id else str(rng.choice(samples["title"]))


def _sample(tool: Tool, path: list[str | int], held: dict[str, list[Any]], rng: random.Random) -> Any:
    schema, name = tool.schema_at(path), next((step for step in reversed(path) if isinstance(step, str)), "")
    if listed := schema.get("enum") or held.get(name) or schema.get("examples"):
        return rng.choice(listed)
    if schema.get("type") in ("integer", "number"):
        low, high = (
            int(schema.get("minimum", 2)),
            int(schema.get("maximum", 9999 if name.endswith(("id", "Id")) else 90)),
        )
        return rng.randint(low, max(low, high))
    if schema.get("type") == "array":
        return [_sample(tool, [*path, 0], held, rng)] * (len(path) < _DEEPEST)
    if "properties" in schema:
        names = list(schema.get("required", ()))
        if not names or (tool.action == "update" and len(names) == 1 and not path):  # It has to change something.
            names += [one for one in schema["properties"] if one not in names][:1]
        return {one: _sample(tool, [*path, one], held, rng) for one in names if len(path) < _DEEPEST}
    return True if schema.get("type") == "boolean" else _text(schema, english.spoken(name), rng)


def _label(argument: str) -> str:
    label = english.spoken(argument).lower()
    return f'"{label}" set to' if label in english.PREPOSITIONS else label


def tasks_for_tool(service: Service, tool: Tool, rng: random.Random) -> Iterator[dict[str, Any]]:
    """Without end. The values come from the service's own records, where it lists any."""
    held: dict[str, list[Any]] = {}
    for name, value in (pair for table in service.state.values() for row in table for pair in row.items()):
        held.setdefault(name, []).append(value)
    job = tool.job or english.spoken(tool.name).lower()
    while tool.parameters["properties"]:
        arguments = _sample(tool, [], held, rng)
        found = leaves(0, tool, arguments, arguments, [])
        details = [f"{_label(leaf.argument)} {as_text(leaf.value)}" for leaf in found]
        details += [f"{english.spoken(name).lower()} on" for name, value in arguments.items() if value is True]
        phrase = rng.choice(wording.bundled(__package__, "wording.yaml")["call"])
        instruction = english.capitalised(wording.fill(phrase, job=job, details=english.listed(details or ["nothing"])))
        yield {"instruction": instruction, "calls": [{"name": tool.name, "arguments": arguments}]}
