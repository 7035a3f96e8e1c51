"""A chat as a task. Its solution is what the logged agent did, which nobody has checked to be right."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from driftsim.core import messages
from driftsim.core.errors import Rejected
from driftsim.core.records import Call, Fact, Fixture, Task
from driftsim.environments.calls.backend import Recording, Service
from driftsim.environments.calls.slots import Leaf, as_text, leaves
from driftsim.environments.calls.tools import Tool
from driftsim.environments.claims import argument_claims
from driftsim.importers.base import Source, cleaned, new_task
from driftsim.importers.chats.jobs import Logged, Turn, first_job, turns_of
from driftsim.importers.chats.layouts import Chat
from driftsim.importers.chats.schemas import schemas_of
from driftsim.importers.services import given_service, service_from, solved_by, tool_name, tool_of
from driftsim.text import english, values
from driftsim.text.mentions import gives

_A_WHOLE_SENTENCE = 6
"""A shorter reply, such as "E-1200", means nothing without its question."""
_LONGEST_FACT = 200
_A_STANDARD_CODE = re.compile(r"[A-Z]{3,5}")
"""Any agent knows that euros are EUR, and that Apple is AAPL."""
_ASSENT = re.compile(r"(?i)^(?:sure|ok(?:ay)?|of course|certainly)[,.!]? +")


def service_for(chat: Chat, chats: Sequence[Chat], source: Source) -> Service:
    """The tools that are given, or else the chat's own, or else those that the file's calls show."""
    if given := given_service(source):
        return given[1]
    every_call = (call for other in chats for call in messages.calls_in(other.messages))
    tools = chat.tools or source.shared("schemas", lambda: schemas_of(every_call))
    return source.shared(repr(tools), lambda: service_from({"tools": tools})[0])


def _leaves(tool: Tool, name: str, value: Any) -> list[Leaf]:
    return list(leaves(0, tool, value, value, [name]))


def _expected(tool: Tool, arguments: dict[str, Any], opening: str, known: str) -> Iterator[tuple[str, Any]]:
    """What the agent chose by itself, such as a subject line, is only an example. A target or an amount never is."""
    for name, value in tool.without_nulls(arguments).items():
        texts = [as_text(leaf.value) for leaf in _leaves(tool, name, value)]
        claims = argument_claims(Call(tool=tool.name, arguments={name: value}), tool.parameters).values
        matters = any(one.is_target or values.type_of(one.value) == "number" for one in claims)
        is_required = name in tool.parameters.get("required", ())
        if texts and all(gives(opening, text) for text in texts):
            yield name, value
        elif (texts and all(gives(known, text) for text in texts)) or (
            is_required and "enum" in tool.schema_at([name])
        ):
            # Nothing tells an agent to ask for an optional one.
            yield name, value if is_required else {"any_of": [value], "optional": True}
        elif is_required and isinstance(value, str) and _A_STANDARD_CODE.fullmatch(value) and not matters:
            yield name, {"any_of": [value]}
        else:
            yield name, value if matters and is_required and tool.action != "read" else {"example": value}


def _said_in(turn: Turn, wanted: Sequence[tuple[Tool, Logged]], earlier: str) -> dict[str, str]:
    """The arguments that this turn is the first to give, by their labels."""
    found: dict[str, dict[str, None]] = {}
    for tool, logged in wanted:
        for leaf in leaves(0, tool, logged.call.arguments, logged.call.arguments, []):
            if gives(turn.text, text := as_text(leaf.value)) and not gives(earlier, text):
                found.setdefault(english.spoken(leaf.argument), {})[text] = None
    return {label: english.listed(list(texts)) for label, texts in found.items()}


def _request(job: Sequence[Turn], wanted: Sequence[tuple[Tool, Logged]]) -> tuple[str, list[Fact]]:
    """All that the person said as one message, and what they added as facts."""
    instruction, facts = job[0].text, dict[str, Fact]()
    for number, turn in enumerate(job[1:], 1):
        said, is_a_sentence = _said_in(turn, wanted, instruction), len(turn.text.split()) >= _A_WHOLE_SENTENCE
        for label, value in said.items():
            name = english.field_name(label) or "value"
            facts.setdefault(name, Fact(name=name, description=label, value=value))
        if turn.is_small_talk and not said:
            continue
        if not said and turn.question and len(turn.text) <= _LONGEST_FACT:
            name = f"answer_{number}"
            facts[name] = Fact(name=name, description=turn.question, value=turn.text, kind="statement")
        spelled_out = english.listed([f"the {label} is {value}" for label, value in said.items()]) + "."
        added = spelled_out if said and not is_a_sentence else _ASSENT.sub("", turn.text)
        instruction += f"{'.' * instruction[-1:].isalnum()} {english.capitalised(added)}"
    return instruction, list(facts.values())


def _system(chat: Chat) -> str:
    return "\n\n".join(message["content"] for message in chat.messages if message["role"] == "system")


def _with_recordings(service: Service, turns: Sequence[Turn]) -> Fixture:
    """Of two results of one call, the first is from before anything was changed."""
    recorded: dict[str, Recording] = {}
    for one in (one for turn in turns for one in turn.calls if one.result):
        recording = Recording(tool=tool_name(one.call.tool), arguments=one.call.arguments, response=one.result)
        recorded.setdefault(json.dumps(one.call.model_dump(), sort_keys=True), recording)
    whole = service.model_copy(update={"responses": [*recorded.values(), *service.responses]})
    return Fixture.of_json(whole.model_dump(mode="json", exclude_defaults=True))


def _task_with_no_solution(chat: Chat, source: Source) -> Task:
    if (opening := next((turn for turn in turns_of(chat) if not turn.is_small_talk), None)) is None:
        raise Rejected("the chat has no request")
    environment, _, fixture = given_service(source) or ("none", None, None)
    return new_task(opening.text, source, chat.line, environment=environment, fixture=fixture, system=_system(chat))


def task_of(chat: Chat, chats: Sequence[Chat], source: Source) -> Task:
    """Where a log shows no call at all, its requests are tasks with no solution. Raises `Rejected`."""
    if not source.shared("has calls", lambda: any(any(messages.calls_in(one.messages)) for one in chats)):
        return _task_with_no_solution(chat, source)
    turns = turns_of(chat)
    if not any(turn.calls for turn in turns):
        raise Rejected("the chat has no call that worked")
    service = service_for(chat, chats, source)
    job = first_job(turns, lambda call: tool_of(service, call.tool).action != "read")
    made = [(tool_of(service, one.call.tool), one) for turn in job for one in turn.calls]
    # A look-up is only a means, unless the job is to look something up.
    needed = [at for at, (tool, _) in enumerate(made) if tool.action != "read"]
    needed = needed or [at for at, (tool, one) in enumerate(made) if tool == made[-1][0] and one in job[-1].calls]
    made = made[: needed[-1] + 1]
    instruction, facts = _request(job, made)
    wanted, known = [], f"{_system(chat)}\n{instruction}"
    for tool, logged in made:
        wanted.append((tool.name, dict(_expected(tool, logged.call.arguments, job[0].text, known))))
        known += f"\n{logged.result}"
    solution, check = solved_by(service, wanted)
    task = new_task(
        instruction,
        source,
        chat.line,
        environment="service",
        fixture=_with_recordings(service, turns),
        solution=solution,
        check=check | {"optional": [at for at in range(len(made)) if at not in needed]},
        system=_system(chat),
        facts=facts,
    )
    return task.model_copy(update={"real_opening": cleaned(job[0].text)})
