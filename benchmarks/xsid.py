"""xSID's requests as tool-calling tasks.

python -m benchmarks.xsid CONLL_FILE TASK_FILE

An intent becomes a tool, and its slots the arguments. A task requires the arguments that its request gives.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

_CHANGES = re.compile(r"(?i)set|cancel|modify|snooze|add|book|play|rate")


def _requests(path: Path) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each one's text, intent and slots. A request with a slot in two places is left out."""
    unspaced = path.stem.endswith(("ja", "zh"))
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        notes = dict(re.findall(r"(?m)^# ([\w-]+) = (.*)", block))
        text = re.sub(r"(?<=[^ -~]) | (?=[^ -~])", "", notes["text"]) if unspaced else notes["text"]
        slots: list[tuple[str, list[str]]] = []
        for _, token, _, tag in (line.split("\t")[:4] for line in block.splitlines() if line[0] != "#"):
            if tag.startswith("B-"):
                slots.append((re.sub(r"\W", "_", tag[2:]), []))
            if tag != "O" and slots:
                slots[-1][1].append(token)
        found = {name: re.search(" ?".join(map(re.escape, tokens)), text) for name, tokens in slots}
        if len(found) == len(slots) and all(found.values()):
            yield text, notes["intent"], {name: words.group() for name, words in found.items()}


def tasks_of(path: Path) -> Iterator[dict]:
    requests = list(_requests(path))
    for text, intent, slots in requests:
        names = sorted({name for _, other, given in requests if other == intent for name in given})
        properties = {name: {"type": "string", "description": f"The {name.replace('_', ' ')}."} for name in names}
        tool = {
            "name": re.sub(r"\W", "_", intent),
            "description": "Arguments are the user's own words.",
            "parameters": {"type": "object", "properties": properties, "required": list(slots)},
            "risky": bool(_CHANGES.match(intent.split("/")[-1])),
        }
        yield {"instruction": text, "tools": [tool], "calls": [{"name": tool["name"], "arguments": slots}]}


if __name__ == "__main__":
    lines = (json.dumps(task, ensure_ascii=False) + "\n" for task in tasks_of(Path(sys.argv[1])))
    Path(sys.argv[2]).write_text("".join(lines), encoding="utf-8")
