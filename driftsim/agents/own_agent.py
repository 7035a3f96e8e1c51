"""A user's own function as the agent. Whatever it does wrong belongs to one episode."""

import asyncio
import copy
import inspect
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future
from typing import Any

from driftsim.agents.base import Agent, Policy
from driftsim.agents.own_turns import as_turn
from driftsim.core.errors import AgentFailure, InputError
from driftsim.core.messages import Message


class _SharedLoop:
    """Async agents share one loop, as their clients need, and it is not ours, which they could block."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None

    def get(self) -> asyncio.AbstractEventLoop:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=self._loop.run_forever, name="driftsim-agents", daemon=True).start()
        return self._loop

    async def leave_if_stuck(self, loop: asyncio.AbstractEventLoop) -> None:
        answered = threading.Event()
        loop.call_soon_threadsafe(answered.set)
        if not await asyncio.to_thread(answered.wait, 0.2) and self._loop is loop:
            self._loop = None


_SHARED = _SharedLoop()


def _failure(error: BaseException) -> AgentFailure:
    return AgentFailure(f"the agent raised {type(error).__name__}: {str(error)[:500]}")


def _in_a_thread(work: Callable[[], object]) -> Awaitable[Any]:
    """A daemon, so that an agent that hangs does not keep the process alive."""
    outcome = Future[object]()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(_failure(error))

    threading.Thread(target=run, name="driftsim-agent", daemon=True).start()
    return asyncio.wrap_future(outcome)


async def _contained(work: Awaitable[Any]) -> Any:
    try:
        return await work
    except BaseException as error:  # `SystemExit` would end the loop that other episodes run on.
        raise _failure(error) from None


def _takes_an_id(function: Callable[..., Any]) -> bool:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        raise InputError(f"an agent is a function of (messages, tools), not a {type(function).__name__}") from None
    parameters = signature.parameters.values()
    takes = any(p.name == "dialogue_id" or p.kind == p.VAR_KEYWORD for p in parameters)
    try:
        signature.bind([], [], **({"dialogue_id": ""} if takes else {}))
    except TypeError:
        raise InputError(
            f"an agent takes (messages, tools) and, if it likes, dialogue_id. This one takes {signature}"
        ) from None
    return takes


def own_policy(
    function: Callable[..., Any], dialogue_id: str, timeout: float, *, caller: asyncio.AbstractEventLoop | None = None
) -> Policy:
    """`caller` is the loop for an async agent, if its owner has one running."""
    extra = {"dialogue_id": dialogue_id} if _takes_an_id(function) else {}

    async def policy(history: Sequence[Message], tools: list[dict[str, Any]]) -> Message | list[Message]:
        given, loop = copy.deepcopy((list(history), tools)), None
        try:
            async with asyncio.timeout(timeout):
                returned = await _in_a_thread(lambda: function(*given, **extra))
                if inspect.isawaitable(returned):
                    loop = caller or _SHARED.get()
                    returned = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(_contained(returned), loop))
        except TimeoutError:
            if loop:
                await _SHARED.leave_if_stuck(loop)
            raise AgentFailure(f"the agent did not answer in {timeout:g} seconds") from None
        return as_turn(returned, history)

    return policy


def own_agent(name: str, function: Any, timeout: float) -> Agent:
    _takes_an_id(function)
    return Agent(name, lambda episode: own_policy(function, episode.dialogue_id, timeout), own=True)
