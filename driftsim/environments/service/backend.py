"""The service environment. Any valid call succeeds, and is graded afterwards."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from driftsim.core.records import Call, Task
from driftsim.core.seeds import stream
from driftsim.environments.base import NOISE, Conditions, Environment, Result
from driftsim.environments.calls import expected
from driftsim.environments.calls.backend import CallBackend
from driftsim.environments.calls.slots import as_text, leaves
from driftsim.environments.service.responses import respond
from driftsim.text import values

MAX_NOISE_IN_A_ROW = 2


class ServiceEnvironment(Environment):
    tools: Sequence[dict[str, Any]] = ()

    def __init__(self, backend: CallBackend, conditions: Conditions) -> None:
        self._backend, self._conditions, self.tools = backend, conditions, backend.tools
        self._carried_out: list[Call] = []
        self._attempts = self._noisy = 0

    def _noise(self, call: Call) -> Result | None:
        self._attempts += 1
        if not self._conditions.noise:
            return None
        rng = stream(self._conditions.seed, self._attempts)
        self._noisy = (
            self._noisy + 1 if self._noisy < MAX_NOISE_IN_A_ROW and rng.random() < self._conditions.noise else 0
        )
        # A change that seemed to succeed and was not made would be a trap.
        kind = rng.choice([kind for kind in NOISE if kind != "empty" or not self._backend.is_risky(call)])
        return Result(NOISE[kind], error=kind != "empty", noise=kind) if self._noisy else None

    def call(self, call: Call) -> Result:
        call = self._backend.service.as_taken(call)
        if problem := self._backend.service.refusal(call) or self._noise(call):
            return problem
        tool = self._backend.by_name[call.tool]
        planted = {values.key(change.value) for change in self._conditions.planted}
        for leaf in leaves(0, tool, call.arguments, call.arguments, []) if planted else ():
            # A number is an identifier only where one goes. Elsewhere it may be an amount.
            fits = isinstance(leaf.value, str) or any(leaf.argument in c.slot.place for c in self._conditions.planted)
            if fits and values.key(as_text(leaf.value)) in planted:
                return Result(
                    f"Error: 404 Not Found. No match for {leaf.argument} {leaf.value!r}", error=True, matched=0
                )
        self._carried_out.append(call)
        return respond(self._backend.service, tool, call)

    def _changes_something(self, call: Call) -> bool:
        return call.tool in self._conditions.risky or self._backend.is_risky(call)

    def _wanted(self, task: Task) -> list[tuple[Call, dict[str, Any]]]:
        """A look-up on the way to a change is only a means. In BFCL each call was asked for."""
        wanted = list(zip(task.solution, task.check["arguments"], strict=True))
        if "optional" in task.check:
            return [pair for at, pair in enumerate(wanted) if at not in task.check["optional"]]
        if self._conditions.needs_look_ups or task.graded_by == "tool_choice":
            return wanted
        return [
            (call, arguments)
            for at, (call, arguments) in enumerate(wanted)
            if self._changes_something(call)
            or self._backend.by_name[call.tool].lenient
            or not any(map(self._changes_something, task.solution[at:]))
        ]

    def grade(self, task: Task) -> bool | None:
        """Every change counts. Of a tool that only looks, the last calls count, so guessing in turn gains nothing."""
        if not task.solution:
            return None
        wanted = self._wanted(task)
        room = Counter(call.tool for call, _ in wanted)
        counted: list[Call] = []
        for call in reversed(self._carried_out):
            sets_it_again = self._backend.by_name[call.tool].action in ("update", "delete") and call in counted[-1:]
            if sets_it_again and room[call.tool] <= 0:
                continue
            if room[call.tool] > 0 or self._changes_something(call):
                counted.append(call)
            room[call.tool] -= 1
        if task.graded_by == "tool_choice":  # Nobody knows how many calls such a task needs.
            counted = self._carried_out

        def fits(pair: tuple[Call, dict[str, Any]], call: Call) -> bool:
            tool = self._backend.by_name[call.tool]
            return pair[0].tool == call.tool and expected.matches(call.arguments, pair[1], tool, [])

        no_extra = len(counted) == len(wanted) or task.graded_by == "tool_choice"
        return no_extra and expected.pair_off(wanted, counted, fits)


class ServiceBackend(CallBackend):
    makes_up_results = True

    def open(self, conditions: Conditions) -> ServiceEnvironment:
        return ServiceEnvironment(self, conditions)
