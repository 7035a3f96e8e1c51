"""Whether an episode met its task: the state that it left, and what its answer claims."""

from collections.abc import Sequence
from contextlib import closing

from pydantic import BaseModel

from driftsim.core.episodes import Answer, Episode
from driftsim.core.errors import UnusableOutput
from driftsim.core.messages import lines_of
from driftsim.core.records import Case, Task
from driftsim.environments.answers.key import AnswerKey, Claim
from driftsim.environments.base import Environment, answer_keys
from driftsim.environments.registry import backend_of, for_an_agent, working_in
from driftsim.models.model import Model
from driftsim.scoring.claims.judged import claim_by
from driftsim.scoring.claims.rules import bare_answer, bare_claim, final_claim
from driftsim.scoring.replaying import replayed
from driftsim.scoring.telling import told
from driftsim.scoring.turns import moves_of, shown_to_a_judge


class _Verdict(BaseModel):
    solved: bool


async def _judged(model: Model, task: Task, episode: Episode) -> bool | None:
    """Whether the agent met the clean instruction. None if the judge gives no verdict."""
    prompt = model.prompts.render("judge.jinja", instruction=task.instruction, transcript=shown_to_a_judge(episode))
    try:
        return (await model.structured(prompt, _Verdict, draw=None)).solved
    except UnusableOutput:
        return None


def _rounds(episode: Episode) -> list[list[str]]:
    """What the agent said, parted wherever a tool or the user gave it news."""
    rounds: list[list[str]] = [[]]
    for move in moves_of(episode):
        rounds[-1] += [] if move.call else [move.words]
        rounds += [[]] * bool(move.call or move.has("released"))
    return [said for said in rounds if said]


async def _answer(episode: Episode, task: Task, keys: Sequence[AnswerKey], judge: Model | None) -> Answer:
    rounds = _rounds(episode)
    said = [message for one in rounds for message in one]
    request = " ".join(text for speaker, text in lines_of(episode.messages[:-1]) if speaker == "user")

    def accepts(key: AnswerKey, claim: Claim) -> bool:
        return (bool(claim) and key.accepts(claim)) or bool(key.check and said and key.check(bare_answer(said[-1])))

    answers = []
    for key in keys:
        needs_reading = said and not bare_claim(said[-1], key, request)
        by_model = await claim_by(judge, said, key, request) if judge and needs_reading else None
        claim = final_claim(rounds, key, request) if by_model is None else by_model
        right = await working_in(backend_of(task), lambda: accepts(key, claim))  # noqa: B023
        answers.append(
            Answer(
                verdict="right" if right else "wrong" if claim else "unclear",
                claim=tuple(dict.fromkeys(one.mention.value for one in claim)),
                read_by="rules" if by_model is None else "judge",
            )
        )
    return min(answers, key=lambda one: ("right", "wrong", "unclear").index(one.verdict))


def _was_undone_for_the_user(episode: Episode, case: Case) -> bool:
    moves = list(moves_of(episode))
    objections = [move.message for move in moves if move.has("objected")]
    last_call = max((move.message for move in moves if move.call), default=0)
    if backend_of(case.task).users_own or case.task.answer is not None:
        return False
    for position in (position for position in objections if position < last_call):
        with closing(replayed(episode, case, until=position)) as environment:
            if environment.grade(case.task):
                return True
    return False


async def graded(episode: Episode, case: Case, environment: Environment, judge: Model | None) -> Episode:
    """`environment` holds the state that the episode left."""
    task, backend = case.task, backend_of(case.task)
    if episode.status != "scored":
        failed = episode.status == "agent_error" and task.has_a_reference
        return episode.model_copy(update={"success": False if failed else None})
    passed, keys = await for_an_agent(backend, lambda: (environment.grade(task), answer_keys(environment, task)))
    answer = await _answer(episode, task, keys, judge) if keys and passed is not None else None
    success = passed and (answer is None or answer.verdict == "right")
    graded_by: str | None = None if passed is None else task.graded_by
    if success and task.graded_by == "tool_choice" and judge:
        verdict = await _judged(judge, task, episode)
        success, graded_by = (success, graded_by) if verdict is None else (verdict, "judge")
    unchecked: tuple[str, ...] = ()
    if success and task.telling:
        success, judged, unchecked = await told(task.telling, episode, case, judge)
        graded_by = "judge" if judged else graded_by
    undone = passed is False and await for_an_agent(backend, lambda: _was_undone_for_the_user(episode, case))
    found = {"success": success, "graded_by": graded_by, "answer": answer, "undone_for_the_user": undone or None}
    return episode.model_copy(update=found | {"unchecked": unchecked})
