"""Every error that driftsim raises on purpose."""

import warnings

from pydantic import ValidationError


class DriftsimError(Exception):
    """The base of all of driftsim's errors."""


class InputError(DriftsimError, ValueError):
    """A file, option or argument cannot be used. The message names it, and says why."""


class Rejected(DriftsimError):
    """One row, task or fault cannot be kept. The rest of the job goes on."""


class ProviderError(DriftsimError):
    """A model call failed, after any retries. It belongs to its task or episode, which a resume tries again."""


class ContextOverflow(ProviderError):
    """The prompt is longer than the model's context. Trying again cannot help."""


class RequestRefused(ProviderError):
    """The provider takes no request of this form."""


class Moderated(ProviderError):
    """The provider's moderation stopped this one request."""


class CutOff(ProviderError):
    """The reply reached a token limit, so what the model meant to say is unknown."""


class AgentFailure(DriftsimError):
    """The agent under test raised, hung or returned nonsense. It belongs to its episode."""


class UnusableOutput(DriftsimError):
    """A model answered, but not with what was asked for."""


class RunStopped(DriftsimError):
    """The run cannot go on: a budget or a quota is spent, an endpoint is down, or the workers are gone."""


class AccessDenied(RunStopped, InputError):
    """The key is missing or wrong, or the model does not exist."""


class InputWarning(UserWarning):
    """A file could be used, but may not say what its writer meant."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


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
