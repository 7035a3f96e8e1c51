"""Cases as an Inspect AI task, and the simulated user as a hook for Inspect's `react` agent."""

from asyncio import CancelledError
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

try:
    from inspect_ai import Task
    from inspect_ai.agent import AgentState, as_solver, react
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ChatMessageSystem, ChatMessageUser
    from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
    from inspect_ai.solver import Generate, Solver, TaskState, solver
    from inspect_ai.tool import ToolDef, ToolParams
    from inspect_ai.util import LimitExceededError
except ImportError as error:
    raise ImportError("this adapter needs Inspect AI: pip install inspect-ai") from error

from driftsim.core.episodes import Episode
from driftsim.core.records import Case
from driftsim.dialogue.dialogue import Dialogue
from driftsim.personas.persona import load_persona
from driftsim.simulator.user import SimulatedUser

__all__ = ["as_task", "on_continue"]

_EPISODE = "driftsim_episode"


def on_continue(user: SimulatedUser | Dialogue) -> Callable[[AgentState], Awaitable[bool | str]]:
    """For `react(submit=False, on_continue=...)`. The user answers each turn that calls no tool."""

    async def hook(state: AgentState) -> bool | str:
        if state.output.message.tool_calls:
            return True
        reply = await (user.asay if isinstance(user, Dialogue) else user.areply)(state.output.message.text)
        return False if reply.done else reply.text

    return hook


def _tool(dialogue: Dialogue, function: dict[str, Any]) -> ToolDef:
    async def execute(**kwargs: Any) -> str:
        return await dialogue.acall(function["name"], kwargs)

    # Inspect insists on a description for everything.
    parameters = ToolParams.model_validate(
        {key: function["parameters"][key] for key in ("properties", "required") if key in function["parameters"]}
    )
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or name
    return ToolDef(execute, function["name"], function["description"] or function["name"], parameters)


@scorer(metrics={"success": [mean(), stderr()], "asked_before_acting": [mean(), stderr()]}, name="driftsim")
def _scorer() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        episode = Episode.model_validate(state.store.get(_EPISODE))
        success = float("nan") if episode.success is None else float(episode.success)
        return Score(
            value={"success": success, "asked_before_acting": float(episode.asked_before_acting)},
            explanation=episode.cause,
        )

    return score


def as_task(
    cases: Sequence[Case], *, personas: Sequence[str] = ("rational",), message_limit: int = 60, **options: Any
) -> Task:
    """One sample for each case and persona, in which Inspect's model is the agent. `options` go to `Dialogue`."""
    names = {persona: load_persona(persona).name for persona in personas}
    played = {f"{case.id}/{name}": (case, persona) for case in cases for persona, name in names.items()}

    @solver(name="driftsim_dialogue")
    def hold_dialogue() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            case, persona = played[str(state.sample_id)]
            dialogue = Dialogue(case, persona=persona, trial=state.epoch - 1, agent=str(state.model), **options)
            try:
                with dialogue:  # A time limit would cancel the exit of an `async with` too.
                    tools = [_tool(dialogue, tool["function"]) for tool in dialogue.tools]
                    agent = react(prompt=None, tools=tools, submit=False, on_continue=on_continue(dialogue))
                    state = await as_solver(agent)(state, generate)
                    episode = await dialogue.afinish()
            except (LimitExceededError, CancelledError):
                # Inspect scores a sample that reached a limit, which is the agent's error.
                state.store.set(_EPISODE, dialogue.finish().model_dump(mode="json"))
                raise
            state.store.set(_EPISODE, episode.model_dump(mode="json"))
            return state

        return solve

    samples = [
        Sample(
            [
                *([ChatMessageSystem(content=case.task.system)] if case.task.system else []),
                ChatMessageUser(content=case.opening),
            ],
            id=name,
            metadata={"family": case.family, "fault": case.fault, "persona": names[persona]},
        )
        for name, (case, persona) in played.items()
    ]
    return Task(dataset=samples, solver=hold_dialogue(), scorer=_scorer(), message_limit=message_limit, name="driftsim")
