"""A user's environment at work: its instance, its thread, and the fixture that stands for it."""

import inspect
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.records import Fixture
from driftsim.environments.calls.backend import Service


class Worker:
    """One thread. It is a daemon, so that a tool that hangs does not keep the process alive."""

    def __init__(self) -> None:
        self._jobs = SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]()
        Thread(target=self._work, name="driftsim-tools", daemon=True).start()

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                job[1].set_result(job[0]())
            except BaseException as error:
                job[1].set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))

    def submit(self, work: Callable[[], Any]) -> Future[Any]:
        self._jobs.put((work, outcome := Future[Any]()))
        return outcome

    def stop(self) -> None:
        self._jobs.put(None)


class Host:
    """One instance, and the one thread that all of its code runs on, as a SQLite connection needs."""

    def __init__(self, given: Any) -> None:
        self.given, self.in_use = given, Lock()
        self.name = (
            Path(given.__file__ or "").stem
            if inspect.ismodule(given)
            else getattr(given, "__name__", type(given).__name__)
        )
        self.thread = Worker()
        try:
            self.instance = self.thread.submit(given).result() if isinstance(given, type) else given
        except Exception as error:
            raise InputError(f"the environment {self.name} cannot be made: {error!r}") from error
        if missing := [name for name in ("tools", "reset", "check") if not hasattr(self.instance, name)]:
            raise InputError(f"the environment {self.name} has no `{missing[0]}`. It needs tools, reset and check")
        self.isolated = bool(getattr(self.instance, "isolated", False))
        if self.isolated and not isinstance(given, type):
            raise InputError(
                f"the environment {self.name} is isolated, so give its class: each episode gets an instance"
            )

    def functions(self) -> dict[str, Callable[..., Any]]:
        tools = self.instance.tools
        if not isinstance(tools, list | tuple) or not all(callable(t) and hasattr(t, "__name__") for t in tools):
            raise InputError(f"`tools` of the environment {self.name} must be a list of functions")
        return {tool.__name__: tool for tool in tools}


HOSTS: dict[Fixture, Host] = {}
"""A run folder never says what to import. The code is always given by whoever opens it."""


def _tool(name: str, function: Any, read_only: Sequence[str]) -> dict[str, Any]:
    try:
        parameters = TypeAdapter(function).json_schema()
    except (PydanticUserError, NameError) as error:
        raise InputError(f"the tool {name} has a parameter with no JSON form: {str(error).splitlines()[0]}") from None
    if parameters.get("type") != "object":
        raise InputError(f"the tool {name} must take its arguments by name")
    description = inspect.getdoc(function) or ""
    return {"name": name, "description": description, "parameters": parameters, "risky": name not in read_only}


def register(environment: object) -> Fixture:
    host = Host(environment)
    functions, read_only = host.functions(), getattr(host.instance, "read_only", ())
    if unknown := [name for name in read_only if name not in functions]:
        raise InputError(f"`read_only` of the environment {host.name} lists {unknown[0]!r}, which is no tool's name")
    tools = [_tool(name, function, read_only) for name, function in functions.items()]
    try:
        service = Service.model_validate(
            {"tools": tools, "state": getattr(host.instance, "examples", {}), "name": host.name}
        )
    except ValidationError as error:
        raise InputError(f"the environment {host.name}: {describe_invalid(error)}") from None
    HOSTS[fixture := Fixture.of_json(service.model_dump(exclude_defaults=True))] = host
    return fixture
