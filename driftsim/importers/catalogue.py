"""Task sets by name: the bundled suites, and public sets that are downloaded once."""

import os
import urllib.request
from dataclasses import replace
from http.client import HTTPException
from importlib.resources import files as package_files
from os import PathLike
from pathlib import Path

from platformdirs import user_cache_path

from driftsim.core import files, writing
from driftsim.core.errors import InputError
from driftsim.core.records import Task
from driftsim.importers import tau2_bench
from driftsim.importers.base import Given
from driftsim.importers.registry import Imported, read_tasks
from driftsim.text import wording

BUNDLED = {"company": "company.yaml", "services": "services", "shell": "shell.yaml"}
DEFAULT = ("company", "services")
GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 20


def _bundled(name: str) -> Path:
    return Path(str(package_files("driftsim.data") / BUNDLED[name]))


def is_bundled(path: Path) -> bool:
    return path.resolve().is_relative_to(_bundled("company").resolve().parent)


def credit_for(name: str) -> str:
    entry = wording.bundled(__package__, "public_sets.yaml")[name]
    return f"{name} is from {entry['repository']} at {entry['commit'][:12]}. Licence: {entry['licence']}."


def _download(url: str) -> bytes:
    with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
        content: bytes = response.read(files.MAX_FILE_BYTES)
        # A login page or half a file must not stay in the cache.
        if response.length or not content.lstrip().startswith((b"{", b"[")):
            raise OSError("the server sent something other than the whole file")
    return content


def _public(name: str) -> Path:
    entry = wording.bundled(__package__, "public_sets.yaml")[name]
    repository, commit, folder = entry["repository"], entry["commit"], entry["folder"]
    cache = user_cache_path("driftsim") / f"{name}-{commit[:12]}"
    for file in (file for file in entry["files"] if not (cache / file).is_file()):
        url = f"{os.environ.get('DRIFTSIM_MIRROR', GITHUB).rstrip('/')}/{repository}/{commit}/{folder}/{file}"
        try:
            writing.write(cache / file, _download(url), is_ours=Path.is_file)  # Another process may have been quicker.
        except (OSError, HTTPException, ValueError) as error:
            raise InputError(
                f"{name} could not be downloaded ({getattr(error, 'reason', error)}). Get {file} from "
                f"https://github.com/{repository}/tree/{commit}/{folder}, and pass its local path in place of '{name}'"
            ) from None
    return cache


def locate(tasks: str | PathLike[str] | None) -> tuple[list[Path], str | None]:
    """The files or folders to read, and the credit for a public set. A local file of the same name comes first."""
    if tasks is None:
        return list(map(_bundled, DEFAULT)), None
    path, public = Path(tasks), wording.bundled(__package__, "public_sets.yaml")
    # A project may well have a `services` folder of its own. That is `./services`.
    name = "" if path.is_file() or not isinstance(tasks, str) else tasks.lower()
    if name in BUNDLED:
        return [_bundled(name)], None
    if name in public and not path.exists():
        return [_public(name)], credit_for(name)
    if not path.exists() and not path.suffix and len(path.parts) == 1:
        names = ", ".join([*BUNDLED, *public, f"{tau2_bench.PREFIX}DOMAIN"])
        raise InputError(f"{tasks}: no such file, and no set has this name. The sets are {names}")
    return [path], None


def read_source(source: str | PathLike[str] | None, given: Given) -> tuple[Imported, str | None]:
    """The tasks of a file, a folder or a named set, and the credit for a public one."""
    if isinstance(source, str) and source.startswith(tau2_bench.PREFIX) and not Path(source).exists():
        if given != Given():
            raise InputError(f"{source}: it brings its own database, tools and users, so those cannot be given")
        return Imported(tau2_bench.read_tau2(source), duplicates=0), tau2_bench.credit()
    paths, credit = locate(source)
    imported = read_tasks(*paths, given=given)
    if (credit or all(map(is_bundled, paths))) and not (given.profile or given.database):
        items = [one.model_copy(update={"own": False}) if isinstance(one, Task) else one for one in imported.items]
        imported = replace(imported, items=items)
    return imported, credit
