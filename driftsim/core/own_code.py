"""Loading an object of the user's from `file.py:name` or `module:name`."""

import importlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import reduce
from pathlib import Path
from types import ModuleType

from driftsim.core.errors import InputError
from driftsim.core.files import read_bytes
from driftsim.core.seeds import digest

_FIRST_SEEN: dict[ModuleType, tuple[object, str]] = {}
_FOLDERS = ContextVar[list[Path] | None]("folders", default=None)
"""The working folder in which a job began, then those that its imports changed to."""


@contextmanager
def in_one_folder() -> Iterator[None]:
    """If the user's code changes the working folder as it is imported, that holds only once all paths are read."""
    token = _FOLDERS.set(folders := [Path.cwd()])
    try:
        yield
    finally:
        _FOLDERS.reset(token)
        if folders[1:]:
            os.chdir(folders[-1])


def _from_file(path: Path) -> ModuleType:
    # A name of its own, so that the user's `calendar.py` takes the place of no other module.
    name = f"_driftsim_own_{digest(str(path.resolve()), digest(read_bytes(path)))}"
    if name not in sys.modules:
        if str(path.resolve().parent) not in sys.path:
            sys.path.append(str(path.resolve().parent))
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path.resolve())
        try:
            exec(compile(read_bytes(path), module.__file__, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def load_module(where: str) -> ModuleType:
    try:
        if where.endswith(".py"):
            return _from_file(Path(where))
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        return importlib.import_module(where)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{where} cannot be imported: {type(error).__name__}: {error}") from error
    finally:
        if (folders := _FOLDERS.get()) and Path.cwd() != folders[0]:
            folders.append(Path.cwd())
            os.chdir(folders[0])


def split_reference(reference: str) -> tuple[str, str]:
    """The file or module, and the name in it, which may be empty."""
    parts = re.fullmatch(r"(.+):([\w.]+)", reference)
    return (parts[1], parts[2]) if parts else (reference, "")


def load_object(reference: str) -> object:
    """Without `:name`, the module itself."""
    where, name = split_reference(reference)
    module = load_module(where)
    try:
        return reduce(getattr, name.split("."), module) if name else module
    except AttributeError:
        raise InputError(f"{where} has nothing named '{name}'") from None


def module_of(reference: str) -> ModuleType:
    return load_module(split_reference(reference)[0])


def source_digest(module: ModuleType | None) -> str:
    """Of its file as it first was, since a long-lived process runs that until the module is reloaded."""
    if module is None or not (file := Path(getattr(module, "__file__", None) or "")).is_file():  # As in a notebook.
        return "unknown"
    if module not in _FIRST_SEEN or _FIRST_SEEN[module][0] is not module.__spec__:
        _FIRST_SEEN[module] = module.__spec__, digest(read_bytes(file))
    return _FIRST_SEEN[module][1]
