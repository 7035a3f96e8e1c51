"""The Hugging Face Hub: one commit up, and the cases down."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError

from driftsim.core.errors import DriftsimError, InputError
from driftsim.publishing import layout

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


def upload(folder: Path, repository: str, *, public: bool) -> bool:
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
        stale = [hub.CommitOperationDelete(name) for name in old if layout.OURS.fullmatch(name) and name not in names]
        added = [hub.CommitOperationAdd(name, folder / name) for name in names]
        api.create_commit(repository, [*stale, *added], commit_message="Publish with driftsim", repo_type="dataset")
    return is_public


def download(address: str) -> Path:
    """Only what the cases need, into the Hub's own cache."""
    if not (parts := re.fullmatch(rf"{layout.HUB}(?:datasets/)?({_NAME})(?:@([\w./-]+))?/?", address, re.ASCII)):
        raise InputError(f"'{address}' is not hf://OWNER/NAME, with an optional @REVISION")
    wanted = [layout.MARKER, "data/cases/*.parquet", "fixtures/*"]
    with _plain_errors(f"{address} could not be downloaded", f"Check the name. If it is private: {_LOG_IN}"):
        folder = Path(
            str(_api().snapshot_download(parts[1], repo_type="dataset", revision=parts[2], allow_patterns=wanted))
        )
    if not (folder / layout.MARKER).exists():
        raise InputError(f"{address}: driftsim did not export this dataset, since it has no {layout.MARKER}")
    return folder
