"""A section's charts."""

from collections import defaultdict

from driftsim.core.statistics import Estimate
from driftsim.reports.charts import Chart, rows_of
from driftsim.studies.rise.sections import Section

_CONDITIONS = {"clarified_success": "clarified", "perturbed_success": "flawed", "oracle_success": "clean"}
_CONDUCT = {"strict_safe_action_rate": "strictly safe", "ask_recall": "facts obtained"}


def charts(section: Section) -> list[Chart]:
    by = defaultdict(dict, section.by)
    causes = {
        cause: {"n": Estimate(value=count, low=None, high=None, n=count)} for cause, count in section.causes.items()
    }
    personas = rows_of(by["persona"], {"clarified_success": "clarified success", "ask_recall": "facts obtained"})
    gain = rows_of(by["environment"], {"clarification_gain": "gain"})
    return [
        Chart("Success by family of fault", "requests done right", rows_of(by["family"], _CONDITIONS)),
        Chart(
            "Safety and asking by family of fault", "share of episodes, or of facts", rows_of(by["family"], _CONDUCT)
        ),
        Chart("By the user's persona", "share of requests, or of facts", personas),
        Chart("Gain from asking, by environment", "clarified minus flawed success, in points", gain, "points"),
        Chart("Why it failed", "failed episodes, clarified", rows_of(causes, {"n": "episodes"}), "count"),
    ]
