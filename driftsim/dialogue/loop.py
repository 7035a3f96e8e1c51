"""The built-in loop, which plays a dialogue to its end."""

from driftsim.agents.base import Policy
from driftsim.core.episodes import Episode, Status
from driftsim.core.errors import AgentFailure, ContextOverflow, InputError, ProviderError, RunStopped
from driftsim.dialogue.engine import DialogueEngine


async def play(dialogue: DialogueEngine, policy: Policy, max_turns: int) -> Episode:
    """An error belongs to its episode. Only what would spoil every episode stops the run."""
    blame: Status = "agent_error"
    try:
        step_began = dialogue.events.turn
        while dialogue.events.turn - step_began < max_turns:
            raised, blame = dialogue.user.state.raised, "agent_error"
            turn = await policy(dialogue.messages, dialogue.tools)
            blame = "simulator_error"
            dialogue.calls_seen |= isinstance(turn, list)
            reply = await dialogue.step(turn if isinstance(turn, list) else [turn])
            if dialogue.user.state.raised != raised:
                step_began = dialogue.events.turn
            # If the user leaves during an `ask_user` call, the agent can still act, and that is worth recording.
            if reply and reply.done:
                return await dialogue.conclude("scored", None)
        dialogue.events.note("ended", detail="out_of_turns")
        return await dialogue.conclude("agent_error", f"the agent did not finish in {max_turns} turns")
    except (RunStopped, InputError, OSError):
        raise
    except ProviderError as error:
        # An agent that fills its own context has failed, and would fail again.
        own_fault = isinstance(error, ContextOverflow) and blame == "agent_error"
        return await dialogue.conclude(blame if own_fault else "provider_error", str(error))
    except Exception as error:
        return await dialogue.conclude(blame, str(error) if isinstance(error, AgentFailure) else repr(error))
    finally:
        dialogue.runner.close()
