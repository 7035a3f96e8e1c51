"""An environment: where one episode's tools run, and what grades the outcome."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from driftsim.core.records import Call, Change, Task
from driftsim.environments.answers.key import AnswerKey, key_of

NOISE = {
    "timeout": "Error: 504 Gateway Timeout. The request was not carried out.",
    "rate_limit": "Error: 429 Too Many Requests. Try again shortly.",
    "empty": '{"results": []}',
}
"""What an unreliable service says in place of doing its work."""


@dataclass(frozen=True)
class Result:
    """What a tool call gave."""

    text: str
    """All that the agent sees."""
    error: bool = False
    matched: int | None = None
    """How many records it found or changed."""
    malformed: bool = False
    """The tool does not exist, or its arguments do not fit."""
    noise: str | None = None
    """A key of `NOISE`, if that is what the agent got."""
    made_up: bool = False
    """The text only has the shape of a response, and a model may write a better one."""
    entity: str | None = None
    """The id of the one record that it acted on, where records have ids."""


@dataclass(frozen=True)
class Conditions:
    """What sets one episode's environment apart from another's."""

    planted: Sequence[Change] = ()
    noise: float = 0.0
    """The chance that a call to a service fails through no fault of the agent's."""
    seed: object = None
    risky: Collection[str] = ()
    """Tools that change something, whatever the environment takes them for."""
    timeout: float = 300
    """Seconds for one call of a tool that is the user's own."""
    history: Sequence[Call] = ()
    """Calls that were made before the dialogue began."""
    needs_look_ups: bool = False
    """Grade a solution's look-ups too, as proving a fault does. An agent may skip them."""


class Environment(Protocol):
    """One episode's private copy of the world. `Editable` and `Guardable` are what it may add."""

    @property
    def tools(self) -> Sequence[dict[str, Any]]:
        """OpenAI function schemas."""

    def call(self, call: Call) -> Result:
        """Never raises for a bad call: the agent gets an error that it can read."""

    def grade(self, task: Task) -> bool | None:
        """Whether the state, or the calls that were made, are what the task wanted. None with no solution."""

    def close(self) -> None:
        """Release what it holds. It may be called twice."""
        return


def answer_keys(environment: Environment, task: Task) -> Sequence[AnswerKey]:
    """The answers of which the agent must give one. An environment that knows more than the task has this method."""
    if own := getattr(environment, "answer_keys", None):
        return tuple(own(task))
    return () if task.answer is None else (key_of(task.answer),)


def function_schema(name: str, description: str, **parameters: str) -> dict[str, Any]:
    """The schema of a tool whose parameters are all required text, given with their descriptions."""
    properties = {key: {"type": "string", "description": text} for key, text in parameters.items()}
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


def no_such_tool(call: Call, names: Sequence[str]) -> Result:
    others = f". The tools are {', '.join(names)}" if names else ""
    return Result(f"Error: there is no tool '{call.tool[:100]}'{others}", error=True, malformed=True)


def misfit(call: Call, tools: Sequence[dict[str, Any]]) -> Result | None:
    """The error for a call that fits none of these `function_schema` tools."""
    parameters = {tool["function"]["name"]: tool["function"]["parameters"]["required"] for tool in tools}
    if call.tool not in parameters:
        return no_such_tool(call, list(parameters))
    for name in parameters[call.tool]:
        if not isinstance(text := call.arguments.get(name), str) or not text.strip():
            return Result(f"Error: {call.tool} needs the argument '{name}', as text", error=True, malformed=True)
    return None
