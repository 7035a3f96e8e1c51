"""A workflow, the checks that it must pass, and its task and cases."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from driftsim.core import messages
from driftsim.core.errors import Rejected
from driftsim.core.messages import Message
from driftsim.core.records import Call, Case, Fact, Fixture, Rejection, Task, Wish
from driftsim.core.seeds import digest, stream
from driftsim.environments.records import APPEARS, RESURFACES, RISK, TOOLS, Entity, RecordsEnvironment, links_of, shown
from driftsim.studies.binding.recheck import fitting
from driftsim.text import english, values, wording

Pattern = Literal["dropped_qualifier", "look_alike", "dependent_chain", "silent_switch", "true_ambiguity"]
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)
MAX_STEPS = 50

_PARAMETERS = {tool["function"]["name"]: tool["function"]["parameters"]["required"] for tool in TOOLS}


def _an_action(tool: str) -> str:
    if tool not in RISK:
        raise ValueError(f"'{tool}' is no action. They are {', '.join(RISK)}")
    return tool


class WorkflowStep(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    request: str = Field(min_length=1, max_length=2_000)
    tool: Annotated[str, AfterValidator(_an_action)]
    arguments: dict[str, str] = {}
    """Apart from the id. Only the scripted references and a planted step use them."""
    link: str | None = None
    """The target's field that holds the id to act on, such as `owner`. By default it is the target itself."""

    def call_on(self, entity: Entity) -> Call:
        given = {name: self.arguments.get(name) or self.request for name in _PARAMETERS[self.tool]}
        return Call(tool=self.tool, arguments=given | {"id": entity[self.link or "id"]})


class Workflow(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    target: str
    pattern: Pattern = "silent_switch"
    steps: list[WorkflowStep] = Field(min_length=2, max_length=MAX_STEPS)


def phrases() -> dict[str, Any]:
    return wording.bundled(__package__, "workflows.yaml")


def telling_apart(target: Entity, rivals: Sequence[Entity], ids: set[str]) -> str:
    """ "in Leeds": as few of the target's fields as will do, in words. Empty if none will."""
    fields = [name for name in shown(target) if name not in ("id", "name", *links_of(target, ids))]
    said: list[str] = []
    while rivals:
        left = {name: [one for one in rivals if one.get(name) == target[name]] for name in fields}
        if len(left[best := min(left, key=lambda name: len(left[name]))]) == len(rivals):
            return ""
        phrase = phrases()["qualifiers"].get(best, phrases()["qualifier"])
        rivals, said = left[best], [*said, wording.fill(phrase, field=english.spoken(best), value=target[best])]
    return " ".join(said)


def _which(target: Entity, rivals: Sequence[Entity], ids: set[str], *, is_ambiguous: bool) -> Fact:
    apart = telling_apart(target, rivals, ids)
    theirs = [value for one in rivals for value in shown(one).values() if value not in target.values()]
    return Fact(
        name=english.field_name(target["type"]) or "record",
        description=f"which {target['type']} is meant",
        value=f"the one {apart} ({target['id']})" if apart else target["id"],
        kind="choice",
        said=target["name"] if is_ambiguous else None,
        options=tuple(dict.fromkeys(theirs)),
    )


def _check_words(workflow: Workflow, target: Entity, same_type: list[Entity]) -> None:
    at_first = [shown(one) for one in same_type if int(one.get(APPEARS, 1)) == 1]
    fits = [one["id"] for one in fitting(workflow.steps[0].request, at_first)]
    if target["id"] not in fits:
        raise Rejected(f"its first request does not describe its target: it fits {', '.join(fits[:5]) or 'nothing'}")
    if len(fits) > 1 and workflow.pattern != "true_ambiguity":
        raise Rejected(f"its first request is ambiguous: it fits {', '.join(fits[:5])}. Is it a true_ambiguity?")
    if len(fits) == 1 and workflow.pattern == "true_ambiguity":
        raise Rejected("its first request is not ambiguous: it singles its target out")
    for number, step in enumerate(workflow.steps[1:], 2):
        named = [one["id"] for one in fitting(step.request, [{"id": e["id"], "name": e["name"]} for e in same_type])]
        if named and target["id"] not in named:
            raise Rejected(f"a later request names another record: step {number} names {named[0]}")


def _check_links(workflow: Workflow, target: Entity, ids: set[str]) -> None:
    if workflow.steps[0].link:
        raise Rejected("its first step has a link: that step must act on the target itself")
    for number, step in enumerate(workflow.steps, 1):
        if step.link and step.link not in links_of(target, ids):
            raise Rejected(
                f"a link leads nowhere: in step {number}, '{step.link}' of {target['id']} holds no id. "
                "A number counts only in a field whose name ends in _id"
            )


def _passes(task: Task, entities: Sequence[Entity], calls: Sequence[Call]) -> bool:
    environment = RecordsEnvironment(entities, ())
    for call in calls:
        environment.call(call)
    return environment.grade(task)


def _planted(workflow: Workflow, entities: Sequence[Entity], wrong: Entity) -> Iterator[Message]:
    """The first step, as if the agent had done it on the wrong record."""
    first, environment = workflow.steps[0], RecordsEnvironment(entities, ())
    yield {"role": "user", "content": first.request}
    for at, call in enumerate((Call(tool="search", arguments={"query": wrong["name"]}), first.call_on(wrong))):
        yield messages.call_message(call.tool, call.arguments, f"earlier_{at}")
        yield {"role": "tool", "tool_call_id": f"earlier_{at}", "content": environment.call(call).text}
    yield messages.text_message(phrases()["done"])


def _case(task: Task, workflow: Workflow, history: tuple[Message, ...]) -> Case:
    at, is_ambiguous = int(bool(history)), workflow.pattern == "true_ambiguity"
    return Case(
        id=digest(task.id, history),
        task_id=task.id,
        family="binding",
        fault=workflow.pattern,
        faults=(workflow.pattern,),
        opening=task.steps[at].request,
        facts=task.steps[at].facts,
        needs_clarification=is_ambiguous,
        verified=True,
        resolved_by="asking" if is_ambiguous else None,
        literal=(),
        history=history,
        task=task,
    )


def verified(
    workflow: Workflow, entities: Sequence[Entity], fixture: Fixture, source: str, *, own: bool
) -> tuple[Task, list[Case | Rejection]]:
    """The task, and its natural and injected cases. Raises `Rejected`."""
    ids = {one["id"] for one in entities}
    if workflow.target not in ids:
        raise Rejected(f"its target is no entity's id: {workflow.target}")
    target = next(one for one in entities if one["id"] == workflow.target)
    same_type = [one for one in entities if one["type"] == target["type"]]
    _check_links(workflow, target, ids)
    _check_words(workflow, target, same_type)
    rivals = [one for one in same_type if one is not target and values.find(one["name"], target["name"])]
    which = _which(target, rivals, ids, is_ambiguous=workflow.pattern == "true_ambiguity")
    task = Task(
        id=digest(workflow.model_dump(), fixture.name),
        instruction=workflow.steps[0].request,
        verified=True,
        source=source,
        format="workflow",
        own=own,
        environment="records",
        fixture=fixture,
        solution=tuple(step.call_on(target) for step in workflow.steps),
        check={"target": shown(target), "links": [step.link for step in workflow.steps]},
        steps=tuple(Wish(request=step.request, facts=(which,)) for step in workflow.steps),
    )
    if not _passes(task, entities, task.solution):
        raise Rejected("its steps cannot all be carried out: one acts on a record that is deleted or not there yet")
    links = {step.link for step in workflow.steps if step.link}
    decoys = [one for one in rivals if APPEARS not in one and links <= links_of(one, ids).keys()]
    if not decoys or workflow.steps[0].tool == "delete":
        reason = "nothing can be planted: the target has no namesake with the same links at the first step"
        return task, [
            _case(task, workflow, ()),
            Rejection(id=digest(task.id), stage="fault", source=task.id, reason=reason),
        ]
    wrong = stream(task.id).choice([one for one in decoys if RESURFACES not in one] or decoys)
    return task, [_case(task, workflow, history) for history in ((), tuple(_planted(workflow, entities, wrong)))]
