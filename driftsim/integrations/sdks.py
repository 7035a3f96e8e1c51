"""An agent's `messages` and `tools` as arguments for the APIs that do not take OpenAI's chat format."""

from collections.abc import Sequence
from typing import Any

from driftsim.core.messages import Message
from driftsim.models import anthropic_format, responses_format

__all__ = ["for_anthropic", "for_responses"]


def for_anthropic(messages: Sequence[Message], tools: Sequence[dict[str, Any]] = ()) -> dict[str, Any]:
    """For `client.messages.create`. Thinking blocks go back as they came, and prompt caching is asked for."""
    return anthropic_format.conversation_fields(messages, tools)


def for_responses(messages: Sequence[Message], tools: Sequence[dict[str, Any]] = ()) -> dict[str, Any]:
    """For `client.responses.create`. Reasoning items go back as they came."""
    return responses_format.conversation_fields(messages, tools)
