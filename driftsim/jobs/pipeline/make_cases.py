"""From one imported task to its rows: verified, filtered and perturbed."""

from collections.abc import Sequence
from dataclasses import dataclass

from driftsim.agents.base import Agent
from driftsim.core.errors import ProviderError, Rejected
from driftsim.core.records import Case, Rejection, Task
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.plans import Plan, run_episode
from driftsim.environments.registry import backend_of, working_in
from driftsim.jobs.pipeline.framing import framed
from driftsim.jobs.pipeline.options import Tasks
from driftsim.models.model import Model
from driftsim.personas.persona import load_persona
from driftsim.perturbations.generator import Generator


@dataclass(frozen=True)
class CaseMaker:
    options: Tasks
    seed: int
    frames: Model | None
    writer: Model | None
    reader: Model | None
    oracles: Sequence[Agent]
    max_turns: int

    @property
    def oracle_min(self) -> int:
        return self.options.oracle_min or len(self.oracles) // 2 + 1

    @property
    def generator(self) -> Generator:
        given = self.options
        return Generator(self.seed, given.faults, given.per_fault, given.variants, given.reword_clean)

    async def _past_the_oracles(self, task: Task) -> Task:
        """Raises `Rejected` unless enough of the oracle models solve the clean instruction."""
        if not task.has_a_reference:
            raise Rejected("the oracle filter cannot grade it: it has no reference solution")
        solved_by, config = {}, DialogueConfig(seed=self.seed, max_turns=self.max_turns)
        for agent in self.oracles:
            episode = await run_episode(Plan(task, load_persona("rational"), agent, config=config))
            if episode.success is None:
                raise ProviderError(episode.error)
            solved_by[agent.name] = episode.success
        if (count := sum(solved_by.values())) < self.oracle_min:
            who = ", ".join(f"{name} {'solved it' if solved else 'failed'}" for name, solved in solved_by.items())
            raise Rejected(f"too few oracle models solve it: {count}, where {self.oracle_min} must. {who}")
        return task.model_copy(update={"solved_by": solved_by})

    async def rows_for(self, item: Task | Rejection, cases: list[Case] | None) -> list[Task | Case | Rejection]:
        """`cases` are its own, if they are made already. A kept task comes last, and so marks itself as finished."""
        if isinstance(item, Rejection):
            return [item]
        try:
            task = item if cases else await framed(item, self.frames, self.seed)
            task = await self._past_the_oracles(task) if self.oracles else task
        except Rejected as reason:
            return [Rejection(id=item.id, stage="task", source=item.source, reason=str(reason))]
        if cases:
            return [*cases, task]
        if self.writer:
            return await self.generator.with_a_model(task, self.writer, self.reader)
        return await working_in(backend_of(task), lambda: self.generator.without_a_model(task))
