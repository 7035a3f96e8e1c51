"""What the HTTP and MCP servers share: the cases on offer, the open dialogues and their limits."""

import secrets
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from driftsim.core.background import blocking
from driftsim.core.episodes import RETRIED, Episode
from driftsim.core.errors import DriftsimError, InputError
from driftsim.core.records import Case, Fact
from driftsim.core.rewards import Reward
from driftsim.core.seeds import digest
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.engine import DialogueEngine
from driftsim.dialogue.model_roles import DialogueModels
from driftsim.environments.sqlite.backend import SqliteEnvironment
from driftsim.jobs.load_cases import load_cases
from driftsim.models.pool import Limits, Pool
from driftsim.personas.persona import PERSONAS, Persona, load_persona
from driftsim.runs import folder
from driftsim.runs.folder import DIALOGUE_SETTINGS
from driftsim.runs.writer import RunWriter
from driftsim.simulator.engine import First
from driftsim.simulator.identity import user_version
from driftsim.simulator.turns import UserSummary

MAX_OPEN = 1_000
MAX_TURNS = 200
MAX_MEMORY_BYTES = 256 * 2**20
"""For all open dialogues' text and copies of databases."""
IDLE_SECONDS = 30 * 60


class NotFound(InputError):
    """No case, persona or open dialogue has that name."""


class Full(DriftsimError):
    """As many dialogues are open as may be."""


class Started(BaseModel):
    id: str
    case: str
    opening: str | None
    """None if the agent speaks first."""
    system: str | None
    tools: list[dict[str, Any]]


class Said(BaseModel):
    text: str
    done: bool


class Returned(BaseModel):
    result: str
    done: bool


class Finished(BaseModel):
    episode: Episode
    reward: Reward
    summary: UserSummary
    hidden: list[Fact]


@dataclass
class _Open:
    dialogue: DialogueEngine
    case: Case
    used: float
    turns: int = 0
    under_way: int = 0
    text: int = 0
    database: int = 0
    """Bytes, as is `text`."""

    @contextmanager
    def busy(self) -> Iterator[None]:
        self.under_way += 1
        try:
            yield
        finally:
            self.under_way -= 1

    def weigh(self, *, set_aside: bool = False) -> None:
        if isinstance(environment := self.dialogue.runner.environment, SqliteEnvironment):
            if set_aside:
                environment.set_aside()
            self.database = environment.memory


class Sessions:
    """Use it from one event loop. A client names only what is on offer, so it cannot make the server read a file."""

    def __init__(
        self,
        source: str | None,
        personas: Sequence[str],
        seed: int,
        model: str | None,
        environment: object,
        out: Path | None,
        database: str | None = None,
    ) -> None:
        self.cases = {case.id: case for case in load_cases(source, environment=environment, database=database)}
        if not self.cases:
            raise InputError(f"{source}: it has no cases")
        self.personas = {persona.name: persona for persona in map(load_persona, personas or PERSONAS)}
        self.seed, self._open, self._started = seed, dict[str, _Open](), 0
        self._run = None
        with ExitStack() as self._resources:
            if out:
                settings = {
                    "seed": seed,
                    "input": {"hash": digest(sorted(self.cases))},
                    DIALOGUE_SETTINGS: {"study": "dialogue", "user": user_version()},
                }
                self._run = self._resources.enter_context(RunWriter(out, settings))
                self._recorded = sum(1 for _ in folder.read_episodes(out))
                self._run.note_planned(self._recorded)
            pool = Pool(Limits(concurrency=64), stops_for_good=False)
            self.models = DialogueModels.all_played_by(model, pool)
            if speaker := self.models.user.speaker:
                # Through the cache, the same history gets the same reply and is paid for once.
                home = out or Path(self._resources.enter_context(tempfile.TemporaryDirectory()))
                pool.keep_records(home / folder.CACHE, self._run.add if self._run else lambda call: None)
                self._resources.callback(lambda: blocking(pool.close()))
                pool.check(speaker.name, speaker.settings)
            self._resources = self._resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self._open):
            self.abandon(name)
        self._resources.close()

    def find(self, case: str, persona: str | None) -> tuple[Case, Persona]:
        if case not in self.cases:
            raise NotFound(f"no case has the id {case[:80]!r}")
        if persona and persona not in self.personas:
            raise NotFound(f"no persona is named {persona[:80]!r}. They are {', '.join(self.personas)}")
        return self.cases[case], self.personas[persona or next(iter(self.personas))]

    def start(
        self,
        case: str | None,
        persona: str | None,
        seed: int | None,
        *,
        trial: int = 0,
        first: First = "user",
        agent: str = "custom",
    ) -> Started:
        """With no case given, it goes through them in turn."""
        for name in [name for name, one in self._open.items() if time.monotonic() - one.used > IDLE_SECONDS]:
            self.abandon(name)
        if len(self._open) >= MAX_OPEN:
            raise Full(f"{MAX_OPEN:,} dialogues are open, which is the limit. Finish some first")
        chosen, cast = self.find(case or list(self.cases)[self._started % len(self.cases)], persona)
        config = DialogueConfig(seed=self.seed if seed is None else seed, models=self.models)
        dialogue = DialogueEngine(chosen, cast, config, trial=trial, first=first, agent=agent)
        self._started += not case
        self._open[name := secrets.token_hex(12)] = _Open(dialogue, chosen, time.monotonic())
        opening = chosen.opening if first == "user" else None
        return Started(id=name, case=chosen.id, opening=opening, system=chosen.task.system, tools=dialogue.tools)

    def _get(self, name: str) -> _Open:
        if name not in self._open:
            raise NotFound(f"no open dialogue has the id {name[:80]!r}. It may be finished, or have been idle too long")
        self._open[name].used = time.monotonic()
        return self._open[name]

    def _make_room(self) -> None:
        """The longest idle give up their databases first. Only if that is not enough are they dropped."""
        if (excess := sum(one.text + one.database for one in self._open.values()) - MAX_MEMORY_BYTES) <= 0:
            return
        idle = sorted((one.used, name, one) for name, one in self._open.items() if not one.under_way)[:-1]
        for *_, one in idle:
            if excess > 0 and (held := one.database):
                one.weigh(set_aside=True)
                excess -= held - one.database
        for _, name, one in idle:
            if excess > 0 and one.text + one.database > MAX_MEMORY_BYTES // MAX_OPEN:
                excess -= one.text + one.database
                self.abandon(name)

    @contextmanager
    def _turn(self, name: str, given: object) -> Iterator[_Open]:
        one = self._get(name)
        one.turns += 1
        if one.turns > MAX_TURNS:
            raise InputError(f"this dialogue has had its {MAX_TURNS} turns. Finish it")
        one.text += len(str(given))
        with one.busy():
            yield one
        if name in self._open and not one.under_way:
            one.weigh()
            self._make_room()

    async def say(self, name: str, text: str) -> Said:
        with self._turn(name, text) as one:
            reply = await one.dialogue.say(text)
        return Said(text=reply.text, done=reply.done)

    async def call(self, name: str, tool: str, arguments: dict[str, Any] | str) -> Returned:
        with self._turn(name, arguments) as one:
            result = await one.dialogue.call(tool, arguments)
            one.text += len(result)
        return Returned(result=result, done=one.dialogue.user.done)

    async def finish(self, name: str) -> Finished:
        with (one := self._get(name)).busy():
            episode = await one.dialogue.finish()
        self._open.pop(name, None)
        # Only the first try is kept, since finishing shows what was hidden.
        if self._run and episode.status not in RETRIED and not self._run.has(Episode, episode.id):
            for row in (one.case, one.case.task, episode):
                self._run.add(row)
            self._recorded += 1
            self._run.note_planned(self._recorded)
        return Finished(
            episode=episode, reward=episode.reward, summary=one.dialogue.user.summary(), hidden=one.case.hidden
        )

    def abandon(self, name: str) -> None:
        self._get(name).dialogue.runner.close()
        del self._open[name]
