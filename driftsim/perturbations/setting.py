"""What a model is told of the tools and data around a task."""

from textwrap import shorten
from typing import Any

from driftsim.core.records import Task
from driftsim.environments.registry import backend_of

_MOST_TOOLS, _MOST_CHARACTERS = 8, 1500


def _line(function: dict[str, Any]) -> str:
    schema = function["parameters"]
    names = (name + "?" * (name not in schema.get("required", ())) for name in schema.get("properties", {}))
    purpose = shorten(function.get("description", ""), 140, placeholder=" ...")
    return f"Tool {function['name']}({', '.join(names)}): {purpose}"


def setting_of(task: Task) -> str:
    """It holds no record and no part of the solution. Of many tools, those that the task uses come first."""
    backend, used = backend_of(task), {call.tool for call in task.solution}
    functions = sorted((tool["function"] for tool in backend.tools), key=lambda one: one["name"] not in used)
    tools = "\n".join(sorted(map(_line, functions[:_MOST_TOOLS])))
    parts = (backend.outline(task) or tools, task.system and f"Told to the assistant: {task.system}")
    return "\n".join(part[:_MOST_CHARACTERS] for part in parts if part) or "Nothing is known of the tools."
