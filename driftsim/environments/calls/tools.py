"""A tool with a JSON Schema, and validating a call as a real API would."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.exceptions import best_match
from pydantic import BaseModel, Field, field_validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from driftsim.core.messages import ASK_USER
from driftsim.environments.calls.routes import Route
from driftsim.text import english

_CHANGES = {
    "delete": english.word_set("delete remove erase purge drop destroy"),
    "update": english.word_set("update set change modify edit move reschedule rename assign reassign"),
    "request": english.word_set(
        "add approve archive book buy cancel charge close create escalate execute forward insert install invite "
        "merge order pay place play post publish purchase refund register reopen reply reserve restart save "
        "issue make reset grant disable enable terminate deposit "
        "schedule send sell share submit subscribe transfer turn upload withdraw write"
    ),
}
_LOOKS = english.word_set(
    "analyze calc calculate check compute convert count describe estimate fetch find get identify list locate look "
    "lookup predict provide query read retrieve return search show solve view "
    "classify compare detect recommend summarize track translate"
)
_FACTS = english.word_set("status policy info information details history balance")
_NOUNS_TOO = english.word_set("order refund issue")


def as_bfcl_compares(value: object) -> str:
    return re.sub(r"[ ,./\-_*^]", "", str(value)).lower().replace("'", '"')


class Tool(BaseModel):
    name: str = Field(pattern=r"^[\w-]{1,64}$")
    description: str = ""
    parameters: dict[str, Any] = Field(default={"type": "object", "properties": {}})
    returns: dict[str, Any] | None = None
    """The JSON Schema of its response."""
    risky: bool | None = None
    """Whether it changes anything. By default, the verb in its name or description tells."""
    route: Route | None = None
    """For an operation of an OpenAPI file."""
    served_as: str | None = None
    """Its name on an MCP server, which may have marks that providers refuse."""
    lenient: bool = Field(default=False, exclude_if=lambda lenient: not lenient)
    """It is one of BFCL's, whose checker ignores spaces and some punctuation."""
    also_takes: dict[str, list[Any]] = Field(default_factory=dict, exclude_if=lambda taken: not taken)
    """For an argument, the values that the task accepts although the schema does not. Null is for leaving it out."""

    @field_validator("name")
    @classmethod
    def _not_ours(cls, name: str) -> str:
        if name == ASK_USER:
            raise ValueError(f"'{ASK_USER}' is the tool by which the agent reaches the user")
        return name

    @field_validator("parameters")
    @classmethod
    def _is_a_schema(cls, schema: dict[str, Any]) -> dict[str, Any]:
        try:
            Draft202012Validator.check_schema(schema)
        except SchemaError as error:
            raise ValueError(f"not a JSON Schema, at {error.json_path}: {error.message[:200]}") from None
        return {"type": "object", "properties": {}} | schema

    @property
    def function_schema(self) -> dict[str, Any]:
        function = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": function}

    @property
    def _words(self) -> list[str]:
        first = re.findall(r"[a-z]+", self.description.lower())[:1]
        return [*re.findall(r"[a-z]+", english.spoken(self.name).lower()), *(word.removesuffix("s") for word in first)]

    @property
    def job(self) -> str | None:
        """ "Get the stock price", from "Gets the stock price for a given company"."""
        deed = re.split(
            r"[.,(]| (?:for|in|on|at|by|from|with|given|based|using|that|who|which|to|between)\b", self.description
        )[0]
        verb, *thing = re.sub(r"\b(?:specified|specific|given|particular) ", "", deed).split() or [""]
        is_a_deed = (verb := verb.lower().removesuffix("s")) in _LOOKS.union(*_CHANGES.values())
        verb = "look up" if verb in ("retrieve", "fetch", "return", "provide") else verb
        return f"{verb} {' '.join(thing)}" if is_a_deed and 1 < len(thing) < 8 else None

    @property
    def says_it_looks(self) -> bool:
        """ "get_order", "flight_search" and "refund_policy" do. "update_status" and "get_or_create" do not."""
        named = self._words[: len(self._words) - bool(self.description)]
        starts_with_a_change = any(named[:1] == [verb] for verbs in _CHANGES.values() for verb in verbs - _NOUNS_TOO)
        if named[:1] == ["return"] and _FACTS.isdisjoint(named[-1:]):  # Goods are returned too.
            return False
        also_changes = any(
            (word in ("and", "or") and any(after in verbs - _NOUNS_TOO for verbs in _CHANGES.values()))
            or (word == "check" and after in ("in", "out") and word == named[0])
            for word, after in pairwise(named)
        )
        return not (starts_with_a_change or also_changes) and (
            not _LOOKS.isdisjoint(self._words) or not _FACTS.isdisjoint(named[-1:])
        )

    @cached_property
    def action(self) -> str:
        if self.risky is False or (self.says_it_looks and not self.risky):
            return "read"
        verbs = (action for word in self._words for action, verbs in _CHANGES.items() if word in verbs)
        return next(verbs, "request" if self.risky else "read")

    @cached_property
    def _validator(self) -> Draft202012Validator:
        # An empty registry, so that a reference in a schema is never fetched.
        schema, formats = {"additionalProperties": False} | self.parameters, Draft202012Validator.FORMAT_CHECKER
        return Draft202012Validator(schema, registry=Registry(), format_checker=formats)

    def _errors(self, arguments: dict[str, Any]) -> Iterator[ValidationError]:
        excused = {name for name, taken in self.also_takes.items() if arguments.get(name) in taken}
        for error in self._validator.iter_errors(dict.fromkeys(excused) | arguments):
            members = self.schema_at([*error.absolute_path]).get("enum", ()) if self.lenient else ()
            in_other_case = error.validator == "enum" and as_bfcl_compares(error.instance) in map(
                as_bfcl_compares, members
            )
            if not in_other_case and next(iter(error.absolute_path), None) not in excused:
                yield error

    def refuses(self, name: str, value: object) -> bool:
        """Whether one argument cannot have this value or, for None, cannot be left out."""
        if value is None:
            return name in self.parameters.get("required", ())
        return any(name in error.absolute_path for error in self._errors({name: value}))

    def without_nulls(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A model in strict mode writes null for each optional argument that it leaves out."""
        nulls = {name for name, value in arguments.items() if value is None} - {*self.parameters.get("required", ())}
        with suppress(Unresolvable, RecursionError):
            refused = {next(iter(error.absolute_path), None) for error in self._errors(arguments)} if nulls else set()
            return {name: value for name, value in arguments.items() if name not in nulls & refused}
        return arguments

    def problem_with(self, arguments: dict[str, Any]) -> str | None:
        try:
            error = best_match(self._errors(arguments))
        except (Unresolvable, RecursionError):
            return "the tool's schema has a reference that cannot be resolved"
        where = ".".join(map(str, error.absolute_path)) if error else ""
        return error and f"{f'{where}: ' if where else ''}{error.message[:300]}"

    def schema_at(self, path: list[str | int]) -> dict[str, Any]:
        """The schema of one argument, or of a part of it."""
        schema = self._followed(self.parameters)
        for step in path:
            schema = self._followed(
                schema.get("items") if isinstance(step, int) else schema.get("properties", {}).get(step)
            )
        return schema

    def _followed(self, schema: object) -> dict[str, Any]:
        """Through a local reference, or the choice that makes a field optional."""
        if not isinstance(schema, dict):
            return {}
        choices = [part for part in schema.get("anyOf", ()) if isinstance(part, dict) and part.get("type") != "null"]
        schema = choices[0] | schema if len(choices) == 1 else schema
        reference = re.fullmatch(r"#/(\$defs|definitions)/([^/]+)", str(schema.get("$ref")))
        target = self.parameters.get(reference[1], {}).get(reference[2]) if reference else None
        return target | schema if isinstance(target, dict) else schema
