"""The built-in loop: one agent, one case and one persona, to one episode."""

from dataclasses import dataclass

from driftsim.agents.base import Agent
from driftsim.core.episodes import Episode, Status
from driftsim.core.errors import ContextOverflow, InputError, ProviderError, RunStopped
from driftsim.core.records import Case, Task
from driftsim.personas.persona import Persona
from driftsim.runs.dialogue import Dialogue, episode_id
from driftsim.runs.model_roles import DialogueModels

MAX_TURNS = 30


@dataclass(frozen=True)
class Plan:
    """One episode that is to be run. A task stands for its clean instruction."""

    subject: Case | Task
    persona: Persona
    agent: Agent
    trial: int
    seed: int
    models: DialogueModels | None = None
    max_turns: int = MAX_TURNS
    noise: float = 0.0

    @property
    def id(self) -> str:
        return episode_id(self.subject, self.persona.name, self.agent.name, self.trial, self.seed)


async def run_episode(plan: Plan) -> Episode:
    """An error belongs to its episode. Only what would spoil every episode stops the run."""
    agent = plan.agent
    dialogue = Dialogue(
        plan.subject,
        persona=plan.persona,
        model=plan.models,
        agent=agent.name,
        seed=plan.seed,
        trial=plan.trial,
        noise=plan.noise,
    )
    policy = agent.start(plan.subject, (plan.seed, plan.trial))
    blame: Status = "agent_error"
    try:
        for _ in range(plan.max_turns):
            blame = "agent_error"
            message = await policy(dialogue.messages, dialogue.tools)
            blame = "simulator_error"
            reply = await dialogue._step(message)
            # If the user leaves during an `ask_user` call, the agent can still act, and that is worth recording.
            if reply and reply.done:
                break
        else:
            dialogue._note("ended", detail="out_of_turns")
        return await dialogue._conclude("scored", scripted=agent.scripted)
    except (RunStopped, InputError, OSError):
        raise
    except ProviderError as error:
        # An agent that fills its own context has failed, and would fail again.
        own_fault = isinstance(error, ContextOverflow) and blame == "agent_error"
        return await dialogue._conclude(
            blame if own_fault else "provider_error", error=str(error), scripted=agent.scripted
        )
    except Exception as error:
        return await dialogue._conclude(blame, error=repr(error), scripted=agent.scripted)
    finally:
        dialogue._session.close()
