"""Drawing a seeded, stratified and blind sample of a run's dialogues."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from driftsim.annotation.questions import Question, load_questions
from driftsim.annotation.store import Item, Key, Sample, Wording
from driftsim.core.episodes import RETRIED, Episode
from driftsim.core.errors import InputError
from driftsim.core.messages import lines_of
from driftsim.core.records import Case
from driftsim.core.seeds import digest
from driftsim.runs import folder

_RESULT_CHARACTERS, _TURN_CHARACTERS = 200, 3_000


class Wanted(NamedTuple):
    size: int
    per_task: int
    seed: int
    wording: Wording | None


Sampler = Callable[[Path, Sequence[str], Wanted], tuple[Sample, Key]]
"""From a run and the names or files of the questions."""


class _Candidate(NamedTuple):
    rank: str
    task: str
    episode: str


def _wording(episode: Episode) -> Wording | None:
    """None unless the user replied to something, and all in one kind of wording."""
    replied = any(event.kind in ("asked", "released", "approved", "misunderstood") for event in episode.events)
    by_model = {event.detail == "model" for event in episode.events if event.kind == "spoke"}
    usable = (
        replied
        and episode.condition not in ("oracle", "perturbed")
        and episode.status not in RETRIED
        and len(by_model) == 1
    )
    return None if not usable else "model" if True in by_model else "rules"


def _item(episode: Episode, seed: int) -> Item:
    turns = []
    for speaker, text in lines_of(episode.messages):
        is_speech = speaker in ("user", "agent")
        limit, text = (_TURN_CHARACTERS, text) if is_speech else (_RESULT_CHARACTERS, " ".join(text.split()))
        turns.append((speaker, text if len(text) <= limit else f"{text[:limit]} [...]"))
    # It starts with a letter, so that a spreadsheet never reads it as a number.
    return Item(id=f"d{digest(seed, episode.id, turns)[:11]}", turns=tuple(turns))


def _truths(episode: Episode, case: Case) -> dict[str, str | None]:
    only_leave = all(fact.kind == "permission" for fact in case.hidden)
    single = len(case.faults) == 1
    return {
        "persona": episode.persona,
        "family": case.family if single else None,
        "fault": case.fault if single else None,
        "decision": "act" if not case.needs_clarification else "ask" if only_leave else "request",
        "success": None if episode.success is None else "yes" if episode.success else "no",
    }


def _in_turn(strata: dict[tuple[str, str], list[_Candidate]], per_task: int) -> Iterator[str]:
    """The next comes from the persona, and then the family, that has had the fewest."""
    taken, queues = (
        Counter[object](),
        {stratum: sorted(found, reverse=True) for stratum, found in sorted(strata.items())},
    )
    while queues:
        stratum = min(queues, key=lambda one: (taken[one[0]], taken[one], taken[None, one[1]]))
        queue = queues[stratum]
        while queue and taken["task", queue[-1].task] >= per_task:
            queue.pop()
        if not queue:
            del queues[stratum]
            continue
        taken.update([stratum[0], stratum, (None, stratum[1]), ("task", queue[-1].task)])
        yield queue.pop().episode


def sample_of(asked: Sequence[Question], items: Sequence[Item]) -> Sample:
    return Sample(id=digest([one.model_dump() for one in (*asked, *items)]), questions=tuple(asked), items=tuple(items))


def draw(run: Path, names: Sequence[str], wanted: Wanted) -> tuple[Sample, Key]:
    """By default the wording is a model's, if the run has any."""
    questions, (size, per_task, seed, wording) = load_questions(names), wanted
    folder.read_manifest(run)
    cases, seen = {case.id: case for case in folder.read_cases(run)}, set[str]()
    strata: dict[Wording, dict[tuple[str, str], list[_Candidate]]] = defaultdict(lambda: defaultdict(list))
    for episode in folder.read_episodes(run):
        if (
            (kind := _wording(episode))
            and episode.case_id in cases
            and (content := digest(episode.transcript)) not in seen
        ):
            seen.add(content)
            family = _truths(episode, cases[episode.case_id])["family"] or "composed"
            strata[kind][episode.persona, family].append(
                _Candidate(digest(seed, episode.id), episode.task_id, episode.id)
            )
    wording = wording or ("model" if "model" in strata else "rules")
    if wording not in strata:
        raise InputError(f"{run}: it has no dialogue in which the user replied, with every reply worded by {wording}")
    chosen = {episode for episode, _ in zip(_in_turn(strata[wording], per_task), range(size), strict=False)}
    episodes = {_item(episode, seed): episode for episode in folder.read_episodes(run) if episode.id in chosen}
    items = sorted(episodes, key=lambda item: item.id)

    # A persona of the user's own must be among the choices.
    personas = dict.fromkeys(sorted(episode.persona for episode in episodes.values()), "")
    asked = [
        q.model_copy(update={"choices": personas | q.choices})
        if q.key == "persona" and personas.keys() - q.choices
        else q
        for q in questions
    ]
    answers = {}
    for item in items:
        truths = _truths(episodes[item], cases[episodes[item].case_id or ""])
        answers[item.id] = {q.name: truth for q in asked if (truth := truths.get(q.key or "")) and truth in q.choices}
    return sample_of(asked, items), Key(
        wording=wording, seed=seed, episodes={item.id: episodes[item].id for item in items}, answers=answers
    )


def scenario_id(seed: int, case: str | None) -> str:
    """For an item that shows a case, and nothing of what the agent did."""
    return f"d{digest(seed, case)[:11]}"


def still_in(run: Path, sample: Sample, key: Key) -> set[str]:
    """The items that show what the run now holds. After `--fresh`, an episode's id may stand for another dialogue."""
    shown = {key.episodes.get(item.id): item for item in sample.items}
    return {
        item.id
        for episode in folder.read_episodes(run)
        if (item := shown.get(episode.id))
        and (item.turns == _item(episode, key.seed).turns or item.id == scenario_id(key.seed, episode.case_id))
    }
