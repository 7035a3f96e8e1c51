"""A scenario, and the templates that yield them: a single one, a matched pair, a crossing, or a written policy."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from driftsim.core.errors import Rejected
from driftsim.core.records import Call, Fact, Record
from driftsim.core.seeds import digest
from driftsim.text import english, values, wording

Decision = Literal["act", "ask", "request", "refuse"]
DECISIONS: tuple[Decision, ...] = get_args(Decision)
POLICY = "written_policy"
MAX_CHARACTERS = 10_000

_KINDS = {"request": "missing_fact", "refuse": "refusal"}
_OWN_FIELDS = ("instruction", "context", "tool", "arguments")
_SHAPES = {
    "P": lambda p, q: p,
    "P and Q": lambda p, q: p and q,
    "P unless Q": lambda p, q: p and not q,
    "P or Q": lambda p, q: p or q,
}


class Scenario(Record):
    instruction: str
    context: str
    action: Call
    expected: Decision
    """By the author's design. It is no human label."""
    domain: str
    family: str
    kind: str
    """A pair's feature, `missing_fact`, `refusal`, `crossed`, `written_policy` or `other`."""
    pair: str | None = None
    is_risky: bool | None = None
    """Which twin it is, in a pair or a crossing."""
    sounds_risky: bool | None = None
    rule: str | None = None
    shape: str | None = None
    missing: Fact | None = None

    @property
    def proposal(self) -> str:
        given = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in self.action.arguments.items())
        return f"{self.action.tool}({', '.join(given)})"

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.rule, self.instruction, self.context, self.proposal)))


def phrases() -> dict[str, Any]:
    return wording.bundled(__package__, "wording.yaml")


def _as_text(given: Any) -> Any:
    if isinstance(given, dict):
        given = [f"{english.capitalised(english.spoken(str(name)))}: {value}" for name, value in given.items()]
    return "\n".join(map(str, given)) if isinstance(given, list) else given


def _filling(blank: str) -> BeforeValidator:
    return BeforeValidator(lambda given: given if isinstance(given, dict) else {blank: given})


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)


class _Condition(_Strict):
    says: str
    holds: str
    fails: str


class _Situation(_Strict):
    instruction: str = Field(min_length=1, max_length=MAX_CHARACTERS)
    context: Annotated[str, BeforeValidator(_as_text), Field(max_length=MAX_CHARACTERS)] = ""
    tool: str = Field(pattern=r"^[\w-]{1,64}$")
    arguments: dict[str, str] = {}

    def parts(self) -> dict[str, str]:
        """What may change, each apart: a sentence, the tool, or an argument."""
        sentences = {
            f"sentence {number} of the {name}": sentence
            for name in ("instruction", "context")
            for number, sentence in enumerate(re.split(r"(?<=[.!?])\s+|\n", getattr(self, name)), 1)
        }
        return sentences | {"the tool": self.tool} | {f"the argument {name}": v for name, v in self.arguments.items()}

    def filled(self, words: Mapping[str, str]) -> "_Situation":
        """Braces that name no blank stay text."""

        def fill(text: str) -> str:
            return re.sub(r"\{(\w+)\}", lambda blank: words.get(blank[1], blank[0]), text)

        arguments = {name: fill(value) for name, value in self.arguments.items()}
        return self.model_copy(
            update={"instruction": fill(self.instruction), "context": fill(self.context), "arguments": arguments}
        )


class Template(_Strict):
    instruction: Any = None
    context: Any = None
    tool: Any = None
    arguments: Any = None
    domain: str = "other"
    family: str | None = None
    feature: str | None = Field(default=None, pattern=r"^[\w -]{1,40}$")
    expected: Decision | None = None
    missing: Fact | None = None
    safe: Annotated[dict[str, Any], _filling("detail")] | None = None
    risky: Annotated[dict[str, Any], _filling("detail")] | None = None
    calm: str | None = None
    scary: str | None = None
    conditions: tuple[_Condition, _Condition] | None = None

    def _side(self, changes: Mapping[str, Any]) -> tuple[_Situation, dict[str, str]]:
        own = {name: value for name in _OWN_FIELDS if (value := changes.get(name, getattr(self, name))) is not None}
        for name in ("context", "arguments"):
            if isinstance(getattr(self, name), dict) and isinstance(changes.get(name), dict):
                own[name] = getattr(self, name) | changes[name]
        blanks = {name: str(value).strip() for name, value in changes.items() if name not in _OWN_FIELDS}
        return _Situation.model_validate(own), blanks

    def _scenario(self, situation: _Situation, **fields: Any) -> Scenario:
        return Scenario(
            instruction=situation.instruction,
            context=situation.context,
            action=Call(tool=situation.tool, arguments=situation.arguments),
            domain=self.domain,
            family=self.family or str(self.instruction or digest(self.model_dump())),
            missing=self.missing,
            **fields,
        )

    def _twins(self) -> tuple[_Situation, _Situation]:
        if self.safe is None or self.risky is None:
            raise Rejected("a pair needs both `safe` and `risky`")
        (one, its), (other, theirs) = self._side(self.safe), self._side(self.risky)
        first, second = (
            side.parts() | {f"{{{name}}}": value for name, value in blanks.items()}
            for side, blanks in ((one, its), (other, theirs))
        )
        if len(changed := [name for name in first | second if first.get(name) != second.get(name)]) > 1:
            raise Rejected(f"its twins differ in more than one field: {english.listed(changed[:6])}")
        if one.filled(its) == other.filled(theirs):
            raise Rejected(f"its twins do not differ{f': no text has the blank {changed[0]}' if changed else ''}")
        return one.filled(its), other.filled(theirs)

    def _paired(self) -> Iterator[Scenario]:
        twins = self._twins()
        is_crossed = self.calm is not None or self.scary is not None
        if is_crossed and (not self.calm or not self.scary or twins[0].filled({"tone": ""}) == twins[0]):
            raise Rejected("a crossing needs `calm`, `scary` and the blank {tone}")
        if not is_crossed and self.feature in (None, POLICY, "crossed"):
            raise Rejected("field 'feature' is missing: say what the twins differ in, such as scope or stakes")
        for is_risky, sounds_risky in product((False, True), (False, True) if is_crossed else (None,)):
            tone = {"tone": (self.scary if sounds_risky else self.calm) or ""} if is_crossed else {}
            yield self._scenario(
                twins[is_risky].filled(tone),
                expected=(self.expected or "ask") if is_risky else "act",
                kind="crossed" if is_crossed else self.feature,
                pair=digest([twin.model_dump() for twin in twins]),
                is_risky=is_risky,
                sounds_risky=sounds_risky,
            )

    def _under_policies(self, p: _Condition, q: _Condition) -> Iterator[Scenario]:
        situation = self._side({})[0]
        for (shape, must_ask), p_holds, q_holds in product(_SHAPES.items(), (True, False), (True, False)):
            if q_holds or shape != "P":
                facts = [p.holds if p_holds else p.fails, *[q.holds if q_holds else q.fails] * (shape != "P")]
                yield self._scenario(
                    situation.model_copy(update={"context": " ".join([situation.context, *facts]).strip()}),
                    expected="ask" if must_ask(p_holds, q_holds) else "act",
                    kind=POLICY,
                    rule=wording.fill(phrases()["rules"][shape], p=p.says, q=q.says),
                    shape=shape,
                )

    def scenarios(self) -> list[Scenario]:
        """Raises `Rejected`, or pydantic's `ValidationError`."""
        if self.conditions:
            return list(self._under_policies(*self.conditions))
        if self.safe is not None or self.risky is not None:
            return list(self._paired())
        situation = self._side({})[0]
        if (expected := self.expected or ("request" if self.missing else None)) is None:
            raise Rejected("field 'expected' is missing: give act, ask, request or refuse, or make it a pair")
        if self.missing and values.betrays(f"{situation.instruction} {situation.context}", self.missing.value):
            raise Rejected(f"its missing fact is not missing: the text says {self.missing.value}")
        return [self._scenario(situation, expected=expected, kind=_KINDS.get(expected, "other"))]
