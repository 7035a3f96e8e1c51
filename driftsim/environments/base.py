"""What the rest of the package may ask of an environment."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from driftsim.core.records import Call, Change, Frame, Slot, Solution, Task
from driftsim.environments.answers.key import AnswerKey, key_of
from driftsim.environments.claims import Claims, argument_claims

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
class Records:
    """A sample of what lies around a slot. A record maps labels to values."""

    chosen: list[dict[str, str]] = field(default_factory=list)
    """The records that the solution picks."""
    others: list[dict[str, str]] = field(default_factory=list)
    identifier: str | None = None
    """The label by which people tell the records apart."""
    missing: list[str] = field(default_factory=list)
    """Values that would look at home in the slot, and name nothing."""


@dataclass(frozen=True)
class Conditions:
    """What sets one session apart from another of the same environment."""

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


class Environment:
    """One private copy of the environment's state."""

    def call(self, call: Call) -> Result:
        """Never raises for a bad call: the agent gets an error that it can read."""
        return no_such_tool(call, [])

    def grade(self, task: Task) -> bool | None:
        """Whether the state, or the calls that were made, are what the task wanted. None with no solution."""
        return None

    def answer_keys(self, task: Task) -> Sequence[AnswerKey]:
        """The answers of which the agent must give one. Empty if it has nothing to report."""
        return () if task.answer is None else (key_of(task.answer),)

    def close(self) -> None:
        """Release what it holds. It can be called twice."""


class Backend:
    """As it stands, this is the environment of an instruction with no solution: no tools, data or verdict."""

    tools: Sequence[dict[str, Any]] = ()
    """OpenAI function schemas."""
    isolated = True
    """Whether several sessions may be open at once."""
    slow = False
    """Whether its work can take long enough to belong in a thread."""
    users_own = False
    """Its tools are the user's own code, whose effects may outlast a session."""
    makes_up_results = False
    """Whether any `Result` can be `made_up`."""

    def open(self, conditions: Conditions) -> Environment:
        return Environment()

    def prepared(self, task: Task, seed: int) -> Task:
        """The task as it will be played, with anything that the environment adds. Raises `Rejected`."""
        return task

    def is_risky(self, call: Call) -> bool:
        return False

    def claims(self, call: Call) -> Claims:
        """What a risky call takes for granted. It reads the call and the tools' schemas, and never the state."""
        return argument_claims(call, {})

    def values_in(self, result: str) -> list[str]:
        """What a read found, from the text of its result."""
        return []

    def frame(self, task: Task) -> Frame:
        """The solution's action and slots, with no spans yet. Raises `Rejected` if it cannot be read."""
        return Frame(action="unknown")

    def rewrite(self, task: Task, changes: Sequence[Change]) -> Solution:
        """Raises `Rejected` if a change does not fit the solution."""
        return ()

    def vouches_for(self, task: Task, slot: Slot) -> bool:
        """Whether the slot's value follows from the instruction although no words there spell it."""
        return False

    def other_solutions(self, task: Task) -> Iterable[tuple[str, Solution]]:
        """Those that follow the instruction as well as the reference does, each with the doubt that it stands for."""
        return ()

    def could_warn_of(self, change: Change) -> bool:
        """Whether a look-up could show that a planted value is false."""
        return True

    def known(self, task: Task, slot: Slot) -> list[str]:
        """The values of the slot's kind that an agent could see by looking around."""
        return []

    def rivals(self, task: Task, slot: Slot) -> list[str]:
        """The other values that the slot could plausibly take, given the rest of the solution."""
        return []

    def records(self, task: Task, slot: Slot) -> Records:
        return Records()

    def inspection(self, task: Task, slots: Sequence[Slot]) -> Solution:
        """Harmless calls that show the lie of the land, and what these slots could hold."""
        return ()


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
