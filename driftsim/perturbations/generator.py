"""All the cases of one task: with no model, or with one that proposes and writes them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from driftsim.core.errors import Rejected
from driftsim.core.records import CHANGE, Case, Rejection, Task, group_of
from driftsim.environments.registry import backend_of, working_in
from driftsim.models.model import Model
from driftsim.perturbations import written
from driftsim.perturbations.cases import Made, place_of, proved_cases, skipped, with_opening
from driftsim.perturbations.changes import CHANGES, changes_of_mind
from driftsim.perturbations.drafts import Fault, Proposal
from driftsim.perturbations.faults import FAULTS, all_faults
from driftsim.perturbations.model_openings import Implausible, Writer
from driftsim.perturbations.model_proposals import proposed
from driftsim.perturbations.read_back import Reader
from driftsim.perturbations.real_openings import real_opening

_ENOUGH_PROPOSALS = 2

Rows = list[Task | Case | Rejection]


def is_wanted(case: Case, faults: Collection[str]) -> bool:
    return not faults or not set(faults).isdisjoint(group_of(case.family, case.faults))


def _name(case: Case) -> str:
    return group_of(case.family, case.faults)[1]


@dataclass(frozen=True)
class Generator:
    """Its rows end with the task, which a model may have described or reworded."""

    seed: int = 0
    faults: Collection[str] = ()
    per_fault: int = 1
    variants: int = 1
    reword_clean: bool = False

    @property
    def most_cases(self) -> int:
        """That one task can give."""
        return (len(all_faults()) * self.per_fault + 1) * self.variants + len(CHANGES) + 1

    @property
    def _only_changes(self) -> bool:
        return bool(self.faults) and {CHANGE, *CHANGES}.issuperset(self.faults)

    def _with_set_wordings(self, task: Task) -> list[Case | Rejection]:
        """The cases that no writer words: a real opening, and changes of mind."""
        real = [row for row in real_opening(task) if isinstance(row, Rejection) or is_wanted(row, self.faults)]
        return [*real, *changes_of_mind(task, self.faults, self.seed)]

    def _by_rules(self, task: Task) -> Iterator[Case | Rejection]:
        made = proved_cases(task, seed=self.seed, per_fault=self.per_fault)
        return (one if isinstance(one, Rejection) else one[0] for one in made)

    def _as_written(self, task: Task, lines: list[written.Written]) -> Iterator[Case | Rejection]:
        """Rules supply only a plug-in's faults, and further slots of a fault that has openings."""
        places: dict[str, set[str]] = {}
        for line in (line for line in lines if line.faults):
            with suppress(Rejected):
                case, drafts = made = written.proved(task, line, self.seed)
                for opening in islice(written.sound_openings(task, line, made, self.seed), self.variants):
                    places[_name(case)] = place_of(drafts)
                    yield with_opening(case, opening)
        for name in (name for name in (*(fault.name for fault in FAULTS), "composed") if name not in places):
            yield skipped(task, name, "does not fit the task: its suite has no such case")
        more = [f for f in all_faults() if f not in FAULTS or (self.per_fault > 1 and f.name in places)]
        counts = Counter(places.keys())
        for one in proved_cases(task, seed=self.seed, per_fault=self.per_fault, faults=more):
            if isinstance(one, Rejection):
                if one.fault not in (*places, "composed"):
                    yield one
            elif len(one[0].faults) == 1 and place_of(one[1]).isdisjoint(places.get(one[0].fault, ())):
                counts[one[0].fault] += 1
                if counts[one[0].fault] <= self.per_fault:
                    yield one[0]

    def without_a_model(self, task: Task) -> Rows:
        lines = written.written_for(task)
        for line in (line for line in lines if self.reword_clean and not line.faults):
            task = task.model_copy(update={"reworded": next(written.sound_openings(task, line, None, self.seed), None)})
        rows = () if self._only_changes else self._as_written(task, lines) if lines else self._by_rules(task)
        wanted = (row for row in rows if isinstance(row, Rejection) or is_wanted(row, self.faults))
        return [*wanted, *self._with_set_wordings(task), task]

    def _planned(self, task: Task, offered: Sequence[Fault], proposals: Sequence[Proposal]) -> list[Made | Rejection]:
        """A model that can propose faults is trusted on those that it left out."""

        def cases(faults: Sequence[Fault]) -> list[Made | Rejection]:
            return [*proved_cases(task, seed=self.seed, per_fault=self.per_fault, proposals=proposals, faults=faults)]

        made = cases(offered)
        held = [one for one in made if isinstance(one, tuple) and not one[0].opening and len(one[0].faults) == 1]
        declined = [fault for fault in offered if fault.proposed and all(one.fault != fault.name for one in proposals)]
        if len(held) < _ENOUGH_PROPOSALS or not declined:
            return made
        reasons = (skipped(task, fault.name, "implausible: the model did not propose it") for fault in declined)
        return [*cases([fault for fault in offered if fault not in declined]), *reasons]

    def _second_choices(self, task: Task, made: Sequence[Made | Rejection]) -> dict[str, Made]:
        """For each fault, the rules' case, unless another of its cases is on that slot."""
        found = {_name(one[0]): one for one in proved_cases(task, seed=self.seed) if isinstance(one, tuple)}
        for case, drafts in (one for one in made if isinstance(one, tuple) and self.per_fault > 1):
            if _name(case) in found and not place_of(drafts).isdisjoint(place_of(found[_name(case)][1])):
                del found[_name(case)]
        return found

    async def with_a_model(self, task: Task, model: Model, reader: Model | None) -> Rows:
        """Where the model fails, the rules' case of the same fault stands in."""
        proposals: list[Proposal] = []
        chosen = {*self.faults} if "composed" not in self.faults else set()
        offered = [fault for fault in all_faults() if not chosen or chosen & {fault.name, fault.family}]
        if model.prompts.uses("faults.jinja", "changes") and any(fault.proposed for fault in offered):
            task, proposals = await proposed(model, task, offered, per_fault=self.per_fault, draw=self.seed)
        made = await working_in(backend_of(task), lambda: self._planned(task, offered, proposals))
        second = await working_in(backend_of(task), lambda: self._second_choices(task, made)) if proposals else {}
        writer, rows = Writer(model, await Reader.of(reader, task) if reader else None, self.seed), Rows()
        for one in made:
            if isinstance(one, Rejection):
                rows.append(one)
            elif is_wanted(case := one[0], self.faults):
                other = None if case.opening else second.pop(_name(case), None)
                rows += await self._written(writer, [one, other] if other else [one])
        rows += await working_in(backend_of(task), lambda: self._with_set_wordings(task))
        return [*rows, task.model_copy(update={"reworded": await writer.clean(task)}) if self.reword_clean else task]

    async def _written(self, writer: Writer, tries: Sequence[Made]) -> Rows:
        for case, drafts in tries:
            try:
                openings = await writer.openings(case, drafts, self.variants)
            except Implausible:
                return [skipped(case.task, _name(case), "implausible: the model says that nobody would send it")]
            if openings:
                break
        rows: Rows = [with_opening(case, opening) for opening in openings]
        if len(openings) < self.variants and case.opening not in ("", *openings):
            rows.append(case.model_copy(update={"worded_by": "fallback"}))
        return rows or [skipped(case.task, _name(case), "no wording passed the checks")]
