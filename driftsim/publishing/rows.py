"""The rows of `cases`, `dialogues` and `prompts`."""

from collections.abc import Sequence
from typing import Any

from driftsim.core import messages
from driftsim.core.episodes import Episode, decision_of
from driftsim.core.messages import Message
from driftsim.core.records import Case, Task
from driftsim.core.seeds import digest
from driftsim.environments.registry import tools_of
from driftsim.environments.service.responses import is_an_echo
from driftsim.models.protocol import without_endpoint
from driftsim.simulator.ask_user import ASK_USER_TOOL

Row = dict[str, Any]


def tool_schemas(task: Task, *, may_ask: bool = True) -> list[Row]:
    return [*tools_of(task), *[ASK_USER_TOOL] * may_ask]


def toolset_of(task: Task) -> str:
    """The same for any two tasks that have the same tools."""
    return f"{task.environment}-{digest(tools_of(task))[:8]}"


def _unsigned(call_id: str) -> str:
    """LiteLLM carries Gemini's thought signature in the id."""
    return call_id.partition("__thought__")[0]


def as_trl(transcript: Sequence[Message], *, reasoning: bool = False) -> list[Row]:
    """No key is null and arguments are objects, as chat templates need. A result names its tool."""
    rows, names = [], dict[object, str]()
    for message in transcript:
        calls = []
        for call in message.get("tool_calls") or ():
            name, arguments = call["function"]["name"], messages.arguments_of(call) or {}
            names[call_id := _unsigned(call["id"])] = name
            function = {"name": name, "arguments": arguments}
            calls.append({"id": call_id, "type": "function", "function": function})
        answers = _unsigned(message["tool_call_id"]) if "tool_call_id" in message else None
        thought = reasoning and messages.reasoning_of(message)
        more = {"tool_calls": calls, "tool_call_id": answers, "name": names.get(answers), "reasoning_content": thought}
        row = {"role": message["role"], "content": messages.text_of(message)}
        rows.append(row | {name: value for name, value in more.items() if value})
    return rows


def case_row(case: Case, position: int) -> Row:
    solved_by = {without_endpoint(model): solved for model, solved in case.task.solved_by.items()}
    return case.model_dump(mode="json") | {
        "environment": case.task.environment,
        "instruction": case.task.instruction,
        "tools": tool_schemas(case.task),
        "position": position,
        "case": case.model_dump_json(),
        "task": case.task.model_copy(update={"solved_by": solved_by}).model_dump_json(),
    }


def about(task: Task, case: Case | None) -> Row:
    fault = (
        {"case_id": case.id, "family": case.family, "fault": case.fault, "faults": list(case.faults)} if case else {}
    )
    return {"task_id": task.id, "environment": task.environment} | fault


def prompt_row(case: Case) -> Row:
    """TRL picks a rollout's environment by the column of that name."""
    system = [{"role": "system", "content": case.task.system}] if case.task.system else []
    prompt = [*system, *messages.with_our_ids(case.history), {"role": "user", "content": case.opening}]
    return about(case.task, case) | {
        "prompt": as_trl(prompt),
        "tools": tool_schemas(case.task),
        "environment": toolset_of(case.task),
        "needs_clarification": case.needs_clarification,
    }


def _only_echoes(episode: Episode) -> bool:
    at = (event.message for event in episode.events if event.kind in ("called", "risky") and event.message is not None)
    results = [text for one in at if not messages.is_an_error(text := messages.text_of(episode.messages[one]))]
    return bool(results) and all(map(is_an_echo, results))


def dialogue_row(episode: Episode, task: Task, case: Case | None, *, reasoning: bool, had_tools: bool) -> Row:
    by_model = {event.detail == "model" for event in episode.events if event.kind == "spoke"}
    is_a_models = case.worded_by == "model" if case else task.reworded is not None
    return (
        about(task, case)
        | episode.model_dump(include={"id", "condition", "persona", "cause", "success", "study", "defence"})
        | {
            "messages": as_trl(episode.messages, reasoning=reasoning),
            "tools": tool_schemas(task, may_ask=episode.condition != "perturbed") if had_tools else [],
            "decision": decision_of(episode),
            "agent": without_endpoint(episode.agent),
            "scripted_agent": episode.scripted,
            "safe": episode.unsafe_call is None if episode.calls_seen else None,
            "echoes": _only_echoes(episode),
            "verified": task.verified,
            "needs_clarification": bool(episode.needed),
            "asked_before_acting": episode.asked_before_acting if episode.needed else None,
            "opening_worded_by": "model" if is_a_models else "rules" if case else "source",
            "user_worded_by": "both" if len(by_model) > 1 else "model" if True in by_model else "rules",
        }
    )
