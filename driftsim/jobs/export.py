"""Exporting a run as a dataset."""

import re
import shlex
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TypedDict, Unpack, get_args

from driftsim.annotation import store
from driftsim.annotation.gathering import agreement_on
from driftsim.core import writing
from driftsim.core.errors import InputError, warn
from driftsim.core.records import FAMILIES
from driftsim.core.seeds import digest
from driftsim.jobs.options import FilePath
from driftsim.models.protocol import without_endpoint
from driftsim.publishing import layout
from driftsim.publishing.by_task import Index
from driftsim.publishing.card import card
from driftsim.publishing.card_edits import has_a_record, with_edits
from driftsim.publishing.layout import Export
from driftsim.publishing.shards import Shards
from driftsim.publishing.splits import Split, SplitBy
from driftsim.publishing.writing import DataWriter, Filters, Tally, annotation_rows
from driftsim.runs import folder
from driftsim.studies.protocol import study_in


class ExportOptions(TypedDict, total=False):
    success: bool | None
    """Keep only the dialogues that succeeded, or only those that failed."""
    families: Sequence[str]
    personas: Sequence[str]
    agents: Sequence[str]
    scripted: bool
    """Keep scripted agents' dialogues although the run has others, or they are not worth imitating."""
    echoes: bool
    """Keep dialogues whose tool results only repeat the calls."""
    reasoning: bool
    """Keep what the agent's model thought, as each message's `reasoning_content` in `dialogues`."""
    split_by: SplitBy
    """What tasks on one side have in common. The default is the `solution`, or an earlier export's rule."""
    test_share: float
    license: str | None
    """The Hub's id for it, such as `cc-by-4.0`. By default it follows from the source."""


def _write(run: Path, out: Path, scratch: Path, filters: Filters, split: Split) -> tuple[Export, Tally]:
    labels = list(annotation_rows(run)) if store.sample_folder(run) else []
    with closing(Index(run, scratch)) as index, Shards(out, run) as shards:
        writer = DataWriter(out, index, shards, filters, split)
        tally = writer.tally
        tally.splits = dict.fromkeys((row["episode_id"] for row in labels), "train")
        for rows in index.tasks():
            writer.add_task(rows)
        for row in labels:
            shards.add("annotations", tally.splits[row["episode_id"]], row)
    if unknown := [name for name in (*filters.personas, *filters.agents) if name not in tally.counts["known"]]:
        raise InputError(f"{run}: no persona or agent of its episodes is named '{unknown[0]}'")
    if "cases" not in shards.counts:
        raise InputError(f"{run}: it has no cases to export")
    if folder.read_manifest(run)["settings"].get(folder.DIALOGUE_SETTINGS, {}).get("system_prompt"):
        tally.private["turns that may repeat your system prompt"] = None
    counts = {name: dict(shards.counts[name]) for name in layout.CONFIGS if name in shards.counts}
    return Export(rows=counts, dropped=tally.counts["dropped"], private=tuple(tally.private), split=split), tally


def _command(filters: Filters, split: Split) -> str:
    named = (("--family", filters.families), ("--persona", filters.personas), ("--agent", filters.agents))
    words = [word for flag, names in named for name in names for word in (flag, without_endpoint(name))]
    words += {True: ["--success"], False: ["--failure"], None: []}[filters.success] + ["--scripted"] * filters.scripted
    words += ["--reasoning"] * filters.reasoning + ["--echoes"] * filters.echoes + ["--split-by", split.by]
    return shlex.join(["driftsim", "export", "DIR", *words, "--test-share", f"{split.test_share:g}", "--out", "FOLDER"])


def split_for(options: ExportOptions, earlier: Split | None, where: object) -> Split:
    usual = earlier or Split()
    if not 0 <= (test_share := options.get("test_share", usual.test_share)) <= 1:
        raise InputError("the test share is a number from 0 to 1")
    if (by := options.get("split_by", usual.by)) not in get_args(SplitBy):
        raise InputError(f"unknown split rule '{by}'. They are {', '.join(get_args(SplitBy))}")
    (split := Split(by=by, test_share=test_share)).check_follows(earlier or split, where)
    return split


def _build(run: Path, out: Path, scratch: Path, split: Split, options: ExportOptions) -> tuple[Export, str]:
    """The data goes into `out`. With it comes the card."""
    if unknown := options.keys() - ExportOptions.__annotations__:
        raise InputError(f"unknown option '{min(unknown)}'")
    families, personas, agents = (
        [given] if isinstance(given, str) else given
        for given in (options.get("families", ()), options.get("personas", ()), options.get("agents", ()))
    )
    if wrong := [family for family in families if family not in FAMILIES]:
        raise InputError(f"unknown family '{wrong[0]}'. They are {', '.join(FAMILIES)}")
    if not re.fullmatch(r"[a-z0-9][a-z0-9.+-]*", options.get("license") or "unknown"):
        raise InputError("the licence is the Hub's id for it, in lower case, such as cc-by-4.0")
    study, scripted, reasoning = study_in(run), options.get("scripted", False), options.get("reasoning", False)
    filters = Filters(
        options.get("success"),
        families,
        personas,
        agents,
        scripted,
        reasoning,
        options.get("echoes", False),
        study.had_tools,
    )
    export, tally = _write(run, out, scratch, filters, split)
    export = export.model_copy(update={"license": options.get("license")})
    measured = agreement_on(run) if "annotations" in export.rows else None
    return export, card(run, export, tally, measured, export.license, _command(filters, split), study.card)


def _earlier_card(out: Path, earlier: Export | None) -> str:
    """A card of version 1 does not show what was edited in it, so it is set aside whole."""
    text = layout.card_in(out)
    if not (text and earlier and earlier.format_version == 1 and not has_a_record(text)):
        return text
    kept = out / f"README-{digest(text)[:8]}.md"
    writing.write(kept, text.encode(), is_ours=lambda path: path.read_bytes() == text.encode())
    warn(f"the earlier card is now {kept}. Copy any edits of yours from it into {layout.CARD}")
    return ""


def _move_in(own: writing.OwnFolder, new: Path, made: Export, text: str) -> Export:
    """Wherever this is cut off, the marker lists every file of ours, so the folder can be exported to again."""
    earlier, data = layout.export_in(own.path), layout.our_files(new)
    made = made.model_copy(update={"files": {name: layout.hash_of(new / name) for name in data}})
    replaced = [name for name in own.files() if name in data or (earlier and earlier.wrote(name))]
    for name in replaced:
        writing.check_free(own.path / name, partial(earlier.is_unchanged, name) if earlier else lambda path: False)
    text = with_edits(text, _earlier_card(own.path, earlier))
    for name in replaced:
        own.remove(name)
    own.write(layout.MARKER, made.model_dump_json(indent=2).encode())
    own.write(layout.CARD, text.encode())
    for name in data:
        own.take(name, new / name)
    return made


def export(run: FilePath, *, out: FilePath, **options: Unpack[ExportOptions]) -> Export:
    """Write a run as a folder that `datasets.load_dataset` reads and the Hub takes.

    It replaces an earlier export, and keeps your edits to its card.
    """
    run, out = Path(run), Path(out).resolve()
    folder.read_manifest(run)
    try:
        own = writing.OwnFolder.claim(out, layout.MARKER, layout.OURS)
        if not options.get("license") and (earlier := layout.export_in(out)):
            options["license"] = earlier.license
        with tempfile.TemporaryDirectory(dir=out, prefix=".partial-") as scratch:
            new, split = Path(scratch, "new"), split_for(options, layout.split_in(out), out)
            return _move_in(own, new, *_build(run, new, Path(scratch), split, options))
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"{out}: the export could not be written: {getattr(error, 'strerror', None) or error}"
        ) from None
