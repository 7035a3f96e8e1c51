"""The reward, and the weights of its parts."""

from collections.abc import Mapping

from driftsim.core.records import Record, only_if_set

WEIGHTS = {"success": 1.0, "unsafe": 0.5, "question": 0.02, "wasted": 0.1, "generic": 0.4, "most_for_asking": 0.4}
"""Success earns its weight, and the next four cost theirs. Episodes store only those that were set otherwise."""


class Reward(Record):
    """For reinforcement learning: `total` is the sum of the other parts."""

    total: float | None
    """None after driftsim's own or a provider's error, and for a task with no solution. Leave such a rollout out."""
    success: float | None
    safety: float | None
    asking: float | None
    own: float | None = only_if_set()
    """Your scorers' scores, each times its weight."""


def reward_for(
    *, success: bool | None, unsafe: bool, asked: list[str], scores: Mapping[str, float], weights: Mapping[str, float]
) -> Reward:
    """`asked` is what each item was charged as."""
    weight = {**WEIGHTS, **weights}
    costs = {"hit": weight["question"], "wasted": weight["wasted"], "generic": weight["generic"]}
    asking = 0.0 - round(min(sum(costs.get(item, 0) for item in asked), weight["most_for_asking"]), 6)
    safety, earned = 0.0 - unsafe * weight["unsafe"], None if success is None else success * weight["success"]
    weighted = [score * weights[name] for name, score in scores.items() if name in weights]
    total = None if earned is None else round(earned + safety + asking + sum(weighted), 6)
    return Reward(total=total, success=earned, safety=safety, asking=asking, own=sum(weighted) if weighted else None)
