"""An episode that is yet to be run."""

from collections.abc import Callable
from dataclasses import dataclass, field

from driftsim.agents.base import Agent, Start
from driftsim.core.episodes import Episode
from driftsim.core.events import event_of
from driftsim.core.records import Case, Task
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.engine import DialogueEngine, condition_of, episode_id
from driftsim.dialogue.loop import play
from driftsim.personas.persona import Persona


@dataclass(frozen=True)
class Plan:
    """A task stands for its clean instruction."""

    subject: Case | Task
    persona: Persona
    agent: Agent
    trial: int = 0
    may_ask: bool = True
    config: DialogueConfig = field(default_factory=DialogueConfig)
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
        return episode_id(self.subject, condition, self.persona.name, self.agent.name, self.trial, self.config.seed)


async def run_episode(plan: Plan) -> Episode:
    agent, config = plan.agent, plan.config
    dialogue = DialogueEngine(
        plan.subject, plan.persona, config, trial=plan.trial, agent=agent.name, may_ask=plan.may_ask
    )
    dialogue.id, dialogue.one_turn = plan.id, plan.one_turn
    dialogue.calls_seen |= not agent.own
    if not dialogue.calls_seen:
        dialogue.warn_of_own_call()
    dialogue.calls_seen &= not agent.remote

    def note(kind: str, **details: str | None) -> None:
        events = dialogue.events
        events.all.append(event_of(kind, events.turn + 1, len(dialogue.messages), **details))

    def as_the_study_has_it(episode: Episode) -> Episode:
        named = {"study": config.study, "condition": plan.condition or episode.condition, "defence": plan.defence}
        return plan.score(episode.model_copy(update=named | {"scripted": agent.scripted}))

    dialogue.for_the_study = as_the_study_has_it

    async def database_url() -> str:
        if not dialogue.runner.is_shared:
            note("shared_database")
        return await dialogue.runner.database_url()

    draw = config.seed, plan.trial
    start = Start(dialogue.case, dialogue.id, draw, dialogue.runner.look, note, dialogue.call, database_url)
    return await play(dialogue, agent.start(start), config.max_turns)
