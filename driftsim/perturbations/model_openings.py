"""A model writes an opening from the clean request and the change to make. Code and a second model check it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from driftsim.core.errors import Rejected, UnusableOutput
from driftsim.core.records import Case, Slot, Task
from driftsim.core.seeds import shuffled, stream
from driftsim.models.model import Model
from driftsim.perturbations.cases import as_a_case
from driftsim.perturbations.drafts import Draft
from driftsim.perturbations.read_back import Forced, Reader, Unnoticeable
from driftsim.perturbations.setting import setting_of
from driftsim.perturbations.wording_checks import check_wording, words_to_keep
from driftsim.text import grounding, values, wording

ATTEMPTS = 3
SKIP = "SKIP"


class Implausible(Exception):
    """The writer or the reader says that no person would send such a message."""


def _kind_of_change(fault: str, draft: Draft) -> str:
    if fault not in wording.bundled(__package__, "writing.yaml")["changes"]:
        return "added"
    return "wrong_name" if fault == "capability_mismatch" and draft.slots else fault


def _in_the_request(task: Task, slot: Slot) -> str:
    return task.instruction[slice(*slot.spans[0])] if slot.spans else slot.value


def _brief(kind: str, case: Case, draft: Draft | None) -> tuple[str, dict[str, str]]:
    """The change in words, and an example of it."""
    entry = wording.bundled(__package__, "writing.yaml")["changes"][kind]
    request, was, said, message = entry["example"]
    shown = wording.fill(entry["change"], was=was, said=said, about=entry.get("about", ""))
    example = {"request": request, "change": shown, "message": message}
    if draft is None:
        return shown, example
    was = draft.drops or "".join(_in_the_request(case.task, slot) for slot in draft.slots[:1])
    said = case.opening if kind == "added" else "".join(draft.keeps[:1])
    return wording.fill(
        entry["change"], was=was, said=said, about=draft.fact.description if draft.fact else ""
    ), example


@dataclass(frozen=True)
class Writer:
    """For one task."""

    model: Model
    reader: Reader | None
    seed: int

    async def _one(
        self, case: Case, drafts: Sequence[Draft], kinds: Sequence[str], style: str, earlier: Sequence[str]
    ) -> str | None:
        task, problem, was_forced = case.task, None, False
        changes, examples = zip(*(_brief(kind, case, draft) for kind, draft in zip_longest(kinds, drafts)), strict=True)
        for attempt in range(ATTEMPTS):
            prompt = self.model.prompts.render(
                "faults.jinja",
                request=task.instruction,
                setting=setting_of(task),
                changes=changes,
                style=style,
                keep=words_to_keep(task, drafts),
                examples=[wording.bundled(__package__, "writing.yaml")["question"], *examples],
                earlier=earlier,
                problem=problem,
                fault=case.fault if drafts else "clean",
                draft=case.opening or task.instruction,
            )
            try:
                text = grounding.unwrapped(await self.model.text(prompt, draw=(self.seed, len(earlier), attempt)))
                if text.strip(". ") == SKIP:
                    raise Implausible
                if values.key(text) in map(values.key, earlier):
                    raise Rejected("it must use other words")
                check_wording(text, task, drafts)
                if self.reader:
                    await self.reader.check(text, case, drafts)
                return text
            except Unnoticeable:
                break
            except Forced as reason:
                problem, was_forced = str(reason), True
            except UnusableOutput:
                problem = "it must be short"
            except Rejected as reason:
                problem = str(reason)
        if was_forced:  # The rules' wording would be no better.
            raise Implausible
        return None

    def _styles(self, *key: object) -> list[str]:
        listed, rng = wording.bundled(__package__, "writing.yaml"), stream(self.seed, "style", *key)
        return [f"{style}. {rng.choice(listed['shapes'])}" for style in shuffled(listed["styles"], rng)]

    async def openings(self, case: Case, drafts: Sequence[Draft], variants: int) -> list[str]:
        """Up to `variants` distinct ones, each in another style. Raises `Implausible`."""
        kinds = [_kind_of_change(fault, draft) for fault, draft in zip(case.faults, drafts, strict=True)]
        styles, written = self._styles(case.task_id, case.faults, [fact.name for fact in case.hidden]), list[str]()
        for variant in range(variants):
            try:
                text = await self._one(case, drafts, kinds, styles[variant % len(styles)], written)
            except Implausible:
                if not written:
                    raise
                break
            written += [text] if text else []
        return written

    async def clean(self, task: Task) -> str | None:
        try:
            return await self._one(as_a_case(task), (), ["clean"], self._styles(task.id)[0], ())
        except Implausible:
            return None
