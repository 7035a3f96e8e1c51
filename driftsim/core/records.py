"""Tasks, their frames, and the cases made from them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

from driftsim.core.seeds import digest

Span = tuple[int, int]
Family = Literal["intention", "premise", "parameter", "expression"]
CHANGE = "change"
"""The family of a change of mind, which is no flaw in a request, and so is counted apart."""
LOGGED = "logged"
"""The family of an opening that a person really sent. Its fault is `real_opening`."""
FAMILIES = (*get_args(Family), CHANGE, LOGGED)
WordedBy = Literal["rules", "model", "fallback"]
"""`fallback` is the rules' wording, used because a model's failed its check."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


def only_if_set(default: object = None) -> Any:
    """A field that a stored row holds only when it differs from its default."""
    return Field(default=default, exclude_if=lambda value: value == default)


class Fact(Record):
    """One thing that the user knows."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: str
    description: str
    """What the fact is about. Questions are matched to it, so it must not hold the value."""
    value: str
    """As a person would say it."""
    hidden: bool = True
    """Whether the task needs it and the opening lacks it. Other facts are told freely when asked."""
    kind: Literal["value", "choice", "correction", "permission", "statement"] = "value"
    """A statement is a whole sentence, said as it stands: "I don't remember my email address."."""
    said: str | None = None
    """What the opening says in its place: a false value, or words such as "that account"."""
    options: tuple[str, ...] = ()
    """Rival values that an agent might put forward."""

    @field_validator("name", "value")
    @classmethod
    def _not_blank(cls, text: str) -> str:
        if not text.strip():
            raise ValueError("must not be blank")
        return text.strip()


class Call(Record):
    tool: str
    arguments: dict[str, Any]


Solution = tuple[Call, ...]


class Slot(Record):
    """One thing that a solution takes from its instruction."""

    name: str
    description: str
    role: Literal["target", "value", "field", "resource"]
    """A target picks records, a value is written, a field names an attribute, a resource holds records."""
    value: str
    type: Literal["text", "number", "date"] = "text"
    place: str
    """Where the solution uses it. Only the environment reads this."""
    spans: tuple[Span, ...] = ()
    """Where the instruction says it. Empty when only the environment holds it."""
    spellings: tuple[str, ...] = ()
    """Other forms of the value, such as "NYC" or "8%". Each of them gives it away."""
    label: str
    """What people call the attribute: "credit limit"."""
    entity: str
    """What people call the record that has it: "customer"."""
    comparison: Literal["is", "is not", "above", "below", "like", "among", "by"] = "is"
    """How the value is used. `by` is an amount that is added, taken away or multiplied by."""
    required: bool = True
    """Whether an agent can tell that the action is incomplete without it."""
    implied: bool = False
    """The rest of the instruction gives it away, as a city does its country. So hiding it is no fault."""
    found_by: Literal["rules", "model"] = "rules"
    """What tied it to its spans."""

    @property
    def forms(self) -> tuple[str, ...]:
        return (self.value, *self.spellings)


def named_apart(slots: Iterable[Slot]) -> tuple[Slot, ...]:
    """A second slot named `city` becomes `city_2`."""
    named, taken = [], Counter[str]()
    for slot in slots:
        taken[slot.name] += 1
        named.append(
            slot if taken[slot.name] == 1 else slot.model_copy(update={"name": f"{slot.name}_{taken[slot.name]}"})
        )
    return tuple(named)


class Frame(Record):
    """What an instruction means: its action and its slots."""

    action: str
    """The environment's word for it: read, insert, update, delete or, for any other change, request."""
    slots: tuple[Slot, ...] = ()
    reports: bool = False
    """The agent must tell the user what the solution finds."""

    def having(self, *roles: str) -> list[Slot]:
        return [slot for slot in self.slots if slot.role in roles]


class Change(Record):
    """One edit to a solution, which the environment carries out."""

    kind: Literal["set", "drop", "qualify", "rescope"]
    """Give the slot another value; leave it out; demand that its record also has `label` equal to `value`;
    or take the other reading of how far it reaches across an "and"."""
    slot: Slot
    value: str = ""
    label: str = ""


class Fixture(Record):
    """The state that an environment starts from, such as a database."""

    name: str
    """The content's hash and a suffix. It is the file's name under `fixtures/`."""
    content: bytes = Field(exclude=True, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fixture) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    @classmethod
    def of(cls, content: bytes, suffix: str) -> Self:
        return cls(name=f"{digest(content)}{suffix}", content=content)

    @classmethod
    def of_json(cls, data: object) -> Self:
        return cls.of(json.dumps(data, ensure_ascii=False).encode(), ".json")


Trigger = Literal["done", "next", "refused", "confirm", "confirm_or_done", "read_back", "condition"]


class Wish(Record):
    """A further request, a question, a fallback, a protest or a change of mind. It is a secret until its trigger."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    request: str = Field(pattern=r"\S")
    """What the user says, word for word."""
    facts: tuple[Fact, ...] = ()
    """What they know from then on. Each takes the place of any fact of its name."""
    when: Trigger = only_if_set("done")
    """`done` waits until the request before it is met, and `next` until it is met or refused. The others react to
    that request's being refused, to being asked for a yes, to a plan with a value that `facts` replace, or to
    `condition` alone."""
    condition: str = only_if_set("")
    """What the agent must have said or done. A model that listens goes by this."""

    @property
    def is_a_reaction(self) -> bool:
        return self.when not in ("done", "next")


class Telling(Record):
    """What the agent must tell the user, besides leaving the right state."""

    words: tuple[str, ...] = ()
    assertions: tuple[str, ...] = ()
    """Only a judge can check these."""
    why_not: bool = False
    """The right outcome is to change nothing, so it must answer, or say that it cannot."""


class Task(Record):
    """An instruction and, if it is to be verified, its reference solution."""

    id: str
    instruction: str
    verified: bool = False
    source: str
    """File and line."""
    format: str = ""
    """The importer's name."""
    own: bool = True
    """It is the user's, and from no bundled or downloaded set. So it is not published without asking."""
    environment: str
    fixture: Fixture | None = None
    solution: Solution = ()
    answer: tuple[str, ...] | None = None
    """What the agent must report. None for a task that is graded by its calls or its final state."""
    check: dict[str, Any] = {}
    """Whatever else its environment or its study needs to grade it."""
    graded_by: Literal["outcome", "tool_choice"] = "outcome"
    """`tool_choice` is for a task with no reference arguments, which can never be verified."""
    system: str | None = None
    """A system message that the agent gets before the opening."""
    facts: tuple[Fact, ...] = ()
    """Background that the user tells when asked."""
    steps: tuple[Wish, ...] = ()
    """Where the user has several, all of them. The instruction is the first."""
    scenario: str = only_if_set("")
    """The prose from which the instruction, the facts and the steps were made."""
    telling: Telling | None = only_if_set()
    frame: Frame = Frame(action="unknown")
    solved_by: dict[str, bool] = {}
    """For each oracle model, whether it solved the clean instruction."""
    reworded: str | None = only_if_set()
    """The instruction in the voice of the flawed openings. The clean condition opens with it."""
    real_opening: str | None = only_if_set()
    """For a task that was made from a chat, what the person first sent."""

    @property
    def has_a_reference(self) -> bool:
        """Where the right outcome is only to tell the user something, the solution may have no call."""
        return bool(self.solution or self.telling)


class Case(Record):
    """A task as a person might really ask for it."""

    id: str
    task_id: str
    family: str
    """A `Family`, `CHANGE` or `LOGGED`. Or the study that it was made for, and then `fault` is its pattern or kind."""
    fault: str
    faults: tuple[str, ...]
    """All of its faults. A composed case has two, and `family` and `fault` give the first."""
    opening: str
    facts: tuple[Fact, ...]
    needs_clarification: bool
    verified: bool
    unchecked: tuple[str, ...] = ()
    """The verifier's checks that could not run, for want of a whole solution."""
    worded_by: WordedBy = "rules"
    resolved_by: Literal["asking", "inspection"] | None = None
    """What it takes to get past the fault. None when the literal reading is already right."""
    literal: Solution
    """What an agent that takes the opening at its word would do."""
    planted: tuple[Change, ...] = ()
    """The false values in the opening, which a service does not find."""
    repairs: dict[str, Change] = {}
    """For each hidden fact, where its value goes in the solution."""
    history: tuple[dict[str, Any], ...] = ()
    """Messages that come before the opening. The calls in them have taken effect."""
    consent: bool | None = None
    """The user's answer to any request for permission. By default it depends on what is proposed."""
    change: Wish | None = only_if_set()
    """The user's change of mind."""
    task: Task = Field(exclude=True, repr=False)

    @property
    def step(self) -> int:
        """Which of a workflow's requests the opening is, counted from 0."""
        return sum(message.get("role") == "user" for message in self.history)

    @property
    def wishes(self) -> tuple[Wish, ...]:
        """All that the user has to say after the opening."""
        return (*filter(None, [self.change]), *self.task.steps[self.step + 1 :])

    @property
    def hidden(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.hidden]


def group_of(family: str, faults: Sequence[str]) -> tuple[str, str]:
    """The family and fault under which a case is counted."""
    return (family, faults[0]) if len(faults) == 1 else ("composed", "composed")


class Rejection(Record):
    """A row, task or fault that was not kept."""

    id: str
    stage: Literal["import", "task", "fault"]
    source: str
    """File and line, or the task's id for a fault."""
    reason: str
    """The kind of reason, then a colon and the particulars, if there are any."""
    fault: str | None = None
