"""An episode that is yet to be run."""

from collections.abc import Callable
from dataclasses import dataclass

from driftsim.agents.base import Agent, Start
from driftsim.core.episodes import Episode, Event, EventKind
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
    condition: str | None = None
    """A study's own name for it. By default it is one of RISE's three."""
    defence: str | None = None
    one_turn: bool = False
    """The opening only puts a question to the agent, so whatever it says ends the dialogue."""
    score: Callable[[Episode], Episode] = lambda episode: episode
    """Adds what only the study can tell."""

    @property
    def id(self) -> str:
        condition = self.condition or condition_of(self.subject, may_ask=self.may_ask)
        condition += f" {self.defence}" if self.defence else ""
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
    dialogue.id, dialogue.user._served = plan.id, plan.one_turn
    dialogue._on_own_call = lambda: stage.on_own_call(dialogue.id)
    dialogue._calls_seen |= not agent.own
    if not dialogue._calls_seen:
        dialogue._on_own_call()

    def note(kind: EventKind, **details: str | None) -> None:
        events = dialogue._events
        events.all.append(Event(kind=kind, turn=events.turn + 1, message=len(dialogue.messages), **details))

    start = Start(dialogue._case, dialogue.id, (stage.seed, plan.trial), dialogue._bench.look, note)
    episode = await play(dialogue, agent.start(start), stage.max_turns)
    named = {"study": stage.study, "condition": plan.condition or episode.condition, "defence": plan.defence}
    return plan.score(episode.model_copy(update=named | {"scripted": agent.scripted}))
