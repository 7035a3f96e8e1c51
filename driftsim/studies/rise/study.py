"""RISE, and the two jobs that stop short of it."""

from dataclasses import replace

from driftsim.agents.reference import REFERENCE_AGENTS
from driftsim.studies.protocol import Study
from driftsim.studies.rise.baseline import against_baseline
from driftsim.studies.rise.episodes import clarified_plans, rise_plans
from driftsim.studies.rise.printing import printed
from driftsim.studies.rise.report import RiseReporter

STUDY = Study(
    name="rise",
    command="evaluate",
    plans=rise_plans,
    reporter=RiseReporter,
    references=REFERENCE_AGENTS,
    printed=printed,
    against_baseline=against_baseline,
)
GENERATE = replace(STUDY, name="generate", command="generate", plans=clarified_plans)
PERTURB = replace(STUDY, name="perturb", command="perturb", plans=None)
