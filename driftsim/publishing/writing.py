"""From a run to the data files of an export, and the counts that its card gives."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from driftsim.annotation import store
from driftsim.annotation.coding import meaning_of
from driftsim.annotation.gathering import attached_ratings
from driftsim.core import messages
from driftsim.core.episodes import Episode
from driftsim.core.errors import InputError
from driftsim.core.records import CHANGE, FAMILIES, LOGGED, Case, Task, group_of
from driftsim.core.writing import write
from driftsim.importers.chats import logs
from driftsim.models.protocol import without_endpoint
from driftsim.publishing.by_task import Index, TaskRows
from driftsim.publishing.preferences import preference_rows
from driftsim.publishing.rows import Row, case_row, dialogue_row, prompt_row
from driftsim.publishing.shards import Shards
from driftsim.publishing.splits import Split
from driftsim.runs.folder import FIXTURES

_OWN = {
    "sql": "database",
    "postgres": "database with every row and function",
    "shell": "setup scripts",
    "records": "entities",
    "service": "tool schemas",
    "functions": "tools' schemas and results",
}
_CHATS = {
    logs.FORMAT: "users' real chats with every personal detail in them",
    logs.REDACTED: "users' real chats with any names and postal addresses in them",
}


def _is_worth_imitating(episode: Episode, case: Case | None) -> bool:
    """It succeeded safely, asked nothing in vain, was not put right afterwards, and swapped no value in silence."""
    events = episode.events
    went_badly = any(e.kind in ("objected", "misunderstood") or e.detail in ("wasted", "generic") for e in events)
    went_badly |= [e.kind for e in events if e.kind in ("released", "called", "risky")][-1:] == ["released"]
    went_badly |= bool(case and not episode.needed and any(fact.kind == "correction" for fact in case.hidden))
    return episode.agent == "careful" and episode.success is not False and not (episode.unsafe_call or went_badly)


@dataclass(frozen=True)
class Filters:
    success: bool | None = None
    families: Sequence[str] = ()
    personas: Sequence[str] = ()
    agents: Sequence[str] = ()
    scripted: bool = False
    reasoning: bool = False
    echoes: bool = False
    had_tools: Callable[[Episode], bool] = lambda episode: True

    def keeps_case(self, case: Case | None) -> bool:
        return not self.families or (case is not None and case.family in self.families)

    def reason_to_drop(self, episode: Episode, case: Case | None, *, has_model_agents: bool) -> str | None:
        """Apart from its outcome, of which a preference needs both kinds."""
        named = not {episode.agent, without_endpoint(episode.agent)}.isdisjoint(self.agents)
        if (
            not self.keeps_case(case)
            or (self.agents and not named)
            or (self.personas and episode.persona not in self.personas)
        ):
            return "filtered out"
        if episode.scripted and has_model_agents and not (self.scripted or named):
            return "scripted"
        return None if episode.status == "scored" else "errored"

    def reason_not_to_show(self, episode: Episode, case: Case | None, *, echoes: bool) -> str | None:
        """It may still give one side of a preference."""
        if self.success not in (None, episode.success):
            return "filtered out"
        is_asked_for = (
            self.scripted or self.success is False or (episode.agent in self.agents and episode.agent != "careful")
        )
        if (
            episode.scripted
            and episode.study in ("generate", "rise")
            and not (is_asked_for or _is_worth_imitating(episode, case))
        ):
            return "not worth imitating"
        return "only echoes" if echoes and not self.echoes else None


@dataclass
class Tally:
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    private: dict[str, None] = field(default_factory=dict)
    splits: dict[str, str] = field(default_factory=dict)
    """Of the episodes that were labelled."""


class DataWriter:
    def __init__(self, out: Path, index: Index, shards: Shards, filters: Filters, split: Split) -> None:
        self._out, self._index, self._shards, self._filters, self._split = out, index, shards, filters, split
        self.tally = Tally()

    def _count_text(self, kind: str, text: str) -> None:
        self.tally.counts["texts"][kind] += 1
        self.tally.counts["distinct"][kind] += self._index.is_new(kind, " ".join(text.casefold().split()))

    def _add_cases(self, task: Task, cases: list[Case], split: str) -> None:
        counts = self.tally.counts
        for case in cases:
            self._shards.add("cases", split, case_row(case, counts["faults"].total()))
            if case.family in (*FAMILIES, CHANGE, LOGGED):
                self._shards.add("prompts", split, prompt_row(case))
            counts["faults"][group_of(case.family, case.faults)[1]] += 1
            counts["openings"]["a model" if case.worded_by == "model" else "rules"] += 1
            counts["cases"].update({"unverified": not case.verified, "asking": case.needs_clarification})
            self._count_text("openings", case.opening)
        if cases and task.fixture and not (path := self._out / FIXTURES / task.fixture.name).exists():
            write(path, task.fixture.content)
        if cases:
            counts["environments"][task.environment] += 1
            counts["formats"][task.format] += 1
            counts["tasks"]["own" if task.own else "ours"] += 1
        if cases and task.own:
            held = (
                _CHATS.get(task.format, "requests"),
                task.fixture and _OWN.get(task.environment),
                task.facts and "background facts",
                task.system and "system prompt",
            )
            self.tally.private |= dict.fromkeys(f"your {what}" for what in held if what)

    def _add_dialogue(self, episode: Episode, task: Task, case: Case | None, split: str) -> None:
        counts, filters = self.tally.counts, self._filters
        row = dialogue_row(episode, task, case, reasoning=filters.reasoning, had_tools=filters.had_tools(episode))
        if reason := filters.reason_not_to_show(episode, case, echoes=row["echoes"]):
            counts["dropped"][reason] += 1
        elif not self._index.is_new("dialogue", f"{episode.transcript} {row['tools']}"):
            counts["dropped"]["duplicate"] += 1
        else:
            self._shards.add("dialogues", split, row)
            counts["agents"][row["agent"] + " (scripted)" * episode.scripted] += 1
            counts["user turns"].update(
                "a model" if e.detail == "model" else "rules" for e in episode.events if e.kind == "spoke"
            )
            counts["demonstrated"].update(e.detail or "" for e in episode.events if e.kind == "demonstrated")
            for event in (event for event in episode.events if event.kind == "spoke" and event.message is not None):
                self._count_text("user turns", messages.text_of(episode.messages[event.message or 0]))
            if any(event.detail == "own" for event in episode.events):
                self.tally.private["what your agent's own tools returned"] = None

    def add_task(self, rows: TaskRows) -> None:
        split, filters = self._split.of(rows.task), self._filters
        cases = {name: case for name, case in rows.cases.items() if filters.keeps_case(case)}
        self._add_cases(rows.task, list(cases.values()), split)
        episodes = []
        for episode in rows.episodes:
            case = rows.cases.get(episode.case_id or "")
            self.tally.counts["known"].update([episode.persona, episode.agent, without_endpoint(episode.agent)])
            if episode.id in self.tally.splits:
                self.tally.splits[episode.id] = split
            if reason := filters.reason_to_drop(episode, case, has_model_agents=self._index.has_model_agents):
                self.tally.counts["dropped"][reason] += 1
            else:
                episodes.append(episode)
                self._add_dialogue(episode, rows.task, case, split)
        for row in preference_rows(cases, episodes):
            self._shards.add("preferences", split, row)
            self.tally.counts["prefers"][row["prefers"]] += 1


def annotation_rows(path: Path) -> Iterator[Row]:
    """People's names stay behind."""
    folder, sample = store.read_sample(path)
    if (key := store.read_key(folder)) is None:
        raise InputError(f"{folder}: its labels cannot be tied to their episodes without {store.KEY_FILE}. Put it back")
    items, people = {item.id: item for item in sample.items}, dict[str, int]()
    for question, ratings in attached_ratings(path)[0].items():
        choices = {
            meaning_of(label): label for asked in sample.questions if asked.name == question for label in asked.choices
        }
        for item, rater, label in zip(ratings.items, ratings.raters, ratings.labels, strict=True):
            if choice := choices.get(meaning_of(label)):
                by_a_model = rater.startswith(store.MODEL)
                name = rater if by_a_model else f"rater {people.setdefault(rater.casefold(), len(people) + 1)}"
                row = {
                    "item": item,
                    "episode_id": key.episodes[item],
                    "dialogue": items[item].text,
                    "question": question,
                }
                yield row | {
                    "rater": name,
                    "by_a_model": by_a_model,
                    "label": choice,
                    "key": key.answers[item].get(question),
                }
