"""Writing a dataset's card again, and keeping what its owner has changed in it.

A card's parts are its metadata's keys and its sections. A comment at its end has a hash of each part as we wrote it.
"""

import re

import yaml

from driftsim.core.errors import InputError, warn
from driftsim.core.seeds import digest
from driftsim.publishing.layout import CONFIGS

_RECORD = re.compile(r"<!-- driftsim wrote: ([^>]*)-->\n?")
_FRONT_MATTER = re.compile(r"(?s)\A\s*---\n(.*?)^---$", re.MULTILINE)
_OPENING = "# the opening"


def _parts(card: str) -> tuple[dict[str, str], str]:
    """The text of each key and each section, and whatever follows the record."""
    text, *rest = _RECORD.split(card)
    front = _FRONT_MATTER.match(text)
    # A comment above a key goes with it.
    keys = re.finditer(
        r"(?m)^(?:#.*\n|\n)*(?:([^\s#-][^:\n]*):.*\n(?:(?:#.*\n|\n)*[ \t-].*\n)*|\Z)", front[1] if front else ""
    )
    parts = {key[1] or "closing comments": key[0].strip() for key in keys if key[0].strip()}
    opening, *sections = re.split(r"(?m)^(?=## )", text[front.end() if front else 0 :])
    parts[_OPENING] = opening.strip()
    for section in map(str.strip, sections):
        heading = section.partition("\n")[0]
        parts[heading] = f"{parts.get(heading, '')}\n\n{section}".strip()
    return parts, "".join(rest[1::2]).strip()


def _hash(part: str) -> str:
    return digest(part)[:6]


def has_a_record(card: str) -> bool:
    return bool(_RECORD.search(card))


def _configs(ours: str, theirs: str) -> str:
    """Ours must match the data."""
    try:
        added = (
            [one for one in yaml.safe_load(theirs)["configs"] if one["config_name"] not in CONFIGS] if theirs else []
        )
    except (yaml.YAMLError, TypeError, KeyError):
        raise InputError("the `configs` at the top of the dataset's README.md cannot be read. Mend them") from None
    return "\n".join([ours, *[yaml.safe_dump(added, sort_keys=False, allow_unicode=True).strip()] * bool(added)])


def with_edits(card: str, earlier: str) -> str:
    """Parts that were edited or added stay as they are, and those that were removed stay out."""
    (new, _), (old, ending) = _parts(card), _parts(earlier)
    record = _RECORD.search(earlier)
    written = dict(re.findall(r"(\w+)=(\w+)", record[1])) if record else {}
    edited = {name: part for name, part in old.items() if part != "" and _hash(part) != written.get(_hash(name))}
    parts = {name: part for name, part in new.items() if name in old or _hash(name) not in written} | edited
    parts["configs"] = _configs(new["configs"], old.get("configs", ""))
    changed = (name for name in edited if name in new and name != "configs")
    if outdated := [name.lstrip("# ") for name in changed if _hash(new[name]) != written.get(_hash(name))]:
        warn(f"README.md keeps your version of these parts, which may now be out of date: {', '.join(outdated)}")
    metadata = {name: part for name, part in parts.items() if not name.startswith("#")}
    sections = [part for name, part in parts.items() if name not in metadata]
    hashes = " ".join(f"{_hash(name)}={_hash(part)}" for name, part in new.items())
    front = "\n".join(["---", *metadata.values(), "---"])
    return "\n\n".join([front, *sections, f"<!-- driftsim wrote: {hashes} -->", *filter(None, [ending])]) + "\n"
