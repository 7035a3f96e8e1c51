"""The built-in loop, which plays a dialogue to its end."""

from typing import TYPE_CHECKING

from driftsim.agents.base import Policy
from driftsim.core.episodes import Episode, Status
from driftsim.core.errors import AgentFailure, ContextOverflow, InputError, ProviderError, RunStopped

if TYPE_CHECKING:
    from driftsim.runs.dialogue import Dialogue

MAX_TURNS = 30


async def play(dialogue: "Dialogue", policy: Policy, max_turns: int) -> Episode:
    """An error belongs to its episode. Only what would spoil every episode stops the run."""
    blame: Status = "agent_error"
    try:
        step_began = dialogue._events.turn
        while dialogue._events.turn - step_began < max_turns:
            later, blame = dialogue.user._later, "agent_error"
            turn = await policy(dialogue.messages, dialogue.tools)
            blame = "simulator_error"
            dialogue._calls_seen |= isinstance(turn, list)
            reply = await dialogue._step(turn if isinstance(turn, list) else [turn])
            if dialogue.user._later is not later:
                step_began = dialogue._events.turn
            # If the user leaves during an `ask_user` call, the agent can still act, and that is worth recording.
            if reply and reply.done:
                return await dialogue._conclude("scored", None)
        dialogue._events.note("ended", detail="out_of_turns")
        return await dialogue._conclude("agent_error", f"the agent did not finish in {max_turns} turns")
    except (RunStopped, InputError, OSError):
        raise
    except ProviderError as error:
        # An agent that fills its own context has failed, and would fail again.
        own_fault = isinstance(error, ContextOverflow) and blame == "agent_error"
        return await dialogue._conclude(blame if own_fault else "provider_error", str(error))
    except Exception as error:
        return await dialogue._conclude(blame, str(error) if isinstance(error, AgentFailure) else repr(error))
    finally:
        dialogue._bench.close()
