"""A model's second opinion on the items that the rules were unsure of. It sees no fact's value."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, create_model

from driftsim.core.errors import UnusableOutput
from driftsim.models.model import Model
from driftsim.simulator.sentences import sentences
from driftsim.simulator.turns import Heard, Request, Topics

MAX_QUESTION_CHARACTERS = 500


@lru_cache(maxsize=256)
def _shape(names: tuple[str, ...]) -> type[BaseModel]:
    one_name: Any = Literal[names]
    return create_model("Asked", __config__=ConfigDict(extra="forbid"), asked=(list[one_name], ...))


def _merged(heard: Heard, names: list[str]) -> Heard:
    """The model settles the doubts and nothing else."""
    requests = list(heard.requests)
    doubts = [doubt for doubt in heard.doubts if doubt is None or doubt in requests]
    requests = [request for request in requests if request not in doubts]
    names = [name for name in dict.fromkeys(names) if all(request.fact != name for request in requests)]
    if len(names) > len(doubts):
        return heard  # It heard more than was said, so none of its answer can be trusted.
    for doubt in sorted(doubts, key=lambda doubt: not (doubt and doubt.fact in names)):
        name = doubt.fact if doubt and doubt.fact in names else next(iter(names), None)
        if name is not None:
            names.remove(name)
        if doubt or name:
            requests.append(replace(doubt or Request(None), fact=name))
    return replace(heard, requests=tuple(requests), act=None if requests and heard.act == "unclear" else heard.act)


async def listen_again(model: Model, turn: str, heard: Heard, topics: Topics, *, draw: object) -> Heard:
    if not heard.doubts or not topics:
        return heard
    question = " ".join(sentence.text for sentence in sentences(turn) if sentence.act == "request") or turn
    facts = [{"name": topic.name, "description": topic.description} for topic in topics]
    prompt = model.prompts.render("listener.jinja", facts=facts, question=question[-MAX_QUESTION_CHARACTERS:])
    try:
        answer = await model.structured(prompt, _shape(tuple(topic.name for topic in topics)), draw=draw)
    except UnusableOutput:
        return heard
    return _merged(heard, answer.model_dump()["asked"])
