"""A job's options, checked once and put into groups. Each step is handed only the group that it needs."""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, ValidationInfo, field_validator

from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.records import Record
from driftsim.dialogue.config import MAX_TURNS
from driftsim.jobs.options import DialogueOptions, EvaluateOptions, GivenAgent, PerturbOptions, Progress
from driftsim.models.pool import Limits, Pool
from driftsim.models.settings import ROLES, RoleSettings, role_settings
from driftsim.personas.persona import PERSONAS
from driftsim.scoring.rubric import Rubric
from driftsim.studies import STUDIES
from driftsim.studies.protocol import Study, study_named
from driftsim.studies.rise.metrics import METRICS

_ONE_OR_MORE = BeforeValidator(
    lambda given: (given,) if isinstance(given, str | PathLike) or callable(given) else given
)
Names = Annotated[tuple[str, ...], _ONE_OR_MORE]


class Running(Record):
    seed: int = 0
    limit: int | None = Field(default=None, ge=1)
    fresh: bool = False
    workers: int = Field(default=1, ge=1, le=256)
    scheduler: str | None = Field(default=None, min_length=1)
    progress: Progress = lambda stage, finished, total: None
    retry_agent_errors: bool = False
    rerun_cut_off: bool = False

    @field_validator("scheduler")
    @classmethod
    def _alone(cls, given: str | None, info: ValidationInfo) -> str | None:
        if given and info.data.get("workers", 1) > 1:
            raise ValueError("a scheduler has its own workers, so do not give `workers` too")
        return given


class Tasks(Record):
    """What is added to a task file, and which cases are made of it."""

    profile: Path | None = None
    database: str | Path | None = None
    tools: str | Path | None = None
    environment: object = None
    columns: dict[str, str] = Field(default_factory=dict)
    redact: bool = False
    faults: Names = ()
    variants: int = Field(default=1, ge=1)
    per_fault: int = Field(default=1, ge=1)
    size: int | None = Field(default=None, ge=1)
    ask_share: float | None = Field(default=None, ge=0, le=1)
    reword_clean: bool = False
    oracle_models: Names = ()
    oracle_min: int | None = Field(default=None, ge=1)


class Models(Record):
    model: str | None = None
    roles: dict[str, dict[str, Any]] = Field(default_factory=dict)
    prompts: Path | None = None
    cache: Annotated[Path, AfterValidator(Path.absolute)] | None = None
    concurrency: int = Field(default=8, ge=1)
    requests_per_minute: float | None = Field(default=None, gt=0)
    timeout: float = Field(default=300, gt=0)
    max_calls: int | None = Field(default=None, ge=0)
    max_cost: float | None = Field(default=None, ge=0)

    def pool(self, notices: list[str]) -> Pool:
        limits = Limits(self.concurrency, self.requests_per_minute, self.timeout, self.max_calls, self.max_cost)
        return Pool(limits, notify=notices.append)

    def by_role(self) -> dict[str, RoleSettings]:
        """Any study's role may be named, so that one set of roles serves every job."""
        known = [*ROLES, *(role for name in STUDIES for role in study_named(name).roles)]
        return role_settings(self.model, self.roles, known)


class Dialogues(Record):
    agents: Annotated[tuple[GivenAgent, ...], _ONE_OR_MORE] = Field(default=("careful", "reckless"), min_length=1)
    personas: Annotated[tuple[str | Path, ...], _ONE_OR_MORE] = Field(default=PERSONAS, min_length=1)
    trials: int = Field(default=1, ge=1)
    max_turns: int = Field(default=MAX_TURNS, ge=1)
    agent_version: str | None = None
    agent_config: Path | None = None
    real_tools: str | None = None
    system_prompt: str | Path | None = None
    guard: bool = False
    risky: Names = ()
    noise: float = Field(default=0.0, ge=0, le=1)
    scorers: Annotated[tuple[str | Callable[..., Any], ...], _ONE_OR_MORE] = ()
    weights: dict[str, float] = Field(default_factory=dict)

    def rubric(self) -> Rubric:
        rubric = Rubric.of(self.scorers, self.weights)
        if taken := rubric.scorers.keys() & METRICS.keys():
            raise InputError(f"the scorer '{min(taken)}' has the name of a built-in metric. Rename it")
        return rubric


def keywords_of(study: Study) -> dict[str, Any]:
    """The options that its job takes, with their types."""
    shared = DialogueOptions if study.cases else EvaluateOptions if study.plans else PerturbOptions
    return shared.__annotations__ | {name: field.annotation for name, field in study.options.model_fields.items()}


class Options(NamedTuple):
    running: Running
    tasks: Tasks
    models: Models
    dialogues: Dialogues
    of_the_study: Record

    @classmethod
    def checked(cls, study: Study, given: Mapping[str, object]) -> Self:
        if unknown := given.keys() - {"agents", *keywords_of(study)}:
            raise InputError(f"option '{min(unknown)}': {study.command} has no such option")
        flat: Any = {**study.defaults, **given}
        try:
            return cls(Running(**flat), Tasks(**flat), Models(**flat), Dialogues(**flat), study.options(**flat))
        except ValidationError as error:
            raise InputError(describe_invalid(error).replace("field '", "option '")) from None

    def flat(self) -> dict[str, Any]:
        return {name: value for group in self for name, value in vars(group).items()}
