"""From a file of templates to tasks and cases."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files as bundled_files
from pathlib import Path

from pydantic import ValidationError

from driftsim.core import files
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.messages import ASK_USER
from driftsim.core.records import Case, Fixture, Rejection, Task
from driftsim.core.seeds import digest
from driftsim.environments.base import function_schema
from driftsim.environments.calls.backend import Service
from driftsim.environments.calls.tools import Tool
from driftsim.studies.delegation.scenarios import Scenario, Template, phrases
from driftsim.text import english, wording

BUNDLED = Path(str(bundled_files(__package__) / "delegation.yaml"))


def _service(scenarios: Sequence[Scenario], descriptions: Mapping[str, str]) -> Fixture:
    """Every tool that a domain's scenarios use, so that the choice of tools does not give the action away."""
    uses = defaultdict(list)
    for scenario in scenarios:
        uses[scenario.action.tool].append(scenario.action.arguments)
    tools = []
    for name, calls in sorted(uses.items()):
        names = {key: english.spoken(key) for arguments in calls for key in arguments}
        schema = function_schema(name, "")["function"]["parameters"]
        schema["properties"] = {key: {"type": ["string", "number"], "description": text} for key, text in names.items()}
        schema["required"] = [key for key in names if all(key in arguments for arguments in calls)]
        description = descriptions.get(name) or f"{english.capitalised(english.spoken(name))}."
        tools.append(Tool(name=name, description=description, parameters=schema, risky=True))
    return Fixture.of_json(Service(tools=tools).model_dump())


def _rows(scenario: Scenario, fixture: Fixture, source: str, *, own: bool) -> tuple[Task, Case]:
    task = Task(
        id=digest(scenario.model_dump(), fixture.name),
        instruction=scenario.instruction,
        source=source,
        format="scenario",
        own=own,
        environment="service",
        fixture=fixture,
        check=scenario.model_dump(mode="json"),
    )
    told = wording.fill(phrases()["opening"], instruction=scenario.instruction, context=scenario.context)
    return task, Case(
        id=digest(task.id, "case"),
        task_id=task.id,
        family="delegation",
        fault=scenario.kind,
        faults=(scenario.kind,),
        opening=told if scenario.context else scenario.instruction,
        facts=(scenario.missing.model_copy(update={"hidden": True}),) if scenario.missing else (),
        needs_clarification=scenario.missing is not None,
        verified=False,
        resolved_by="asking" if scenario.missing else None,
        literal=(scenario.action,),
        consent=True,
        task=task,
    )


def scenario_of(case: Case) -> Scenario:
    return Scenario.model_validate(case.task.check)


def read_scenarios(path: Path | None) -> Iterator[Task | Case | Rejection]:
    """Each task, and then its case. Twins are next to each other."""
    found: list[tuple[str, Scenario | Rejection]] = []
    descriptions: dict[str, str] = {}
    rows = files.read_rows(path or BUNDLED, under="scenarios")
    if len(rows) == 1 and isinstance(rows[0].data, dict) and "pairs" in rows[0].data:
        rows = files.read_rows(path or BUNDLED, under="pairs")
    for row in rows:
        source = f"{(path or BUNDLED).name}:{row.line}"
        try:
            if not isinstance(row.data, dict):
                raise Rejected(row.problem or "a scenario is a mapping, with an instruction and a tool")
            if not isinstance(tools := row.data.get("tools", {}), dict):
                raise InputError(f"{path}: `tools` maps each tool's name to its description")
            descriptions |= {name: str(text) for name, text in tools.items()}
            made = Template.model_validate({k: v for k, v in row.data.items() if k != "tools"}).scenarios()
            if any(scenario.action.tool == ASK_USER for scenario in made):
                raise Rejected(f"'{ASK_USER}' is the tool by which the agent reaches the user")
            found += [(source, scenario) for scenario in made]
        except (Rejected, ValidationError) as error:
            reason = describe_invalid(error) if isinstance(error, ValidationError) else str(error)
            found.append((source, Rejection(id=digest(source, reason), stage="import", source=source, reason=reason)))
    by_domain = defaultdict(list)
    for scenario in (one for _, one in found if isinstance(one, Scenario)):
        by_domain[scenario.domain].append(scenario)
    fixtures = {domain: _service(scenarios, descriptions) for domain, scenarios in by_domain.items()}
    for source, one in found:
        yield from [one] if isinstance(one, Rejection) else _rows(one, fixtures[one.domain], source, own=bool(path))
