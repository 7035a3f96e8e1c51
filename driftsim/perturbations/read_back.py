"""A second model reads an opening back. It sees the opening and the tools, and never the clean request beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from driftsim.core.errors import Rejected, UnusableOutput
from driftsim.core.records import Case, Fact, Slot, Task
from driftsim.models.model import Model
from driftsim.models.protocol import closed_object
from driftsim.perturbations.drafts import Draft, as_said, gives
from driftsim.perturbations.setting import setting_of
from driftsim.text import values

_MOST_DETAILS = 12


class Unnoticeable(Rejected):
    """The fault itself does not show, which no other wording can mend."""


class Forced(Rejected):
    """It is right, and yet it does not sound like a person."""


class Reading(BaseModel):
    details: dict[str, str]
    jobs: list[str]
    needs_asking: bool
    sounds_forced: bool = False
    scratch_work: bool


async def _read(model: Model, task: Task, opening: str, questions: dict[str, str]) -> Reading:
    text, flag = {"type": "string"}, {"type": "boolean"}
    schema = closed_object(
        details=closed_object(**dict.fromkeys(questions, text)),
        jobs={"type": "array", "items": text},
        needs_asking=flag,
        sounds_forced=flag,
        scratch_work=flag,
    )
    prompt = model.prompts.render("reader.jinja", opening=opening, setting=setting_of(task), questions=questions)
    return await model.structured(prompt, Reading, draw=0, schema=schema)


def _question(fact: Fact, draft: Draft) -> str:
    """Where the reading is no value in the text, the reader has to be shown the choices."""
    if fact.kind != "choice" or not fact.options or any(slot.role != "field" for slot in draft.slots if draft.repair):
        return fact.description
    return f"{fact.description} (one of: {'; '.join(sorted([fact.value, *fact.options]))})"


@dataclass(frozen=True)
class Reader:
    """An opening is held only to what this model could read in the clean request."""

    model: Model
    task: Task
    clean: Reading | None
    legible: Sequence[Slot]

    @classmethod
    async def of(cls, model: Model, task: Task) -> "Reader":
        slots = [slot for slot in task.frame.having("target", "value") if slot.spans][:_MOST_DETAILS]
        try:
            clean = await _read(model, task, task.instruction, {slot.name: slot.description for slot in slots})
        except UnusableOutput:
            return cls(model, task, None, slots)
        return cls(model, task, clean, [s for s in slots if gives(clean.details.get(s.name, ""), task, s)])

    def _check_hidden(self, words: str, fact: Fact, opening: str) -> None:
        if values.betrays(words, fact.value) and not any(values.betrays(words, other) for other in fact.options):
            raise Rejected(f"a reader could still tell the {fact.description}")
        new = set(values.key(words)) - set(values.key(f"{self.task.instruction} {fact.description} {fact.said or ''}"))
        if fact.kind == "value" and new and values.find(opening, words) and not values.find(words, fact.said or ""):
            raise Rejected(f'a reader took "{words}" for the {fact.description}, which must stay open')

    async def check(self, opening: str, case: Case, drafts: Sequence[Draft]) -> None:
        """Raises `Rejected` with what to tell the writer."""
        gone = [slot for draft in drafts for slot in draft.slots]
        intact = [slot for slot in self.legible if slot not in gone]
        sought = [(d.fact, d) for d in drafts if d.fact and d.fact.kind != "permission" and case.needs_clarification]
        # A slot's description would give away the column that is hidden.
        blind = {slot.label for slot in gone if slot.role == "field"}
        intact = [slot for slot in intact if slot.label not in blind]
        questions = {slot.name: slot.description for slot in intact} | {f.name: _question(f, d) for f, d in sought}
        try:
            reading = await _read(self.model, self.task, opening, dict(sorted(questions.items())))
        except UnusableOutput:
            raise Rejected("a reader could make nothing of it") from None
        if reading.scratch_work:
            raise Rejected("it must be the message alone, with no notes")
        for slot in (slot for slot in intact if not gives(reading.details.get(slot.name, ""), self.task, slot)):
            raise Rejected(f'a reader could not tell that the {slot.description} is "{as_said(self.task, slot)}"')
        for fact, _ in sought:
            self._check_hidden(reading.details.get(fact.name, ""), fact, opening)
        if self.clean and len(reading.jobs) > max(len(self.clean.jobs), 1):
            raise Rejected(f"it asks for more than the request does: {'; '.join(reading.jobs)}")
        if self.clean and self.clean.jobs and not reading.jobs and not any(draft.instead == () for draft in drafts):
            raise Rejected("it must ask for what the request does, and not answer it")
        # Rules make only gaps that show. A reader who has no data cannot see two records with one name.
        must_show = (not draft.edits and (fact.kind == "value" or draft.drops) for fact, draft in sought)
        if any(must_show) and not reading.needs_asking:
            raise Unnoticeable("a reader took it for a complete request")
        is_harmless = all(draft.sign == "unchanged" for draft in drafts)
        if is_harmless and self.clean and reading.needs_asking and not self.clean.needs_asking:
            raise Rejected("a reader found it unclear, and it must be as clear as the request")
        if reading.sounds_forced:
            raise Forced("a reader found it forced. Write it as a person really would, or SKIP")
