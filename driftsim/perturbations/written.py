"""The bundled suites' own openings. They are proposals like a model's, and are verified like them on every run."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files

from driftsim.core.errors import Rejected
from driftsim.core.records import Record, Task
from driftsim.core.seeds import shuffled, stream
from driftsim.perturbations import verifier
from driftsim.perturbations.cases import Made, case_of, composed
from driftsim.perturbations.drafts import Context, Proposal
from driftsim.perturbations.faults import FAULTS
from driftsim.perturbations.wording_checks import check_wording


class Written(Record):
    """One line of a file in `data/openings`."""

    instruction: str
    faults: tuple[Proposal, ...]
    """Two for a composed case, and none for the clean request."""
    openings: tuple[str, ...]


@cache
def _suites() -> dict[tuple[str, str], list[Written]]:
    found: dict[tuple[str, str], list[Written]] = {}
    for file in (files("driftsim.data") / "openings").iterdir():
        for line in map(Written.model_validate_json, file.read_text(encoding="utf-8").splitlines()):
            found.setdefault((file.name.replace(".jsonl", ".yaml"), line.instruction), []).append(line)
    return found


def written_for(task: Task) -> list[Written]:
    return _suites().get((task.source.rpartition(":")[0], task.instruction), [])


def proved(task: Task, line: Written, seed: int) -> Made:
    """Raises `Rejected`."""
    pairs = []
    for proposal in line.faults:
        fault = next(fault for fault in FAULTS if fault.name == proposal.fault)
        assert fault.proposed is not None
        draft = fault.proposed(Context(task, stream(seed, task.id, fault.name)), proposal)
        pairs.append((fault, verifier.prove(task, draft)))
    return composed(task, pairs) if len(pairs) > 1 else (case_of(task, pairs), [pairs[0][1].draft])


def sound_openings(task: Task, line: Written, made: Made | None, seed: int) -> Iterator[str]:
    """In an order that the seed decides."""
    for opening in shuffled(line.openings, stream(seed, line.openings)):
        with suppress(Rejected):
            check_wording(opening, task, made[1] if made else ())
            yield opening
