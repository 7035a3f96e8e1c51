"""Every error that driftsim raises on purpose."""

from pydantic import ValidationError


class DriftsimError(Exception):
    """The base of all of driftsim's errors."""


class InputError(DriftsimError, ValueError):
    """A file, option or argument cannot be used. The message names it, and says why."""


class Rejected(DriftsimError):
    """One row, task or fault cannot be kept. The rest of the job goes on."""


def describe_invalid(error: ValidationError) -> str:
    """Pydantic's complaints on one line, each with its field."""
    problems = []
    for problem in error.errors()[:3]:
        field = ".".join(str(part) for part in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "missing":
            problems.append(f"field '{field}' is missing")
        else:
            problems.append(f"field '{field}': {message}" if field else message)
    return "; ".join(problems)
