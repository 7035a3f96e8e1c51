"""Every write to a place that the user names. What driftsim did not write is never replaced or deleted.

A file is ours if it ends in a signature that still matches it, or if it has one of the names of a folder that we
have claimed.
"""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from driftsim.core.errors import InputError

Content = bytes | Iterable[bytes]

RUN, EXPORT, SAMPLE = "manifest.json", "driftsim.json", "sample.json"
"""The file that says what a folder is."""
_KINDS = {RUN: "a run folder", EXPORT: "an export", SAMPLE: "a sample's folder"}
_RIVALS = {RUN: EXPORT, EXPORT: RUN}
"""Both keep fixtures, and each deletes those that it has no use for."""

_SIGNATURE = b"\n<!-- written by driftsim %s -->\n"
_FIRST_RELEASE_PAGE = re.compile(
    rb"(?s)<!doctype html>\n<html lang=\"en\">\n.{100,400}img-src data: blob:\">\n<title>driftsim: .*</html>\n?"
)


@contextmanager
def failures_named(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def _replace(path: Path, content: Content) -> None:
    """All of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _signature(hashed: "hashlib._Hash") -> bytes:
    return _SIGNATURE % hashed.hexdigest()[:16].encode()


def is_signed(path: Path) -> bool:
    content, length = path.read_bytes(), len(_signature(hashlib.sha256()))
    is_whole = content[-length:] == _signature(hashlib.sha256(content[:-length]))
    return is_whole or bool(_FIRST_RELEASE_PAGE.fullmatch(content))


def check_free(path: Path, is_ours: Callable[[Path], bool] = lambda path: False) -> None:
    """Refuse a path at which there is something to lose."""
    with failures_named(path):
        if path.is_dir():
            raise InputError(f"{path}: this is a folder, and a file's name is needed")
        if path.is_file() and path.stat().st_size and not is_ours(path):
            raise InputError(
                f"{path}: driftsim did not write this file, or it has been edited since. "
                "Move it away, or choose another place for the output"
            )


def write(path: Path, content: Content, is_ours: Callable[[Path], bool] = lambda path: False) -> None:
    check_free(path, is_ours)
    if path.exists() and not path.is_file():  # A pipe or a device, such as /dev/stdout.
        with path.open("wb") as stream:
            stream.writelines([content] if isinstance(content, bytes) else content)
    else:
        _replace(path.resolve(), content)


def write_signed(path: Path, pieces: Iterable[str]) -> None:
    """HTML or XML, which a later call may replace as long as nobody has edited it."""

    def signed() -> Iterator[bytes]:
        hashed = hashlib.sha256()
        for piece in pieces:
            hashed.update(data := piece.encode(errors="replace"))
            yield data
        yield _signature(hashed)

    write(path, signed(), is_signed)


def remove_signed(path: Path) -> None:
    check_free(path, is_signed)
    path.unlink(missing_ok=True)


def add_markdown(path: Path, text: str) -> None:
    check_free(path, lambda path: path.suffix.lower() in ("", ".md", ".markdown", ".txt"))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def _is_a_marker(path: Path) -> bool:
    return path.is_file() and b'"format_version"' in path.read_bytes()


@dataclass(frozen=True)
class OwnFolder:
    """A run, an export or a sample. The user's files may lie beside ours."""

    path: Path
    names: re.Pattern[str]
    """The paths in it that are ours."""

    @classmethod
    def claim(cls, path: Path, marker: str, names: re.Pattern[str]) -> "OwnFolder":
        """Until it has its marker, a file with one of our names is somebody else's."""
        path.mkdir(parents=True, exist_ok=True)
        if marker in _RIVALS and _is_a_marker(path / _RIVALS[marker]):
            raise InputError(f"{path}: this is {_KINDS[_RIVALS[marker]]}. Choose another --out")
        own = cls(path, names)
        if not _is_a_marker(path / marker) and (taken := own.files()):
            raise InputError(f"{path}: it holds {taken[0]} but is not {_KINDS[marker]}. Choose another --out")
        return own

    def files(self) -> list[str]:
        found = (path for pattern in ("*", "*/*", "data/*/*") for path in self.path.glob(pattern))
        names = (path.relative_to(self.path).as_posix() for path in found)
        return sorted(name for name in names if self.names.fullmatch(name))

    def _at(self, name: str) -> Path:
        if not self.names.fullmatch(name):
            raise ValueError(f"{name} is not a file of ours")
        return self.path / name

    def write(self, name: str, content: Content) -> None:
        _replace(self._at(name), content)

    def open_log(self, name: str) -> BinaryIO:
        """To read, and to add to its end."""
        return self._at(name).open("ab+")

    def take(self, name: str, source: Path) -> None:
        (path := self._at(name)).parent.mkdir(parents=True, exist_ok=True)
        source.replace(path)

    def remove(self, name: str) -> None:
        self._at(name).unlink(missing_ok=True)
