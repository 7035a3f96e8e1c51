"""The simulated user for openevals' `run_multiturn_simulation` and its async form."""

from collections.abc import Sequence
from typing import Any

from driftsim.core.background import blocking
from driftsim.core.messages import Message, text_of
from driftsim.simulator.user import SimulatedUser

__all__ = ["OpenevalsUser"]


class OpenevalsUser:
    """Pass it as `user`, and its `stop` as `stopping_condition`. The async simulation takes `acall` and `astop`.

    Each thread gets its own fork of `user`, which is then in `users` under the thread's id.
    """

    def __init__(self, user: SimulatedUser) -> None:
        self._user = user
        self.users: dict[str, SimulatedUser] = {}

    def __call__(self, trajectory: Sequence[Message], *, thread_id: str, **_: Any) -> Message:
        return blocking(self.acall(trajectory, thread_id=thread_id))

    async def acall(self, trajectory: Sequence[Message], *, thread_id: str, **_: Any) -> Message:
        if not trajectory:
            self.users[thread_id] = self._user.fork()
        user = self.users[thread_id]
        text = (await user.areply(text_of(trajectory[-1]))).text if trajectory else user.opening
        # openevals drops a message whose id it has seen, and gives `stop` no thread id.
        message_id = f"driftsim-{thread_id}-{len(trajectory)}{'-done' * user.done}"
        return {"role": "user", "content": text, "id": message_id}

    def stop(self, trajectory: Sequence[Message], **_: Any) -> bool:
        """Whether the user has left."""
        return any(message["role"] == "user" and str(message.get("id")).endswith("-done") for message in trajectory)

    async def astop(self, trajectory: Sequence[Message], **_: Any) -> bool:
        return self.stop(trajectory)
