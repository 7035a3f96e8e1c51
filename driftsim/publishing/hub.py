"""The Hugging Face Hub: one commit up, and cases or tasks down."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.hf_api import RepoFile

from driftsim.core.errors import DriftsimError, InputError
from driftsim.publishing import layout

MAX_DOWNLOAD_BYTES = 2**30
_DATA = (".parquet", ".jsonl", ".json", ".csv", ".tsv", ".sqlite", ".db", ".sql")
_NAME = r"[\w][\w.-]*/[\w][\w.-]*"
_LOG_IN = "Run `hf auth login`, or set HF_TOKEN"


def _api() -> hub.HfApi:
    constants.HF_HUB_DISABLE_TELEMETRY = True
    return hub.HfApi(endpoint=os.environ.get("HF_ENDPOINT"))


def _status(error: BaseException) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


@contextmanager
def _plain_errors(failure: str, refused: str) -> Iterator[None]:
    try:
        yield
    except DriftsimError:
        raise
    except Exception as error:  # The client lets its transport's own errors through.
        if _status(error) in (401, 403, 404):
            raise InputError(f"{failure}: the Hub answered {_status(error)}. {refused}") from None
        raise DriftsimError(f"{failure}: {' '.join(str(error).split())[:300] or type(error).__name__}") from None


def check_name(repository: str) -> None:
    if not re.fullmatch(_NAME, repository, re.ASCII) or re.search(r"--|\.\.", repository):
        raise InputError(f"'{repository}' is not a dataset's name. Give OWNER/NAME")


def check_login() -> None:
    if not hub.get_token():
        raise InputError(f"no Hugging Face token was found. {_LOG_IN}")


def earlier_export(repository: str) -> Path | None:
    """A folder with the card and the marker that are there already."""
    with _plain_errors(f"{repository} was not changed", f"The token must be allowed to write there. {_LOG_IN}"):
        if not (api := _api()).repo_exists(repository, repo_type="dataset"):
            return None
        there = api.snapshot_download(repository, repo_type="dataset", allow_patterns=[layout.MARKER, layout.CARD])
    return Path(str(there))


def upload(folder: Path, repository: str, earlier: layout.Export | None, *, public: bool) -> bool:
    """Replace our files in one commit, so that a failure leaves the old version whole. Returns whether it is public."""
    api, names, is_public, old = _api(), layout.our_files(folder), public, list[str]()
    with _plain_errors(f"{repository} was not changed", f"The token must be allowed to write there. {_LOG_IN}"):
        api.create_repo(repository, repo_type="dataset", private=not public, exist_ok=True)
        try:
            found = api.dataset_info(repository)
            is_public, old = found.private is False, [file.rfilename for file in found.siblings or ()]
        except HfHubHTTPError as error:
            if _status(error) != 404:  # A repository that is new may not show yet.
                raise
        if is_public and not public:
            raise InputError(
                f"{repository} exists and is public. Add --public to publish there, or choose another name"
            )
        if layout.CARD in old and layout.MARKER not in old and set(old) - {layout.CARD, ".gitattributes"}:
            raise InputError(f"{repository} holds another dataset, whose card this would replace. Choose another name")
        stale = [
            hub.CommitOperationDelete(name) for name in old if earlier and earlier.wrote(name) and name not in names
        ]
        added = [hub.CommitOperationAdd(name, folder / name) for name in names]
        api.create_commit(repository, [*stale, *added], commit_message="Publish with driftsim", repo_type="dataset")
    return is_public


def download(address: str) -> Path:
    """Into the Hub's own cache: of an export only what its cases need, and of another dataset its data files."""
    pattern = rf"{layout.HUB}(?:datasets/)?(?P<name>{_NAME})(?:/(?P<part>[^@]+?))?(?:@(?P<revision>[\w./-]+))?/?"
    if not (found := re.fullmatch(pattern, address, re.ASCII)) or ".." in address:
        raise InputError(f"'{address}' is not hf://OWNER/NAME, with an optional /PATH and @REVISION")
    api, name, part = _api(), found["name"], found["part"] or ""
    where: dict[str, Any] = {"repo_type": "dataset", "revision": found["revision"]}

    def fetch(wanted: list[str]) -> Path:
        return Path(str(api.snapshot_download(name, allow_patterns=wanted, **where)))

    with _plain_errors(f"{address} could not be downloaded", f"Check the name. If it is private: {_LOG_IN}"):
        if (
            not part
            and ((folder := fetch([layout.MARKER, "data/cases/*.parquet", "fixtures/*"])) / layout.MARKER).exists()
        ):
            return folder
        listed = (one for one in api.list_repo_tree(name, recursive=True, **where) if isinstance(one, RepoFile))
        chosen = [
            one for one in listed if one.path.endswith(_DATA) and f"{one.path}/".startswith(f"{part}/".lstrip("/"))
        ]
        if not chosen:
            raise InputError(f"{address}: driftsim did not export this dataset, and it has no file of tasks there")
        if sum(one.size for one in chosen) > MAX_DOWNLOAD_BYTES:
            raise InputError(
                f"{address}: its files are over the limit of 1 GB. Name one, as in {address}/{chosen[0].path}"
            )
        return fetch([glob.escape(one.path) for one in chosen]) / part
