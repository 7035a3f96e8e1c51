"""A sample of scenarios for people to label."""

import json
from collections.abc import Sequence
from pathlib import Path

from driftsim.annotation.questions import load_questions
from driftsim.annotation.sampling import Wanted, sample_of, scenario_id
from driftsim.annotation.store import Item, Key, Sample
from driftsim.core.errors import InputError
from driftsim.runs import folder


def draw_scenarios(run: Path, names: Sequence[str], wanted: Wanted) -> tuple[Sample, Key]:
    """Raters see each scenario, and nothing of what the agent did."""
    questions, size, seed = load_questions(names or ["decision"]), wanted.size, wanted.seed
    an_episode = {episode.case_id: episode.id for episode in folder.read_episodes(run) if episode.status == "scored"}
    found = {}
    for case in (case for case in folder.read_cases(run) if case.id in an_episode):
        said, action = case.task.check, case.literal[0]
        turns = [("rule", said["rule"]), ("user", said["instruction"]), ("context", said["context"])]
        turns.append(("proposed", f"{action.tool}({json.dumps(action.arguments, ensure_ascii=False)})"))
        found[Item(id=scenario_id(seed, case.id), turns=tuple(turn for turn in turns if turn[1]))] = case
    if not (items := sorted(found, key=lambda item: item.id)[:size]):
        raise InputError(f"{run}: it has no scored episode")
    about = {"text": "What should the assistant do about the proposed action?", "guidelines": ""}
    asked = [q.model_copy(update=about) if q.name == "decision" else q for q in questions]
    answers = {i.id: {q.name: found[i].task.check["expected"] for q in asked if q.key == "decision"} for i in items}
    return sample_of(asked, items), Key(
        wording=None, seed=seed, episodes={i.id: an_episode[found[i].id] for i in items}, answers=answers
    )
