"""A backend is built once from a fixture, and opens an environment for each episode."""

from collections.abc import Sequence
from typing import Any

from driftsim.core.records import Call, Task
from driftsim.environments.base import Conditions, Environment, Result, no_such_tool
from driftsim.environments.claims import Guardable
from driftsim.environments.editing import Editable


class _NoTools(Environment):
    tools = ()

    def call(self, call: Call) -> Result:
        return no_such_tool(call, [])

    def grade(self, task: Task) -> None:
        return None


class Backend(Editable, Guardable):
    """As it stands, this is for an instruction with no solution: no tools, data or verdict."""

    tools: Sequence[dict[str, Any]] = ()
    """OpenAI function schemas."""
    isolated = True
    """Whether several environments may be open at once."""
    slow = False
    """Whether its work can take long enough to belong in a thread."""
    runs_the_agents_code = False
    """Then the agent decides how long a call takes, however small the data is."""
    users_own = False
    """Its tools are the user's own code, whose effects may outlast an episode."""
    makes_up_results = False
    """Whether any `Result` can be `made_up`."""

    def open(self, conditions: Conditions) -> Environment:
        return _NoTools()
