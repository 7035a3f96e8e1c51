"""Making a sample's folder, and having a model label it."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any, Literal

from pydantic import create_model

from driftsim.annotation import store
from driftsim.annotation.questions import Question
from driftsim.annotation.rater_exports import rater_exports
from driftsim.annotation.sampling import Wanted
from driftsim.annotation.store import Item, Key, Label, Sample, Wording
from driftsim.core import writing
from driftsim.core.errors import InputError, ProviderError, UnusableOutput
from driftsim.jobs.options import Progress
from driftsim.models.model import standalone
from driftsim.models.pool import Limits, Pool
from driftsim.runs.folder import CACHE
from driftsim.runs.scheduling import run_in_order
from driftsim.studies.protocol import study_in


def make_sample(
    run: Path, out: Path, questions: Sequence[str], *, size: int, per_task: int, seed: int, wording: Wording | None
) -> tuple[Sample, Key]:
    sample, key = study_in(run).sample(run, questions, Wanted(size, per_task, seed, wording))
    # Copies of the old sample may be out with raters, even if no label is back yet.
    if (out / store.SAMPLE).exists() and store.read_sample(out)[1].id != sample.id:
        raise InputError(
            f"{out}: it holds another sample, whose labels need its key. Choose another --out, or delete it"
        )
    contents = {store.SAMPLE: sample.model_dump_json().encode(), store.KEY_FILE: key.model_dump_json().encode()}
    contents |= {f"{store.FOR_RATERS}/{name}": content for name, content in rater_exports(sample).items()}
    with writing.failures_named(out):
        own = writing.OwnFolder.claim(out, store.SAMPLE, store.OURS)
        there = own.files()  # A handout may have been filled in where it lies.
        for name in (name for name in contents if name not in there):
            own.write(name, contents[name])
        (out / store.LABELS).mkdir(exist_ok=True)
    return sample, key


async def judge(path: Path, model_name: str, limits: Limits, progress: Progress) -> Counter[str]:
    """How many answers were labelled, reused, unreadable or failed. Run it on the background loop."""
    folder, sample = store.read_sample(path)
    pool, outcomes = Pool(limits), Counter[str]()
    model = standalone("rater", model_name, pool)
    rater = f"{store.MODEL}{model.name.provider}/{model.name.model}"
    done = {(label.question, label.item) for label in store.read_labels(folder) if label.rater == rater}
    choices: Any = Literal
    shapes = {
        question.name: create_model("Label", label=(choices[tuple(question.choices)], ...))
        for question in sample.questions
    }

    async def rate(asked: tuple[Question, Item]) -> str:
        question, item = asked
        if (question.name, item.id) in done:
            return "reused"
        prompt = model.prompts.render("rater.jinja", question=question, turns=item.turns)
        try:
            answer = await model.structured(prompt, shapes[question.name], draw=None)
        except UnusableOutput:
            return "unreadable"
        except ProviderError:
            return "failed"
        store.save_label(folder, Label(rater=rater, item=item.id, question=question.name, **answer.model_dump()))
        return "labelled"

    def count(outcome: str) -> None:
        outcomes[outcome] += 1
        progress("Labels", outcomes.total(), len(sample.questions) * len(sample.items))

    try:
        pool.check(model.name, model.settings)
        pool.keep_records(folder / CACHE, lambda call: None)
        await run_in_order(product(sample.questions, sample.items), rate, count, concurrency=limits.concurrency)
    finally:
        await pool.close()
    return outcomes
