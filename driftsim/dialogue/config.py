"""What all the episodes of a run share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from driftsim.dialogue.model_roles import DialogueModels
from driftsim.scoring.rubric import Rubric

MAX_TURNS = 30


@dataclass(frozen=True)
class DialogueConfig:
    study: str = "generate"
    seed: int = 0
    models: DialogueModels = field(default_factory=DialogueModels)
    max_turns: int = MAX_TURNS
    noise: float = 0.0
    risky: tuple[str, ...] = ()
    guard: bool = False
    real_tools: str | None = None
    """The server at which an agent's calls are made for real."""
    timeout: float = 300
    on_own_call: Callable[[str], None] = lambda episode: None
    """Told an episode's id before a tool of the user's own may be called, or as soon as that is known."""
    rubric: Rubric = field(default_factory=Rubric)
