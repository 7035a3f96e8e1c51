"""What the HTTP and MCP servers share: the cases on offer, the open dialogues and their limits."""

import secrets
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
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

    def _for_a_turn(self, name: str) -> DialogueEngine:
        one = self._get(name)
        one.turns += 1
        if one.turns > MAX_TURNS:
            raise InputError(f"this dialogue has had its {MAX_TURNS} turns. Finish it")
        return one.dialogue

    async def say(self, name: str, text: str) -> Said:
        reply = await self._for_a_turn(name).say(text)
        return Said(text=reply.text, done=reply.done)

    async def call(self, name: str, tool: str, arguments: dict[str, Any] | str) -> Returned:
        dialogue = self._for_a_turn(name)
        return Returned(result=await dialogue.call(tool, arguments), done=dialogue.user.done)

    async def finish(self, name: str) -> Finished:
        one = self._get(name)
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
