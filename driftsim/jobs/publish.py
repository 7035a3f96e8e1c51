"""Checking an export, and uploading it."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

import datasets

from driftsim.core import writing
from driftsim.core.errors import DriftsimError, InputError
from driftsim.core.records import Record
from driftsim.jobs.export import ExportOptions, export, split_for
from driftsim.jobs.options import FilePath
from driftsim.publishing import hub, layout
from driftsim.publishing.card_edits import has_a_record, with_edits
from driftsim.publishing.layout import Export
from driftsim.publishing.loading import read_exported_cases


class Published(Record):
    export: Export
    files: dict[str, int]
    """Each path, and its size in bytes."""
    uploaded: bool
    public: bool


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


def publish_if_agreed(
    run: FilePath,
    repository: str,
    agrees: Callable[[str], bool],
    *,
    public: bool = False,
    dry_run: bool = False,
    **options: Unpack[ExportOptions],
) -> Published:
    """`agrees` is given the warning, if the export holds something of the user's own."""
    hub.check_name(repository)
    if not dry_run:
        hub.check_login()
    there = None if dry_run else hub.earlier_export(repository)
    earlier, published = (layout.split_in(there), layout.export_in(there)) if there else (None, None)
    with tempfile.TemporaryDirectory() as scratch:
        if not ((path := Path(run).resolve()) / layout.MARKER).exists():
            split = split_for(options, earlier, repository)
            options.update({"split_by": split.by, "test_share": split.test_share})
            options["license"] = options.get("license") or (published.license if published else None)
            export(run, out=(path := Path(scratch, "export")), **options)
            if there and (has_a_record(card := layout.card_in(there)) or not published):
                writing.OwnFolder(path, layout.OURS).write(layout.CARD, with_edits(layout.card_in(path), card).encode())
        elif options:
            raise InputError(f"{run}: this is an export already, so give filters to `export` instead")
        elif earlier:
            layout.rule_of(path, layout.read_export(path)).check_follows(earlier, repository)
        exported = _load_back(path, Path(scratch, "cache"))
        sizes = {name: (path / name).stat().st_size for name in layout.our_files(path)}
        if exported.private and not dry_run:
            warning = (
                f"This would upload {', '.join(exported.private)} to {repository}{', for anyone to read' * public}."
            )
            if not agrees(warning):
                raise InputError(f"{warning} Nothing was uploaded. To agree, add --yes")
        is_public = public if dry_run else hub.upload(path, repository, published, public=public)
    return Published(export=exported, files=sizes, uploaded=not dry_run, public=is_public)


def publish(
    run: FilePath,
    repository: str,
    *,
    public: bool = False,
    dry_run: bool = False,
    yes: bool = False,
    **options: Unpack[ExportOptions],
) -> Published:
    """Export a run, load it back to check it, and upload it to the Hugging Face Hub in one commit.

    Args:
        run: A run folder. Or an export, which goes as it is, with any edits to its card.
        repository: `OWNER/NAME`.
        public: It is private otherwise.
        dry_run: Only list what would go.
        yes: Leave to upload what is your own, such as your database.
        options: Those of `export`.
    """
    return publish_if_agreed(run, repository, lambda warning: yes, public=public, dry_run=dry_run, **options)
