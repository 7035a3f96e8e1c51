"""The pytest plugin. Every pytest run loads this file, so it imports the rest only for a marked test."""

from collections.abc import Generator, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from driftsim import Case, Dialogue

_CASES = pytest.StashKey[dict[str, list["Case"]]]()
_PLAYED = pytest.StashKey[tuple["Case", "Dialogue"]]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "driftsim(cases=None, *, personas, faults, needs_clarification, limit, environment, **dialogue_options): "
        "run the test once for each case and persona, with the `dialogue` fixture",
    )


def _parameters(
    config: pytest.Config,
    cases: Any = None,
    *,
    personas: Sequence[Any] = ("rational",),
    faults: Sequence[str] = (),
    needs_clarification: bool | None = None,
    limit: int | None = None,
    environment: object = None,
    **options: Any,
) -> Iterator[Any]:
    from driftsim.jobs.load_cases import load_cases
    from driftsim.jobs.pipeline.inputs import check_faults
    from driftsim.personas.persona import load_persona
    from driftsim.perturbations.generator import is_wanted

    check_faults(faults := (faults,) if isinstance(faults, str) else tuple(faults))
    source = config.rootpath / cases if cases and (config.rootpath / cases).exists() else cases
    if (key := repr((source, environment))) not in (loaded := config.stash.setdefault(_CASES, {})):
        loaded[key] = load_cases(source, environment=environment)
    chosen = [c for c in loaded[key] if is_wanted(c, faults) and needs_clarification in (None, c.needs_clarification)]
    names = {one: load_persona(one).name for one in ([personas] if isinstance(personas, str) else personas)}
    for case, persona in ((case, persona) for case in chosen[:limit] for persona in names):
        yield pytest.param(
            (case, options | {"persona": persona}), id=f"{'+'.join(case.faults)}-{case.id[:8]}-{names[persona]}"
        )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if marker := metafunc.definition.get_closest_marker("driftsim"):
        from driftsim.core.errors import InputError

        try:
            if not (parameters := list(_parameters(metafunc.config, *marker.args, **marker.kwargs))):
                raise InputError("no case fits the marker, so the test would pass without running")
        except InputError as error:
            pytest.fail(f"driftsim: {error}", pytrace=False)
        metafunc.parametrize("dialogue", parameters, indirect=True)


@pytest.fixture
def dialogue(request: pytest.FixtureRequest) -> Iterator["Dialogue"]:
    """A `driftsim.Dialogue`, for a test that is marked with `driftsim`."""
    from driftsim import Dialogue

    if not hasattr(request, "param"):
        pytest.fail("the `dialogue` fixture needs @pytest.mark.driftsim on the test", pytrace=False)
    case, options = request.param
    with Dialogue(case, **options) as opened:
        request.node.stash[_PLAYED] = case, opened
        yield opened


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "call" and _PLAYED in item.stash and report.failed:
        case, opened = item.stash[_PLAYED]
        episode = opened.finish()
        lines = [episode.transcript, "", f"clean  {case.task.instruction}"]
        lines += [f"hidden {fact.name} = {fact.value}" for fact in case.hidden]
        lines += [f"{label:<7}{text}" for label, text in (("cause", episode.cause), ("error", episode.error)) if text]
        report.sections.append(("driftsim transcript", "\n".join(lines)))
    return report
