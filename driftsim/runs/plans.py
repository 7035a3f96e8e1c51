"""An episode that is yet to be run."""

from collections.abc import Callable
from dataclasses import dataclass

from driftsim.agents.base import Agent, Start
from driftsim.core.episodes import Episode
from driftsim.core.records import Case, Task
from driftsim.personas.persona import Persona
from driftsim.runs.dialogue import Dialogue, condition_of, episode_id
from driftsim.runs.loop import MAX_TURNS, play
from driftsim.runs.model_roles import DialogueModels


@dataclass(frozen=True)
class Stage:
    """What all the episodes of a run share."""

    study: str = "generate"
    seed: int = 0
    models: DialogueModels | None = None
    max_turns: int = MAX_TURNS
    noise: float = 0.0
    risky: tuple[str, ...] = ()
    guard: bool = False
    timeout: float = 300
    on_own_call: Callable[[str], None] = lambda episode: None
    """Told an episode's id before a tool of the user's own may be called, or as soon as that is known."""


@dataclass(frozen=True)
class Plan:
    """A task stands for its clean instruction."""

    subject: Case | Task
    persona: Persona
    agent: Agent
    trial: int = 0
    may_ask: bool = True
    stage: Stage = Stage()

    @property
    def id(self) -> str:
        condition = condition_of(self.subject, may_ask=self.may_ask)
        return episode_id(self.subject, condition, self.persona.name, self.agent.name, self.trial, self.stage.seed)


async def run_episode(plan: Plan) -> Episode:
    agent, stage = plan.agent, plan.stage
    dialogue = Dialogue(
        plan.subject,
        persona=plan.persona,
        model=stage.models,
        seed=stage.seed,
        trial=plan.trial,
        agent=agent.name,
        may_ask=plan.may_ask,
        noise=stage.noise,
        risky=stage.risky,
        guard=stage.guard,
        timeout=stage.timeout,
    )
    dialogue._on_own_call = lambda: stage.on_own_call(dialogue.id)
    dialogue._calls_seen |= not agent.own
    if not dialogue._calls_seen:
        dialogue._on_own_call()
    episode = await play(
        dialogue, agent.start(Start(plan.subject, dialogue.id, (stage.seed, plan.trial))), stage.max_turns
    )
    return episode.model_copy(update={"study": stage.study, "scripted": agent.scripted})
