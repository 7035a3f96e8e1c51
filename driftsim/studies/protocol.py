"""What the rest of the package asks of a study."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import BeforeValidator

from driftsim.agents.base import Agent
from driftsim.annotation.sampling import Sampler, draw
from driftsim.core.episodes import Episode
from driftsim.core.errors import InputError
from driftsim.core.records import Case, Record, Rejection, Task
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.plans import Plan
from driftsim.models.model import Model
from driftsim.models.prompts import Prompts
from driftsim.personas.persona import Persona
from driftsim.reports.gate import Check
from driftsim.reports.parts import AnyReport, Reporter
from driftsim.reports.printing import Printed
from driftsim.reports.transcripts import View
from driftsim.runs import folder
from driftsim.studies import STUDIES


@dataclass(frozen=True)
class Players:
    """What a study plans its episodes with."""

    personas: Sequence[Persona]
    agents: Sequence[Agent]
    trials: int
    config: DialogueConfig
    prompts: Prompts
    models: Mapping[str, Model | None]
    """For the study's own roles."""
    options: Any
    """The study's own."""


@dataclass(frozen=True, kw_only=True)
class Study:
    name: str
    command: str
    plans: Callable[[Sequence[Case], Players], Iterator[Plan]] | None
    """Of one task's cases. With none, the job stops once the cases are written."""
    reporter: Callable[[Path], Reporter]
    references: Mapping[str, Agent]
    """Its scripted agents."""

    cases: Callable[[Path | None, Any, int], Iterable[Task | Case | Rejection]] | None = None
    """From a file, its own options and the seed. With none, cases are made by perturbing tasks."""
    uses: Callable[[Task, Any], bool] = lambda task, options: True
    options: type[Record] = Record
    defaults: Mapping[str, object] = field(default_factory=dict)
    """For the options that all studies share."""
    roles: Sequence[str] = ()
    prompts: Sequence[str] = ()
    """Those that decide its results, whichever models there are."""
    score_again: Callable[[Case, Episode], Episode] | None = lambda case, episode: episode
    """What it adds once the built-in scorers have read a stored episode. None if its own grade stands."""

    view: View = field(default_factory=View)
    printed: Callable[[Sequence[Path], str | None, str | None], Printed] | None = None
    """Of runs, an agent and a format. By default, each run's report in turn."""
    against_baseline: Callable[[Path, Path, str | None], Iterable[Check]] | None = None
    """Of a baseline, a run and an agent."""
    sample: Sampler = draw
    card: Mapping[str, str] = field(default_factory=dict)
    """A dataset's `title`, `summary` and `method`. The summary may have `{tasks}` and `{cases}`."""
    had_tools: Callable[[Episode], bool] = lambda episode: True


def study_named(name: str) -> Study:
    """RISE also reports on dialogues that were only generated or served."""
    name = "rise" if name in ("", "generate", "dialogue") else name
    if name not in STUDIES:
        raise InputError(f"unknown study '{name}'. This version has: {', '.join(STUDIES)}")
    study: Study = import_module(f"driftsim.studies.{name}.study").STUDY
    return study


def study_in(run: Path) -> Study:
    return study_named(folder.study_of(run))


def read_report(run: Path, agent: str | None = None) -> AnyReport:
    (reporter := study_in(run).reporter(run)).add(folder.read_episodes(run))
    return reporter.report(agent)


def some_of(known: Sequence[str]) -> BeforeValidator:
    """For an option that takes one of these names, or several."""

    def checked(given: Any) -> Any:
        given = (given,) if isinstance(given, str) else given
        if unknown := isinstance(given, list | tuple) and [name for name in given if name not in known]:
            raise ValueError(f"'{unknown[0]}' is not one of {', '.join(known)}")
        return given

    return BeforeValidator(checked)
