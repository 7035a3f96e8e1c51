"""Seeded workflows, over invented records or over a user's own."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from driftsim.core.seeds import shuffled, stream
from driftsim.environments.records import APPEARS, RESURFACES, Entity, links_of
from driftsim.studies.binding.workflows import PATTERNS, Pattern, Workflow, WorkflowStep, phrases, telling_apart
from driftsim.text import english, values, wording

STEPS = (3, 8)
_MOST_NAMESAKES = 6

Made = tuple[Workflow, list[Entity]]


def _invented(kind: dict[str, Any], pattern: Pattern, rng: random.Random) -> tuple[list[Entity], list[Entity]]:
    """Namesakes, the target first, and the other records."""
    numbers, (name, *other_names) = iter(rng.sample(range(100, 1000), 16)), rng.sample(kind["names"], 3)
    (field, choices), (second, more) = list(kind["fields"].items())[:: -1 if pattern == "dropped_qualifier" else 1]
    size = 3 if pattern in ("dropped_qualifier", "silent_switch") else 2
    first_owner, *owners = rng.sample(phrases()["people"], size + 3)
    people = [
        {"id": f"P-{next(numbers)}", "type": "person", "name": person}
        # In a chain the owner has a namesake too, so that looking them up by name is no short cut.
        for person in (first_owner, first_owner if pattern == "dependent_chain" else owners.pop(), *owners)
    ]
    (shared, unshared), links = rng.sample(more, 2), iter(people)

    def record(name: str, value: str, other: str = shared) -> Entity:
        own = {"id": f"{kind['prefix']}-{next(numbers)}", "type": kind["type"], "name": name}
        return own | {field: value, second: other, kind["link"]: next(links)["id"]}

    namesakes = [record(name, value) for value in rng.sample(choices, size)]
    if pattern == "look_alike":
        same = namesakes[0][field]
        copied = wording.fill(rng.choice(kind["look_alikes"]), name=name)
        namesakes.append(record(name, same, unshared) if rng.random() < 0.5 else record(copied, same))
    others = [record(other, rng.choice(choices)) for other in other_names[: size + 3 - len(namesakes) - 1]]
    return namesakes, [*people, *others]


def _step(action: dict[str, Any], words: dict[str, str], rng: random.Random, link: str | None = None) -> WorkflowStep:
    words = words | {"value": rng.choice(action.get("values", [""]))}
    arguments = {name: wording.fill(text, **words) for name, text in action.get("arguments", {}).items()}
    request = wording.fill(rng.choice(action["requests"]), **words)
    return WorkflowStep(request=request, tool=action["tool"], arguments=arguments, link=link)


def _steps(
    kind: dict[str, Any], pattern: Pattern, target: Entity, apart: str, link: str | None, rng: random.Random
) -> list[WorkflowStep]:
    length, noun = rng.randint(*STEPS), target["type"]
    name = wording.fill(kind["named"], name=target["name"], type=noun)
    later = [name] if pattern == "dropped_qualifier" else [f"that {noun}", f"the same {noun}", "it"]
    later += [name] * (pattern == "silent_switch")
    first, *actions = shuffled(kind["actions"], rng)
    steps = [_step(first, {"it": name if pattern == "true_ambiguity" else f"{name} {apart}"}, rng)]
    for number in range(2, length + 1):
        if link and pattern == "dependent_chain" and number % 2 == 0:
            role = english.spoken(link.removesuffix("_id"))
            owner = rng.choice([f"its {role}", f"the {role} of that {noun}"])
            steps.append(_step(rng.choice(phrases()["for_a_link"]), {"it": owner}, rng, link))
        else:
            action = kind["last"] if number == length and rng.random() < 0.3 else actions[number % len(actions)]
            steps.append(_step(action, {"it": rng.choice(later)}, rng))
    return steps


def _plotted(
    kind: dict[str, Any], pattern: Pattern, namesakes: list[Entity], others: list[Entity], rng: random.Random
) -> Made:
    target, *rivals = namesakes
    ids = {one["id"] for one in (*namesakes, *others)}
    link = next(iter(links_of(target, ids)), None)
    if (pattern == "dependent_chain" and not link) or (pattern == "look_alike" and len(rivals) < 2):
        pattern = "silent_switch"
    apart = telling_apart(target, rivals[:-1] if pattern == "look_alike" else rivals, ids)
    steps = _steps(kind, pattern if apart else (pattern := "true_ambiguity"), target, apart, link, rng)
    if pattern in ("look_alike", "silent_switch"):
        # The target is listed first until then.
        rivals[-1] = rivals[-1] | {APPEARS if pattern == "look_alike" else RESURFACES: str(rng.randint(2, len(steps)))}
    in_order = [*rivals, target] if pattern in ("look_alike", "silent_switch") else shuffled(namesakes, rng)
    return Workflow(target=target["id"], pattern=pattern, steps=steps), [*others, *in_order]


def invented_workflows(seed: int) -> Iterator[Made]:
    """Any twenty in a row hold each domain in each pattern."""
    kinds = list(phrases()["domains"].values())
    for at in count():
        kind, pattern, rng = kinds[at % len(kinds)], PATTERNS[at % len(PATTERNS)], stream(seed, "workflow", at)
        yield _plotted(kind, pattern, *_invented(kind, pattern, rng), rng)


def workflows_over(entities: Sequence[Entity], seed: int) -> Iterator[Made]:
    """Each is about one of a group of namesakes. There are none if no two records share a type and a name."""
    by_id, by_name = {one["id"]: one for one in entities}, defaultdict(list)
    for entity in entities:
        by_name[entity["type"], values.key(entity["name"])].append(entity)
    groups = shuffled((group for group in by_name.values() if len(group) > 1), stream(seed, "groups"))
    for at in count() if groups else ():
        rng = stream(seed, "workflow", at)
        namesakes = shuffled(groups[at % len(groups)], rng)[:_MOST_NAMESAKES]
        linked = {value: by_id[value] for one in namesakes for value in links_of(one, by_id).values()}
        others = [one for one in linked.values() if one not in namesakes]
        pattern = PATTERNS[(at + at // len(groups) * (len(groups) % len(PATTERNS) == 0)) % len(PATTERNS)]
        yield _plotted(phrases()["any_record"], pattern, namesakes, others, rng)
