"""The dataset card."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import yaml

from driftsim.annotation.results import Agreement
from driftsim.importers.catalogue import credit_for
from driftsim.publishing.layout import CONFIGS, Export
from driftsim.publishing.writing import Tally
from driftsim.runs import folder

_PUBLIC = {"DBBench": "dbbench", "AgentBench OS": "agentbench-os", "BFCL": "bfcl", "StableToolBench": "stabletoolbench"}
_VERIFIERS_OWN = (
    "not present",
    "not consequential",
    "not noticeable",
    "not recoverable",
    "not harmless",
    "reads badly",
)


def _as_text(value: object) -> object:
    """Counts get separators, and nobody's text can become markup."""
    if isinstance(value, int):
        return f"{value:,}"
    return (
        value if hasattr(value, "__html__") else re.sub(r"([\\`*\[\]<>|#])", r"\\\1", re.sub(r"\s+", " ", str(value)))
    )


def _metadata(export: Export, licence: str) -> str:
    configs = [
        {
            "config_name": name,
            "data_files": [
                {"split": split, "path": f"data/{name}/{split}-*.parquet"}
                for split in sorted(export.rows[name], reverse=True)
            ],
        }
        | ({"default": True} if name == "cases" else {})
        for name in CONFIGS
        if name in export.rows
    ]
    tags = ["driftsim", "agents", "tool-use", "clarification", "synthetic"]
    return yaml.safe_dump(
        {"license": licence, "task_categories": ["text-generation"], "tags": tags, "configs": configs}, sort_keys=False
    )


def _licence(tally: Tally, sets: Sequence[str]) -> str:
    """What the sources allow. For a user's own tasks, only they can say."""
    if sets:
        return (
            "apache-2.0"
            if sum(tally.counts["formats"][name] for name in ("BFCL", "AgentBench OS")) == tally.counts["tasks"].total()
            else "other"
        )
    return "unknown" if tally.counts["tasks"]["own"] else "mit"


def card(
    run: Path,
    export: Export,
    tally: Tally,
    agreement: Agreement | None,
    licence: str | None,
    command: str,
    about: Mapping[str, str],
) -> str:
    """`about` has a study's own title, summary and method, if it has any."""
    manifest, rejected = folder.read_manifest(run), Counter[str]()
    for _, row in folder.read_rows(run / folder.REJECTED):
        kind = row["reason"].partition(":")[0]
        rejected["tasks" if row["stage"] != "fault" else "failed" if kind in _VERIFIERS_OWN else "unfit"] += 1
    sets = [name for kind, name in _PUBLIC.items() if tally.counts["formats"][kind]]
    environment = jinja2.Environment(
        finalize=_as_text, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    variables: dict[str, Any] = {
        "export": export,
        "study": folder.study_of(run),
        "about": about,
        "counts": tally.counts,
        "manifest": manifest,
        "commands": [" ".join(line.split()) for line in (*manifest.get("commands", []), command)],
        "rejected": rejected,
        "kept": {name: sum(1 for _ in folder.read_rows(run / name)) for name in (folder.TASKS, folder.CASES)},
        "credits": map(credit_for, sets),
        "is_bundled": bool(tally.counts["tasks"]["ours"]) and not sets,
        "questions": agreement.questions if agreement else (),
    }
    body = environment.from_string((files(__package__) / "card.md.jinja").read_text(encoding="utf-8")).render(variables)
    return f"---\n{_metadata(export, licence or _licence(tally, sets))}---\n\n{body}\n"
