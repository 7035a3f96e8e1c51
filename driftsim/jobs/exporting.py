"""Exporting a run as a dataset, and publishing it."""

import re
import shlex
import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack, get_args

import datasets

from driftsim.annotation import store
from driftsim.core.errors import DriftsimError, InputError
from driftsim.core.records import Family, Record
from driftsim.models.protocol import without_endpoint
from driftsim.publishing import hub, layout
from driftsim.publishing.by_task import Index
from driftsim.publishing.card import card
from driftsim.publishing.layout import Export
from driftsim.publishing.loading import read_exported_cases
from driftsim.publishing.shards import Shards
from driftsim.publishing.writing import DataWriter, Filters, Tally, annotation_rows
from driftsim.runs import folder

FilePath = str | PathLike[str]


class ExportOptions(TypedDict, total=False):
    success: bool | None
    """Keep only the dialogues that succeeded, or only those that failed."""
    families: Sequence[str]
    personas: Sequence[str]
    agents: Sequence[str]
    scripted: bool
    """Keep scripted agents' dialogues although the run has others."""
    test_share: float
    license: str | None
    """The Hub's id for it, such as `cc-by-4.0`. By default it follows from the source."""


class Published(Record):
    export: Export
    files: dict[str, int]
    """Each path, and its size in bytes."""
    uploaded: bool
    public: bool


def _write(run: Path, out: Path, scratch: Path, filters: Filters, test_share: float) -> tuple[Export, Tally]:
    labels = list(annotation_rows(run)) if store.sample_folder(run) else []
    with closing(Index(run, scratch)) as index, Shards(out, run) as shards:
        writer = DataWriter(out, index, shards, filters, test_share)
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
    if folder.read_manifest(run)["settings"].get("dialogues", {}).get("system_prompt"):
        tally.private["turns that may repeat your system prompt"] = None
    counts = {name: dict(shards.counts[name]) for name in layout.CONFIGS if name in shards.counts}
    return Export(rows=counts, dropped=tally.counts["dropped"], private=tuple(tally.private)), tally


def _command(filters: Filters, test_share: float) -> str:
    named = (("--family", filters.families), ("--persona", filters.personas), ("--agent", filters.agents))
    words = [word for flag, names in named for name in names for word in (flag, without_endpoint(name))]
    words += {True: ["--success"], False: ["--failure"], None: []}[filters.success] + ["--scripted"] * filters.scripted
    return shlex.join(["driftsim", "export", "DIR", *words, "--test-share", f"{test_share:g}", "--out", "FOLDER"])


def _build(run: Path, out: Path, scratch: Path, options: ExportOptions) -> Export:
    if unknown := options.keys() - ExportOptions.__annotations__:
        raise InputError(f"unknown option '{min(unknown)}'")
    if wrong := [family for family in options.get("families", ()) if family not in get_args(Family)]:
        raise InputError(f"unknown family '{wrong[0]}'. They are {', '.join(get_args(Family))}")
    if not 0 <= (test_share := options.get("test_share", 0.1)) <= 1:
        raise InputError("the test share is a number from 0 to 1")
    if not re.fullmatch(r"[a-z0-9][a-z0-9.+-]*", options.get("license") or "unknown"):
        raise InputError("the licence is the Hub's id for it, in lower case, such as cc-by-4.0")
    filters = Filters(
        options.get("success"),
        options.get("families", ()),
        options.get("personas", ()),
        options.get("agents", ()),
        options.get("scripted", False),
    )
    export, tally = _write(run, out, scratch, filters, test_share)
    measured = None
    if "annotations" in export.rows:
        from driftsim.jobs.agreements import agreement

        measured = agreement(run)
    (out / layout.CARD).write_text(
        card(run, export, tally, measured, options.get("license"), _command(filters, test_share)), encoding="utf-8"
    )
    (out / layout.MARKER).write_text(export.model_dump_json(indent=2), encoding="utf-8")
    return export


def export(run: FilePath, *, out: FilePath, **options: Unpack[ExportOptions]) -> Export:
    """Write a run as a folder that `datasets.load_dataset` reads and the Hub takes. It replaces an earlier export."""
    run, out = Path(run), Path(out).resolve()
    folder.read_manifest(run)
    try:
        out.mkdir(parents=True, exist_ok=True)
        if (taken := layout.our_files(out)) and not (out / layout.MARKER).exists():
            raise InputError(f"{out}: it holds {taken[0]} but is not an export. Choose another --out")
        with tempfile.TemporaryDirectory(dir=out, prefix=".partial-") as scratch:
            (new := Path(scratch, "new")).mkdir()
            made = _build(run, new, Path(scratch), options)
            # The marker goes first, so that a folder that is left half-replaced can be exported to again.
            for name in sorted(names := layout.our_files(new), key=lambda name: name != layout.MARKER):
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).replace(out / name)
        for name in set(taken).difference(names):
            (out / name).unlink()
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"{out}: the export could not be written: {getattr(error, 'strerror', None) or error}"
        ) from None
    return made


@contextmanager
def _without_counting() -> Iterator[None]:
    """`datasets` reports each load to a download counter, even that of a local folder."""
    counting, had_bars = datasets.config.HF_UPDATE_DOWNLOAD_COUNTS, not datasets.are_progress_bars_disabled()
    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False
    datasets.disable_progress_bars()
    try:
        yield
    finally:
        datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = counting
        if had_bars:
            datasets.enable_progress_bars()


def _load_back(path: Path, cache: Path) -> Export:
    exported = layout.read_export(path)
    read_exported_cases(path)
    for name, splits in exported.rows.items():
        try:
            with _without_counting():
                found = datasets.load_dataset(str(path), name, cache_dir=str(cache)).num_rows
        except Exception as error:  # A card that was edited can fail in any of the library's many ways.
            found = str(error)
        if found != splits:
            raise DriftsimError(f"nothing was uploaded, since '{name}' does not load back as it was written: {found}")
    return exported


def publish(
    run: FilePath,
    repository: str,
    *,
    public: bool = False,
    dry_run: bool = False,
    yes: bool | Callable[[str], bool] = False,
    **options: Unpack[ExportOptions],
) -> Published:
    """Export a run, load it back to check it, and upload it to the Hugging Face Hub in one commit.

    Args:
        run: A run folder. Or an export, which goes as it is, with any edits to its card.
        repository: `OWNER/NAME`.
        public: It is private otherwise.
        dry_run: Only list what would go.
        yes: Leave to upload what is your own, such as your database. Or a function that is given the question.
        options: Those of `export`.
    """
    hub.check_name(repository)
    if not dry_run:
        hub.check_login()
    with tempfile.TemporaryDirectory() as scratch:
        if not ((path := Path(run).resolve()) / layout.MARKER).exists():
            export(run, out=(path := Path(scratch, "export")), **options)
        elif options:
            raise InputError(f"{run}: this is an export already, so give filters to `export` instead")
        exported = _load_back(path, Path(scratch, "cache"))
        sizes = {name: (path / name).stat().st_size for name in layout.our_files(path)}
        if exported.private and not dry_run:
            warning = (
                f"This would upload {', '.join(exported.private)} to {repository}{', for anyone to read' * public}."
            )
            if not (yes(warning) if callable(yes) else yes):
                raise InputError(f"{warning} Nothing was uploaded. To agree, add --yes")
        is_public = public if dry_run else hub.upload(path, repository, public=public)
    return Published(export=exported, files=sizes, uploaded=not dry_run, public=is_public)
