"""Running a user's own functions, and grading by their own check."""

import asyncio
import inspect
import json
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing
from copy import deepcopy
from typing import Any

from pydantic import validate_call
from pydantic_core import to_json

from driftsim.core.errors import DriftsimError, InputError, Rejected
from driftsim.core.messages import is_an_error
from driftsim.core.records import Call, Fixture, Slot, Task
from driftsim.environments.base import Conditions, Environment, Result
from driftsim.environments.calls.backend import CallBackend, Service
from driftsim.environments.functions.host import HOSTS, Host, Worker
from driftsim.text import values

MAX_RESULT_CHARACTERS = 20_000


class FunctionsEnvironment(Environment):
    def __init__(self, service: Service, host: Host, timeout: float) -> None:
        if not host.in_use.acquire(blocking=False):
            raise DriftsimError(
                f"the environment {host.name} runs one episode at a time. Finish the other dialogue first, or "
                "give a class with `isolated = True`"
            )
        self._service, self._host, self._timeout = service, host, timeout
        self._loop = asyncio.Runner()
        self._closed = False
        try:
            self._run(host.instance.reset)
        except Exception as error:
            self.close()
            raise InputError(f"`reset` of the environment {host.name} raised {error!r}") from error

    @property
    def tools(self) -> list[dict[str, Any]]:
        return [tool.function_schema for tool in self._service.tools]

    def _run(self, work: Callable[[], Any]) -> Any:
        async def waited(value: Any) -> Any:
            return await value

        def on_its_thread() -> Any:
            return self._loop.run(waited(value)) if inspect.isawaitable(value := work()) else value

        if wait([outcome := self._host.thread.submit(on_its_thread)], self._timeout).done:
            return outcome.result()
        self._host.thread.stop()
        self._host.thread, self._loop = Worker(), asyncio.Runner()
        raise TimeoutError(f"it did not answer in {self._timeout:g} seconds")

    def call(self, call: Call) -> Result:
        call = self._service.as_taken(call)
        if problem := self._service.refusal(call):
            return problem
        function = validate_call(self._host.functions()[call.tool])
        try:
            given = self._run(lambda: function(**deepcopy(call.arguments)))
        except Exception as error:
            return Result(f"Error: {type(error).__name__}: {error}"[:MAX_RESULT_CHARACTERS], error=True, matched=0)
        text = "Done." if given is None else given if isinstance(given, str) else to_json(given, fallback=str).decode()
        failed = is_an_error(text)
        return Result(text[:MAX_RESULT_CHARACTERS], error=failed, matched=int(not failed and text not in ("[]", "{}")))

    def grade(self, task: Task) -> bool | None:
        if not task.solution:
            return None
        try:
            verdict = self._run(lambda: self._host.instance.check(deepcopy(task.check["row"])))
            return verdict is None or bool(verdict)
        except AssertionError:
            return False
        except Exception as error:
            raise Rejected(f"the environment's check raised an error: {error!r}") from error

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._host.thread.submit(self._loop.close)
            if self._host.isolated:
                self._host.thread.stop()
            self._host.in_use.release()


class FunctionsBackend(CallBackend):
    slow = users_own = True

    def __init__(self, fixture: Fixture) -> None:
        super().__init__(fixture)
        self._fixture = fixture

    @property
    def _host(self) -> Host:
        if self._fixture not in HOSTS:
            raise InputError(
                f"these tasks run on the functions of {self.service.name}. Give that environment again, with the "
                "same tools: `environment=` in Python, or --environment"
            )
        return HOSTS[self._fixture]

    @property
    def isolated(self) -> bool:  # type: ignore[override]
        return self._host.isolated

    def open(self, conditions: Conditions) -> FunctionsEnvironment:
        return FunctionsEnvironment(
            self.service, Host(self._host.given) if self.isolated else self._host, conditions.timeout
        )

    def vouches_for(self, task: Task, slot: Slot) -> bool:
        """Also when an earlier call of the solution returns the value, as a search does an id."""
        with closing(self.open(Conditions())) as environment:
            seen = [environment.call(call).text for call in task.solution[: self._leaf(task, slot).call]]
        return super().vouches_for(task, slot) or values.betrays("\n".join(seen), slot.value)

    def values_in(self, result: str) -> list[str]:
        try:
            found = json.loads(result)
        except ValueError:
            return [result]
        return [str(item) for item in (found if isinstance(found, list) else [found])]
