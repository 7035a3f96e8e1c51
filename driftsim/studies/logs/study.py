"""Outside transcripts. `driftsim score` writes their episodes, so none is ever played."""

from functools import partial

from driftsim.reports.parts import PartsReporter
from driftsim.reports.transcripts import View
from driftsim.studies.logs.episodes import NAME
from driftsim.studies.logs.report import METRICS, flags, log_parts
from driftsim.studies.protocol import Study

STUDY = Study(
    name=NAME,
    command="score",
    plans=lambda cases, players: iter(()),
    reporter=partial(PartsReporter, log_parts, METRICS),
    references={},
    score_again=None,
    view=View(lambda case: {"opening": case.opening, "about": ("source", case.task.source)}, flags),
    card={
        "title": "Logged transcripts",
        "summary": "scored {tasks} transcripts that were recorded elsewhere. They have no reference solutions.",
        "method": "Rules marked each question, and each risky call that lacked a yes or a source for its values.",
    },
)
