"""The built-in loop: one agent, one case and one persona, to one episode."""

from dataclasses import dataclass

from driftsim.agents.base import Agent
from driftsim.core.episodes import Episode
from driftsim.core.records import Case
from driftsim.personas.persona import Persona
from driftsim.runs.dialogue import Dialogue, episode_id

MAX_TURNS = 30


@dataclass(frozen=True)
class Plan:
    """One episode that is to be run."""

    case: Case
    persona: Persona
    agent: Agent
    trial: int
    seed: int

    @property
    def id(self) -> str:
        return episode_id(self.case, self.persona.name, self.agent.name, self.trial, self.seed)


async def run_episode(plan: Plan) -> Episode:
    """An error belongs to its episode, and never stops the run."""
    agent = plan.agent
    dialogue = Dialogue(plan.case, persona=plan.persona, seed=plan.seed, trial=plan.trial, agent=agent.name)
    policy = agent.start(plan.case, dialogue.id)
    for _ in range(MAX_TURNS):
        try:
            message = await policy(dialogue.messages, dialogue.tools)
        except Exception as error:
            return dialogue._conclude("agent_error", error=repr(error), scripted=agent.scripted)
        try:
            reply = dialogue._step(message)
        except Exception as error:
            return dialogue._conclude("simulator_error", error=repr(error), scripted=agent.scripted)
        # If the user leaves during an `ask_user` call, the agent can still act, and that is worth recording.
        if reply and reply.done:
            break
    else:
        dialogue._note("ended", detail="out_of_turns")
    return dialogue._conclude("scored", scripted=agent.scripted)
