"""Reading the labelled turns. README.md gives their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from driftsim.core.records import Fact
from driftsim.text.sentences import Sentence, sentences

FOLDER = Path(__file__).with_name("turns")
ACTS = (
    "ask", "pick", "deadend", "confirm", "offer", "repeat", "explain", "everything", "greet", "plan", "wait", "done",
    "fail", "refuse", "handover", "close", "option", "remark",
)  # fmt: skip


@dataclass(frozen=True)
class Labelled:
    sentence: Sentence
    act: str
    facts: tuple[str, ...]


@dataclass
class Scene:
    source: str
    request: str
    facts: list[Fact] = field(default_factory=list)
    turns: list[list[Labelled]] = field(default_factory=list)


def _fact(line: str) -> Fact:
    name, description, value, hidden, said, rivals, *_ = [part.strip() for part in line.split("|")] + ["", ""]
    options = tuple(rival.strip() for rival in rivals.split(";") if rival.strip())
    return Fact(
        name=name, description=description, value=value, hidden=hidden == "hidden", said=said or None, options=options
    )


def _labelled(line: str, scene: Scene) -> Labelled:
    label, _, text = line.partition(" | ")
    act, _, names = label.partition(" ")
    facts = tuple(name for name in names.split(",") if name not in ("", "-"))
    if act not in ACTS or not {fact.name for fact in scene.facts}.issuperset(facts):
        raise ValueError(f"'{label}' is not an act with this scene's facts")
    plain = " ".join(sentence.text for sentence in sentences(text)) or text
    return Labelled(Sentence(plain, depth=int(bool(re.match(r"\s*(?:[-*•]|\d+[.)]) ", text)))), act, facts)


def read_scenes(path: Path) -> Iterator[Scene]:
    scenes: list[Scene] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        key, _, rest = line.partition(" ")
        try:
            if key == "REQUEST":
                scenes.append(Scene(path.stem, rest))
            elif key == "FACT":
                scenes[-1].facts.append(_fact(rest))
            elif key == "TURN":
                scenes[-1].turns.append([])
            elif line.strip():
                scenes[-1].turns[-1].append(_labelled(line, scenes[-1]))
        except (ValueError, IndexError) as error:
            raise ValueError(f"{path}:{number}: {error}") from None
    yield from scenes


def all_scenes() -> list[Scene]:
    return [scene for path in sorted(FOLDER.glob("*.txt")) for scene in read_scenes(path)]
