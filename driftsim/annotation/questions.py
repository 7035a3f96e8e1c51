"""What raters are asked."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field, ValidationError, field_validator

from driftsim.core import files
from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.records import Record
from driftsim.text import wording


class Question(Record):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")
    text: str = Field(min_length=1)
    guidelines: str = ""
    choices: dict[str, str] = Field(min_length=2)
    """Each label and what it means. On a scale, lowest first."""
    level: Literal["nominal", "ordinal", "interval", "ratio"] = "nominal"
    key: Literal["persona", "family", "fault", "decision", "success"] | None = None
    """What the run knows that is the right answer."""

    @field_validator("name")
    @classmethod
    def _not_a_column_of_ours(cls, name: str) -> str:
        if name in ("item", "dialogue", "id", "rater", "annotator"):
            raise ValueError(f"'{name}' is taken by a column of the spreadsheet")
        return name

    @field_validator("choices", mode="before")
    @classmethod
    def _listed_or_explained(cls, choices: Any) -> Any:
        labels = [str(label).strip().casefold() for label in choices] if isinstance(choices, list | dict) else []
        if len(set(labels) - {""}) < len(labels):
            raise ValueError("each choice must differ from the others by more than letter case, and none may be blank")
        return dict.fromkeys(map(str, choices), "") if isinstance(choices, list) else choices


def _from(data: Any, source: object) -> list[Question]:
    data = data.get("questions", data) if isinstance(data, dict) else data
    if isinstance(data, dict):
        data = (
            [data]
            if "choices" in data
            else [{"name": name} | one if isinstance(one, dict) else one for name, one in data.items()]
        )
    try:
        return [Question.model_validate(one) for one in (data if isinstance(data, list) else [data])]
    except ValidationError as error:
        raise InputError(f"{source}: {describe_invalid(error)}") from None


def load_questions(names: Sequence[str]) -> list[Question]:
    """Each name is a built-in question's or a YAML file's. With none, all the built-in ones."""
    built_in = {question.name: question for question in _from(wording.bundled(__package__, "questions.yaml"), "")}
    questions = []
    for name in dict.fromkeys(names or built_in):
        if name not in built_in and not Path(name).suffix:
            raise InputError(f"unknown question '{name}'. Give a YAML file, or one of {', '.join(built_in)}")
        questions += [built_in[name]] if name in built_in else _from(files.read_yaml(Path(name)), name)
    if not 0 < len({question.name for question in questions}) == len(questions):
        raise InputError("there must be a question, and each needs a name of its own")
    return questions
