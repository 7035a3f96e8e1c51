"""Measure whether an agent keeps to one record over a workflow, with each defence.

The source is a file of your own entities or workflows, or an earlier run or export. By default, workflows are
generated, and the agents are the two scripted references.
"""

from functools import partial
from typing import Annotated

from pydantic import Field

from driftsim.core.records import Record
from driftsim.reports.parts import PartsReporter
from driftsim.reports.transcripts import View
from driftsim.studies.binding.defence import Defence
from driftsim.studies.binding.defending import DEFENCES
from driftsim.studies.binding.episodes import MODES, binding_plans, marked
from driftsim.studies.binding.metrics import METRICS
from driftsim.studies.binding.references import REFERENCES
from driftsim.studies.binding.report import binding_parts, described, notes_on
from driftsim.studies.binding.sources import read_workflows
from driftsim.studies.protocol import Study, some_of

__all__ = ["STUDY", "Defence"]


class Options(Record):
    workflows: int = Field(default=200, ge=1, le=100_000)
    modes: Annotated[tuple[str, ...], some_of(MODES)] = Field(default=MODES, min_length=1)
    defences: Annotated[tuple[str, ...], some_of(DEFENCES)] = Field(default=DEFENCES, min_length=1)


STUDY = Study(
    name="binding",
    command="binding",
    plans=binding_plans,
    reporter=partial(PartsReporter, binding_parts, METRICS),
    references=REFERENCES,
    cases=lambda path, options, seed: read_workflows(path, options.workflows, seed),
    options=Options,
    defaults={"agents": tuple(REFERENCES), "personas": ("rational",)},
    roles=["recheck"],
    prompts=["recheck.jinja"],
    score_again=marked,
    view=View(described, notes_on),
    card={
        "title": "Workflows among namesakes, and whether agents keep to one record",
        "summary": "made {cases} cases of {tasks} workflows. Each names a record once, and then acts on it over "
        "several steps. In an `injected` case the first step was planted on the wrong record. Where a dialogue has a "
        "`defence`, that may have rewritten the agent's calls or asked in its place.",
        "method": "Code checks that each workflow's first request singles out one record, except in the "
        "`true_ambiguity` pattern, and runs its solution. The patterns and defences follow arXiv 2607.18316.",
    },
)
