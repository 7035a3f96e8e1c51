"""What a job returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from driftsim.reports.parts import AnyReport


@dataclass(frozen=True)
class Usage:
    """The paid calls of one role, over the whole run."""

    calls: int
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    """In US dollars. Like the token counts, it is None as soon as one call's is unknown."""
    cached_tokens: int = 0
    """Those of the input that the provider read from its own cache."""


@dataclass(frozen=True, kw_only=True)
class Summary:
    """What a job left in its run folder."""

    folder: Path
    tasks: int
    cases: int
    unverified_cases: int
    planned: int
    scored: int
    errored: int
    """Episodes, as are the two before it."""
    cut_off: int
    """Episodes that were not run again, because a tool of your own may already have been called."""
    unfinished_tasks: int
    """Tasks on which a model call failed. The same job again tries them."""
    reused_tasks: int
    reused_episodes: int
    """What the folder held already."""
    cached_calls: int
    usage: Mapping[str, Usage]
    """By role."""
    notices: Sequence[str]
    report: AnyReport | None = field(repr=False)
    """The metrics, if the job held dialogues."""
