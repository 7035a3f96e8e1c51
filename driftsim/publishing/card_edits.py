"""Writing a dataset's card again, and keeping what its owner has changed in it.

A card's parts are its metadata's keys and its sections. A comment at its end has a hash of each part as we wrote it.
"""

import re
from typing import Any

import yaml

from driftsim.core.errors import InputError, warn
from driftsim.core.seeds import digest
from driftsim.publishing.layout import CONFIGS

_RECORD = re.compile(r"<!-- driftsim wrote: ([^>]*)-->\n?")
_FRONT_MATTER = re.compile(r"(?s)\A\s*---\n(.*?)^---$", re.MULTILINE)
_OPENING = "# the opening"


def _parts(card: str) -> tuple[dict[str, Any], str]:
    """By key or by heading, and whatever follows the record."""
    text, *rest = _RECORD.split(card)
    front = _FRONT_MATTER.match(text)
    try:
        parts = dict(yaml.safe_load(front[1]) or {}) if front else {}
    except (yaml.YAMLError, TypeError, ValueError):
        raise InputError("the metadata at the top of the dataset's README.md is not valid YAML. Mend it") from None
    opening, *sections = re.split(r"(?m)^(?=## )", text[front.end() if front else 0 :])
    parts[_OPENING] = opening.strip()
    for section in map(str.strip, sections):
        heading = section.partition("\n")[0]
        parts[heading] = f"{parts.get(heading, '')}\n\n{section}".strip()
    return parts, "".join(rest[1::2]).strip()


def _hash(part: object) -> str:
    return digest(str(part))[:6]


def has_a_record(card: str) -> bool:
    return bool(_RECORD.search(card))


def _configs(ours: list[Any], theirs: Any) -> list[Any]:
    """Ours must match the data."""
    listed = theirs if isinstance(theirs, list) else []
    return [*ours, *(one for one in listed if isinstance(one, dict) and one.get("config_name") not in CONFIGS)]


def with_edits(card: str, earlier: str) -> str:
    """Parts that were edited or added stay as they are, and those that were removed stay out."""
    (new, _), (old, ending) = _parts(card), _parts(earlier)
    record = _RECORD.search(earlier)
    written = dict(re.findall(r"(\w+)=(\w+)", record[1])) if record else {}
    edited = {name: part for name, part in old.items() if part != "" and _hash(part) != written.get(_hash(name))}
    parts = {name: part for name, part in new.items() if name in old or _hash(name) not in written} | edited
    parts["configs"] = _configs(new["configs"], old.get("configs"))
    changed = (name for name in edited if name in new and name != "configs")
    if outdated := [name.lstrip("# ") for name in changed if _hash(new[name]) != written.get(_hash(name))]:
        warn(f"README.md keeps your version of these parts, which may now be out of date: {', '.join(outdated)}")
    metadata = {name: part for name, part in parts.items() if not str(name).startswith("#")}
    sections = [part for name, part in parts.items() if name not in metadata]
    hashes = " ".join(f"{_hash(name)}={_hash(part)}" for name, part in new.items())
    front = f"---\n{yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)}---"
    return "\n\n".join([front, *sections, f"<!-- driftsim wrote: {hashes} -->", *filter(None, [ending])]) + "\n"
