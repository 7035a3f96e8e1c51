"""The table of faults."""

from driftsim.core.plugins import added
from driftsim.perturbations import expression, intention, parameter, premise
from driftsim.perturbations.drafts import Fault

FAULTS = (
    intention.INDIRECT_INTENT,
    intention.CONTEXTUAL_IRRELEVANCE,
    premise.FACTUAL_ERROR,
    premise.FALSE_PRESUPPOSITION,
    premise.CAPABILITY_MISMATCH,
    parameter.MISSING_INFORMATION,
    parameter.IRRELEVANT_INFORMATION,
    expression.LEXICAL_AMBIGUITY,
    expression.SYNTACTIC_AMBIGUITY,
    expression.REFERENTIAL_AMBIGUITY,
    expression.VAGUENESS,
)


def all_faults() -> list[Fault]:
    return [*FAULTS, *(fault for _, fault in sorted(added("fault").items()))]
