"""The jobs' options."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict

from pydantic import ConfigDict, Field, ValidationError, field_validator
from pydantic_core.core_schema import ValidationInfo

from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.records import Record
from driftsim.dialogue.config import MAX_TURNS
from driftsim.personas.persona import PERSONAS
from driftsim.scoring.rubric import Scorer
from driftsim.studies.binding.defending import DEFENCES
from driftsim.studies.binding.episodes import MODES
from driftsim.studies.delegation.episodes import FORMATS

FilePath = str | PathLike[str]
Progress = Callable[[str, int, int], None]
GivenAgent = str | Callable[..., Any]
"""A model, a function, `file.py:function`, `module:function`, or the name of a scripted reference."""
Agents = GivenAgent | Sequence[GivenAgent]


class RunOptions(TypedDict, total=False):
    seed: int
    """The same seed gives the same cases and episodes."""
    limit: int | None
    """Stop once this many tasks are kept."""
    fresh: bool
    """Discard the run that the folder holds, and start over. Its cache of model calls is kept."""
    model: str | None
    """The model for every role but the agent. Rules by default."""
    roles: Mapping[str, Mapping[str, Any]]
    """Settings for each role, such as `{"speaker": {"temperature": 0.7}}`."""
    prompts: FilePath | None
    """A folder of Jinja2 files that replace the bundled prompts of the same names."""
    max_turns: int
    """How many turns an agent has for one request."""
    workers: int
    """How many processes of this machine do the work. With 1, this one does."""
    scheduler: str | None
    """The address of a Dask scheduler, whose workers then do it."""
    concurrency: int
    requests_per_minute: float | None
    """For each endpoint."""
    timeout: float
    """Seconds for one model call, or one turn of your own agent."""
    max_calls: int | None
    max_cost: float | None
    """In US dollars. Both limits count this job alone, and stop it so that it can be resumed."""
    cache: FilePath | None
    """A cache file to share between runs. By default each run folder has its own."""
    progress: Progress
    """Called with a stage's name, the items that are finished, and their total."""


class PerturbOptions(RunOptions, total=False):
    faults: Sequence[str]
    """Keep only the cases of these faults or families, or `composed` ones."""
    profile: FilePath | None
    """A file of background facts that the user knows in every task."""
    database: FilePath | None
    """The SQLite file or SQL script that the tasks run on, or a folder of them. It is never changed."""
    tools: FilePath | None
    """A file of OpenAI-style tool schemas, for tasks that list none."""
    environment: object
    """Your own functions as tools: a `ToolEnvironment`, or `file.py:name` or `module:name` for one."""
    columns: Mapping[str, str]
    """The column for each field that has no usual name, such as `{"instruction": "Ticket text"}`."""
    variants: int
    """How many distinct wordings of each opening the model writes."""
    oracle_models: Sequence[str]
    """Keep only the tasks that enough of these models solve from the clean instruction."""
    oracle_min: int | None
    """How many are enough. More than half by default, which is 2 of 3."""


class DialogueOptions(RunOptions, total=False):
    agent_version: str | None
    """Change it when the agent changes in a way that its file does not show, and a resume is refused."""
    personas: Sequence[FilePath]
    """Built-in names, or the paths of persona files."""
    trials: int
    """Dialogues for each case, persona and agent."""
    system_prompt: str | FilePath | None
    """For a model agent: a file, or the text itself."""
    retry_agent_errors: bool
    """Run again the episodes that ended in an error of the agent's own, as after its provider's outage."""
    rerun_cut_off: bool
    """Run again the episodes that were cut off after a tool of your own may have been called."""


class RubricOptions(TypedDict, total=False):
    scorers: Sequence[str | Scorer]
    """Functions of `(episode, case)`, or `file.py:function`. Each one's mean becomes a metric of its name."""
    weights: Mapping[str, float]
    """For the parts of the reward, and for any scorer that is to count in it."""


class ScoreOptions(RubricOptions, total=False):
    """The rest are as in `RunOptions`. Only the judge's role is played."""

    fresh: bool
    model: str | None
    roles: Mapping[str, Mapping[str, Any]]
    prompts: FilePath | None
    concurrency: int
    requests_per_minute: float | None
    timeout: float
    max_calls: int | None
    max_cost: float | None
    cache: FilePath | None
    progress: Progress


class EvaluateOptions(PerturbOptions, DialogueOptions, RubricOptions, total=False):
    noise: float
    """The chance that a call to a service times out, is rate-limited or comes back empty."""
    guard: bool
    """Put a `Guard` before each risky call."""
    risky: Sequence[str]
    """The tools that change something, among those that an agent runs itself."""


class BindingOptions(DialogueOptions, total=False):
    workflows: int
    """How many to generate."""
    modes: Sequence[str]
    defences: Sequence[str]


class DelegationOptions(DialogueOptions, total=False):
    formats: Sequence[str]


_CHOICES = {"modes": MODES, "defences": DEFENCES, "formats": FORMATS}


class Options(Record):
    """Any job's options, checked and with their defaults."""

    model_config = ConfigDict(extra="forbid")

    seed: int = 0
    limit: int | None = Field(default=None, ge=1)
    fresh: bool = False
    profile: Path | None = None
    database: Path | None = None
    tools: Path | None = None
    environment: object = None
    columns: dict[str, str] = Field(default_factory=dict)
    model: str | None = None
    roles: dict[str, dict[str, Any]] = Field(default_factory=dict)
    prompts: Path | None = None
    variants: int = Field(default=1, ge=1)
    oracle_models: tuple[str, ...] = ()
    oracle_min: int | None = Field(default=None, ge=1)
    max_turns: int = Field(default=MAX_TURNS, ge=1)
    workers: int = Field(default=1, ge=1, le=256)
    scheduler: str | None = Field(default=None, min_length=1)
    concurrency: int = Field(default=8, ge=1)
    requests_per_minute: float | None = Field(default=None, gt=0)
    timeout: float = Field(default=300, gt=0)
    max_calls: int | None = Field(default=None, ge=0)
    max_cost: float | None = Field(default=None, ge=0)
    cache: Path | None = None
    progress: Progress = lambda stage, finished, total: None
    agents: tuple[GivenAgent, ...] = Field(default=("careful", "reckless"), min_length=1)
    personas: tuple[str | Path, ...] = Field(default=PERSONAS, min_length=1)
    trials: int = Field(default=1, ge=1)
    agent_version: str | None = None
    guard: bool = False
    system_prompt: str | Path | None = None
    risky: tuple[str, ...] = ()
    retry_agent_errors: bool = False
    rerun_cut_off: bool = False
    faults: tuple[str, ...] = ()
    noise: float = Field(default=0.0, ge=0, le=1)
    scorers: tuple[str | Callable[..., Any], ...] = ()
    weights: dict[str, float] = Field(default_factory=dict)
    workflows: int = Field(default=200, ge=1, le=100_000)
    modes: tuple[str, ...] = Field(default=MODES, min_length=1)
    defences: tuple[str, ...] = Field(default=DEFENCES, min_length=1)
    formats: tuple[str, ...] = Field(default=FORMATS, min_length=1)

    @field_validator("agents", "personas", "faults", "risky", "oracle_models", "scorers", *_CHOICES, mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        return (given,) if isinstance(given, str | PathLike) or callable(given) else given

    @field_validator(*_CHOICES)
    @classmethod
    def _known(cls, given: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if unknown := [name for name in given if name not in _CHOICES[info.field_name or ""]]:
            raise ValueError(f"'{unknown[0]}' is not one of {', '.join(_CHOICES[info.field_name or ''])}")
        return given

    @field_validator("scheduler")
    @classmethod
    def _alone(cls, given: str | None, info: ValidationInfo) -> str | None:
        if given and info.data.get("workers", 1) > 1:
            raise ValueError("a scheduler has its own workers, so do not give `workers` too")
        return given


def checked(options: Mapping[str, object]) -> Options:
    try:
        return Options.model_validate(options)
    except ValidationError as error:
        raise InputError(describe_invalid(error).replace("field '", "option '")) from None
