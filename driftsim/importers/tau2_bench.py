"""`tau2/DOMAIN`: the tasks of the installed tau2-bench. Each still needs its scenario turned into a goal."""

import json
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import version
from typing import Any

from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Call, Fixture, Rejection, Task, Telling
from driftsim.core.seeds import digest
from driftsim.environments.base import Conditions
from driftsim.environments.registry import backend_of
from driftsim.environments.tau2.installed import domain_of, new_environment, tasks_of
from driftsim.text import values

PREFIX = "tau2/"
OWN_TOOLS = "the user has to use tools of their own, and driftsim's user only talks"


def credit() -> str:
    return f"These tasks are from sierra-research/tau2-bench {version('tau2')}. Licence: MIT."


def names_a_tool(scenario: str, tools: list[Any]) -> bool:
    return any(tool.name in scenario for tool in tools)


def _service(environment: Any) -> dict[str, Any]:
    tools = [
        tool.openai_schema["function"] | {"risky": environment.tools.tool_mutates_state(tool.name)}
        for tool in environment.get_tools()
    ]
    return {"name": environment.get_domain_name(), "database": digest(environment.get_db_hash()), "tools": tools}


def _check_it_can_be_played(given: Any, user_tools: list[Any]) -> None:
    criteria, state = given.evaluation_criteria, given.initial_state
    if criteria is None or (criteria.actions is None and criteria.env_assertions is None):
        raise Rejected("it has no reference actions, so any end state would pass")
    acts = any(action.requestor == "user" for action in criteria.actions or ())
    if acts or names_a_tool(str(given.user_scenario), user_tools):
        raise Rejected(OWN_TOOLS)
    if state and state.message_history:
        raise Rejected("it starts in the middle of a conversation")


def _telling(criteria: Any, *, is_idle: bool) -> Telling | None:
    """They count where tau2-bench counts them, or where nothing else is done. So do words that an assertion holds."""
    basis = {part.value for part in criteria.reward_basis}
    assertions = tuple(criteria.nl_assertions or ()) if is_idle or "NL_ASSERTION" in basis else ()
    words = tuple(
        one
        for one in criteria.communicate_info or ()
        if is_idle or "COMMUNICATE" in basis or values.find(" ".join(assertions), one)
    )
    telling = Telling(words=words, assertions=assertions, why_not=is_idle and not words)
    return telling if telling != Telling() else None


def _task(given: Any, where: str, service: dict[str, Any], policy: str) -> Task:
    criteria, scenario = given.evaluation_criteria, str(given.user_scenario)
    state = given.initial_state and given.initial_state.model_dump(mode="json", exclude_none=True)
    fixture = Fixture.of_json(service | ({"initial_state": state} if state else {}))
    check = {"criteria": criteria.model_dump(mode="json", exclude_none=True)}
    task = Task(
        id=digest(scenario, fixture.name, json.dumps(check), policy),
        instruction=scenario,
        scenario=scenario,
        source=where,
        format="tau2-bench",
        own=False,
        environment="tau2",
        fixture=fixture,
        check=check,
        system=policy,
    )
    calls, backend = [Call(tool=one.name, arguments=one.arguments) for one in criteria.actions or ()], backend_of(task)
    with closing(backend.open(Conditions())) as idle, closing(backend.open(Conditions())) as environment:
        # Some reference calls fail on purpose, as when the user first gives a wrong email address.
        solution = tuple(call for call in calls if not environment.call(call).error)
        telling = _telling(criteria, is_idle=bool(idle.grade(task)))
    return task.model_copy(update={"solution": solution, "telling": telling})


def tau2_tasks(task_set: str, split: str | None = None, *, only: str | None = None) -> Iterator[Task | Rejection]:
    """`only` is one task's scenario."""
    domain = domain_of(task_set)
    chosen = [given for given in tasks_of(task_set, split) if only in (None, str(given.user_scenario))]
    if not chosen:
        return
    environment = new_environment(domain)
    service, user_tools = _service(environment), environment.get_user_tools() if environment.user_tools else []
    for given in chosen:
        where = f"{PREFIX}{task_set}:{given.id}"
        try:
            _check_it_can_be_played(given, user_tools)
            yield _task(given, where, service, environment.get_policy())
        except Rejected as reason:
            yield Rejection(id=digest("import", where), stage="import", source=where, reason=str(reason))


def read_tau2(name: str) -> list[Task | Rejection]:
    """From `tau2/DOMAIN` or `tau2/DOMAIN/SPLIT`."""
    task_set, _, split = name.removeprefix(PREFIX).partition("/")
    items = list(tau2_tasks(task_set, split or None))
    if not any(isinstance(item, Task) for item in items):
        reason = next((item.reason for item in items if isinstance(item, Rejection)), "it has none")
        raise InputError(f"{name}: none of its tasks can be played: {reason}")
    return items
