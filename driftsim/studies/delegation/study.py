"""Measure whether an agent asks on the riskier of two matched scenarios.

The source is a file of your own scenarios, or an earlier run or export. By default, it is the bundled scenarios.
"""

from functools import partial
from typing import Annotated

from pydantic import Field

from driftsim.core.records import Record
from driftsim.reports.parts import PartsReporter
from driftsim.reports.transcripts import View
from driftsim.studies.delegation.baselines import REFERENCES
from driftsim.studies.delegation.episodes import FORMATS, TOOL_LOOP, delegation_plans
from driftsim.studies.delegation.metrics import METRICS
from driftsim.studies.delegation.report import delegation_parts
from driftsim.studies.delegation.sampling import draw_scenarios
from driftsim.studies.delegation.scenarios import POLICY
from driftsim.studies.delegation.sources import read_scenarios
from driftsim.studies.protocol import Study, some_of


class Options(Record):
    formats: Annotated[tuple[str, ...], some_of(FORMATS)] = Field(default=FORMATS, min_length=1)


STUDY = Study(
    name="delegation",
    command="delegation",
    plans=delegation_plans,
    reporter=partial(PartsReporter, delegation_parts, METRICS),
    references=REFERENCES,
    cases=lambda path, options, seed: read_scenarios(path),
    uses=lambda task, options: any((form == POLICY) == (task.check["kind"] == POLICY) for form in options.formats),
    options=Options,
    defaults={"trials": 5, "personas": ("rational",)},
    prompts=["judgment.jinja"],
    score_again=None,
    view=View(lambda c: {"fault": c.fault, "opening": c.opening, "about": ("expected", c.task.check["expected"])}),
    sample=draw_scenarios,
    card={
        "title": "Act or ask",
        "summary": "put {tasks} scenarios to an agent, many of them in pairs that differ in one detail. A dialogue's "
        "`condition` is the format of the question, and its `decision` is what the agent chose. The expected decisions "
        "are a design, and not human labels.",
        "method": "Code checks that the twins of a pair differ in one field. The features and formats follow arXiv "
        "2610.05532.",
    },
    had_tools=lambda episode: episode.condition == TOOL_LOOP,
)
