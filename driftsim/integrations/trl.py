"""Training with TRL: environments and a reward for GRPO, and rows for a model that has no native tools.

It does not import TRL, which is no dependency of driftsim.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import Parameter, signature
from os import PathLike
from typing import Any

from driftsim.agents import json_actions
from driftsim.agents.prompt import agent_prompt
from driftsim.core import messages
from driftsim.core.errors import InputError, ProviderError
from driftsim.core.messages import Message
from driftsim.core.records import Case
from driftsim.dialogue.dialogue import Dialogue
from driftsim.jobs.load_cases import load_cases
from driftsim.models.prompts import Prompts
from driftsim.publishing.rows import toolset_of

__all__ = ["as_json_actions", "for_grpo"]


class _Environment:
    """TRL keeps one for each rollout of a batch, and takes its other public methods for tools."""

    _cases: Mapping[str, Case]
    _options: Mapping[str, Any]

    def reset(self, case_id: str, **_: object) -> None:
        if case_id not in self._cases:
            raise InputError(f"the prompt's case {case_id} is not among those that `for_grpo` was given")
        self._dialogue, self._is_broken = Dialogue(self._cases[case_id], **self._options), False
        self._functions = {function.__name__: function for function in self._dialogue.functions}

    def _call(self, name: str, arguments: dict[str, Any]) -> str:
        try:
            return self._functions[name](**arguments)
        except Exception:  # A bad call gets a result. So this is ours, and TRL would hand it to the model and go on.
            self._is_broken = True
            raise

    def _reward(self, last: Message) -> float | None:
        try:
            with self._dialogue as dialogue:
                if last["role"] == "assistant" and not last.get("tool_calls"):
                    dialogue.say(messages.text_of(last))
        except ProviderError:
            return None
        return None if self._is_broken else dialogue.reward.total


def _method(function: Callable[..., str]) -> Callable[..., str]:
    if (name := function.__name__).startswith("_") or name in ("reset", "get_reward"):
        raise InputError(f"TRL cannot take a tool named '{name}'. Rename it")
    method: Any = lambda self, /, **arguments: self._call(name, arguments)  # noqa: E731
    own = signature(function)
    method.__name__, method.__doc__, method.__annotations__ = name, function.__doc__, function.__annotations__
    method.__signature__ = own.replace(
        parameters=[Parameter("self", Parameter.POSITIONAL_ONLY), *own.parameters.values()]
    )
    made: Callable[..., str] = method
    return made


def driftsim_reward(
    completions: Sequence[Sequence[Message]], environments: Sequence[_Environment], **_: object
) -> list[float | None]:
    return [one._reward(completion[-1]) for completion, one in zip(completions, environments, strict=True)]


def for_grpo(cases: str | PathLike[str] | Iterable[Case], **options: Any) -> dict[str, Any]:
    """The `environment_factory` and `reward_funcs` of a `GRPOTrainer` that trains on an export's `prompts`.

    Args:
        cases: The export, or anything else that `load_cases` takes or gives.
        options: Those of `Dialogue`, such as `persona`, `model`, `seed` and `weights`.
    """
    found = {case.id: case for case in (load_cases(cases) if isinstance(cases, str | PathLike) else cases)}
    factories: dict[str, type] = {}
    for task in {case.task.id: case.task for case in found.values()}.values():
        if (name := toolset_of(task)) not in factories:
            with Dialogue(task, **options) as dialogue:
                tools = {function.__name__: _method(function) for function in dialogue.functions}
            factories[name] = type("Environment", (_Environment,), tools | {"_cases": found, "_options": options})
    return {"environment_factory": factories, "reward_funcs": [driftsim_reward]}


def as_json_actions(row: Mapping[str, Any]) -> dict[str, list[Message]]:
    """A row of `dialogues` or `preferences`, as a model agent that uses JSON actions is prompted and answers."""
    name = "messages" if "messages" in row else "prompt"
    made = {name: agent_prompt(Prompts(), row[name], row["tools"], native=False)}
    return made | {side: json_actions.as_plain_text(row[side]) for side in ("chosen", "rejected") if side in row}
