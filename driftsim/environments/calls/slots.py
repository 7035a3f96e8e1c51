"""The slots of a list of expected calls: one for each value that an argument holds."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from driftsim.core.records import Slot, named_apart
from driftsim.environments.calls import expected
from driftsim.environments.calls.expected import Path
from driftsim.environments.calls.tools import Tool
from driftsim.text import english, values

_IDENTIFIES = re.compile(r"(?i)(?:\b(?:id|uuid|sku|isbn|username|reference)|\w (?<!phone )(?<!of )(?:number|ref))$")
_CONTEXT = re.compile(
    r"(?i)\b(?:country|state|province|continent|sport|league|units?|currency|language|religion|species|platform"
    r"|type|category|format|genre|gender|time ?zone|artist|author|composer|director|team|nationality|kingdom)\b"
)
_NAMES_ONE = re.compile(r"(?i)\b(?:country|team|artist|author|composer|director|species)\b")
_UNIT_SUFFIX = re.compile(r"(?i)(?<=\w) (?:in )?(?:kg|cm|km|m|lbs|ft|sqft|usd|years|days|minutes|seconds|hours)$")
_VERBS = english.word_set("specifies specify optional determines indicates represents defines sets controls")
_DIRECTED = re.compile(r"(?i)(?:from|to|source|target|base) ")
_PLACE = re.compile(r"(?i)\b(?:location|city)\b")
_FIXES_A_PLACE = re.compile(r"(?i)\b(?:lat|latitude|coordinates?|museum|landmark|park|university|monument)\b")
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_GIVES_AWAY = re.compile(
    r"(?i)\s*(?:(?<!\b\w)\.|[;:(\[]|,|\be\.?g\b|\bsuch as\b|\bfor (?:example|instance)\b|\blike\b|\bdefault).*", re.S
)


class Leaf(NamedTuple):
    """One number or text in one call."""

    call: int
    tool: Tool
    path: Path
    value: str | int | float
    accepted: tuple[Any, ...]
    """Every value that the task lists for it. Empty if it lists none."""

    @property
    def argument(self) -> str:
        return next(step for step in reversed(self.path) if isinstance(step, str))

    @property
    def schema(self) -> dict[str, Any]:
        return self.tool.schema_at(self.path)


def leaves(call: int, tool: Tool, given: Any, wanted: Any, path: Path, *, listed: bool = False) -> Iterator[Leaf]:
    if expected.is_free(wanted):
        return
    choices = wanted["any_of"] if expected.is_choice(wanted) else [wanted] if listed else []
    if isinstance(given, dict | list):
        shape = choices[0] if choices else wanted
        for step in given if isinstance(given, dict) else range(len(given)):
            yield from leaves(call, tool, given[step], shape[step], [*path, step], listed=bool(choices))
    elif given is not None and not isinstance(given, bool):
        yield Leaf(call, tool, path, given, tuple(choices))


def as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{Decimal(repr(value)).normalize():f}"
    return str(value)


def _spellings(leaf: Leaf, instruction: str) -> Iterator[str]:
    yield from (as_text(other) for other in leaf.accepted if isinstance(other, str | int | float) and other != "")
    if isinstance(leaf.value, str):
        return
    number = Decimal(as_text(leaf.value))
    yield from re.findall(
        rf"(?<![\w.,^$-]){re.escape(as_text(leaf.value))}(?:[a-z]{{2,3}}|Hz|[mgKCV])(?![\w^/])", instruction
    )
    if 0 < number < 1:
        yield from (f"{(number * 100).normalize():f}{sign}" for sign in ("%", " percent"))
    yield from (
        f"{(number / size).normalize():f} {word}" for word, size in _SCALES.items() if size <= number < size * 1000
    )


def _label(leaf: Leaf) -> str:
    return _UNIT_SUFFIX.sub("", english.spoken(re.sub(r"[\W]+", "_", leaf.argument))) or "value"


def _description(leaf: Leaf, label: str) -> str:
    """The start of the argument's own description, if that is a short noun phrase that gives nothing away."""
    named = leaf.tool.schema_at(leaf.path[: leaf.path.index(leaf.argument) + 1])
    text = re.sub(r"(?i)^(?:the|an?) ", "", _GIVES_AWAY.sub("", str(named.get("description", "")).strip().rstrip(".")))
    text = re.sub(
        r"(?i) (?:for|of|in|to|on|at|from|with|by) (?:which|whom)\b.*| (?:that|which|whose|where|you|we)\b.*", "", text
    )
    words = text.lower().split()
    is_a_phrase = 0 < len(words) <= 9 and words[0] not in english.FUNCTION_WORDS | _VERBS
    if not is_a_phrase or words[-1] in english.FUNCTION_WORDS or values.betrays(text, as_text(leaf.value)):
        return english.as_a_noun(label)
    return text if text.split()[0].isupper() else text[0].lower() + text[1:]


def _is_required(leaf: Leaf) -> bool:
    """An argument that has a default can be left out without anyone noticing. So can one item of a list."""
    steps = ((leaf.tool.schema_at(leaf.path[:at]), step) for at, step in enumerate(leaf.path))
    return "default" not in leaf.schema and all(step in schema.get("required", ()) for schema, step in steps)


def _is_implied(leaf: Leaf, label: str, others: list[Leaf], held: bool) -> bool:
    if not isinstance(leaf.value, str) or held:
        return False
    names = [other for other in others if isinstance(other.value, str) and other.call == leaf.call]
    # A player gives a team away, and a league does not.
    beside_a_name = any(not (_NAMES_ONE.search(label) and _CONTEXT.search(_label(other))) for other in names)
    the_tool_says = values.betrays(f"{english.spoken(leaf.tool.name)}. {leaf.tool.description}", leaf.value)
    in_context = beside_a_name and _CONTEXT.search(label) and not _DIRECTED.match(label)
    located = _PLACE.search(label) and any(_FIXES_A_PLACE.search(_label(other)) for other in others)
    return bool(the_tool_says or len(leaf.schema.get("enum", "..")) == 1 or in_context or located)


def slots(found: list[Leaf], instruction: str, identifiers: set[str], held: set[str]) -> tuple[Slot, ...]:
    """`held` are the arguments that the hidden state has values for, and `identifiers` those that name records."""
    groups: dict[tuple[str, values.Key], list[Leaf]] = {}
    for leaf in found:
        groups.setdefault((leaf.argument, values.key(as_text(leaf.value))), []).append(leaf)
    made = []
    for leaf, *repeats in groups.values():
        label, value = _label(leaf), as_text(leaf.value)
        entity = re.sub(r"(?i) (?:id|uuid|name|number|reference|code)$", "", label).lower()
        made.append(
            Slot(
                name=re.sub(r"\W+", "_", label.lower()),
                description=_description(leaf, label),
                role="target" if leaf.argument in identifiers or _IDENTIFIES.search(label) else "value",
                value=value,
                type=values.type_of(value),
                place=json.dumps([[place.call, *place.path] for place in (leaf, *repeats)]),
                spellings=tuple(dict.fromkeys(other for other in _spellings(leaf, instruction) if other != value)),
                label=label,
                entity=entity if entity not in ("id", "uuid") else "entry",
                required=_is_required(leaf),
                implied=_is_implied(leaf, label, [other for other in found if other != leaf], leaf.argument in held),
            )
        )
    return named_apart(made)
