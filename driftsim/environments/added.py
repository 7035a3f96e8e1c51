"""A plug-in's environment, kept to one thread and checked, so that its mistakes are named."""

import json
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from driftsim.core.errors import DriftsimError, InputError
from driftsim.core.messages import is_an_error
from driftsim.core.records import Call, Fixture, Task
from driftsim.environments.backend import Backend
from driftsim.environments.base import Conditions, Environment, Result
from driftsim.environments.claims import Guardable
from driftsim.environments.editing import Editable


class _Hosted:
    """What it opens, such as a SQLite connection, may be tied to the thread that opened it."""

    def __init__(self, name: str, make: Callable[[Any], Environment], state: Any) -> None:
        self._name, self._thread, self._closed = name, ThreadPoolExecutor(1, "driftsim-environment"), False
        self.own: Any = self.run(make, state)
        if missing := [part for part in ("tools", "call", "grade", "close") if not hasattr(self.own, part)]:
            raise InputError(f"the environment '{name}' has no `{missing[0]}`")
        self.tools = self.run(lambda: list(self.own.tools))
        if not all(isinstance(tool, dict) and "name" in tool.get("function", ()) for tool in self.tools):
            raise InputError(f"each tool of the environment '{name}' needs a `function` with a `name`, as OpenAI's do")

    def run(self, work: Callable[..., Any], *arguments: object) -> Any:
        try:
            return self._thread.submit(work, *arguments).result()
        except DriftsimError:
            raise
        except Exception as error:
            raise InputError(f"the environment '{self._name}' raised {error!r}") from error

    def call(self, call: Call) -> Result:
        try:
            result = self._thread.submit(self.own.call, call).result()
        except Exception as error:
            return Result(f"Error: {type(error).__name__}: {error}", error=True, matched=0)
        if isinstance(result, str):
            return Result(result, error=is_an_error(result), matched=int(not is_an_error(result)))
        if not isinstance(result, Result):
            raise InputError(f"`call` of the environment '{self._name}' gave {result!r:.80}, and not text or a Result")
        return result

    def grade(self, task: Task) -> bool | None:
        return bool(self.run(self.own.grade, task)) if task.solution else None

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.run(self.own.close)
            self._thread.shutdown(wait=False)


class AddedBackend(Backend):
    """An environment in which no call is ever made answers for the optional methods."""

    slow = True

    def __init__(self, name: str, make: Callable[[Any], Environment], fixture: Fixture) -> None:
        self._open: Callable[[], _Hosted] = lambda: _Hosted(name, make, json.loads(fixture.content))
        untouched = self._open()
        weakref.finalize(self, untouched.close).atexit = False
        self.tools = untouched.tools
        for method in (*vars(Editable), *vars(Guardable)):
            if method[0] != "_" and hasattr(untouched.own, method):
                setattr(self, method, partial(untouched.run, getattr(untouched.own, method)))

    def open(self, conditions: Conditions) -> Environment:
        return self._open()
