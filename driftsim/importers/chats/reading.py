"""The chats in a log file."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import jmespath

from driftsim.core import files, messages
from driftsim.core.errors import InputError, Rejected
from driftsim.core.files import Row
from driftsim.core.seeds import digest
from driftsim.importers.chats import spans
from driftsim.importers.chats.layouts import Chat, chat_of, is_a_chat, is_a_request

_NAMES_A_CHAT = re.compile(r"(?i)(?:conversation|chat|thread|session|dialog(?:ue)?)[_ ]?id")


def _is_a_message(row: Row) -> bool:
    return is_a_chat([row.data]) and not {"content", "value", "tool_calls"}.isdisjoint(row.data)


def _gathered(rows: Sequence[Row]) -> list[Row]:
    """Each row is one message, and may name its chat."""
    chats: dict[str, Row] = {}
    for row in rows:
        name = str([value for key, value in row.data.items() if _NAMES_A_CHAT.fullmatch(key)][:1])
        chats.setdefault(name, Row(row.line, [])).data.append(row.data)
    return list(chats.values())


def _requests(row: Row) -> Iterator[Row]:
    if not (found := spans.spans_in(row.data)):
        yield row
    for span in found:
        try:
            yield from [Row(row.line, request)] if (request := spans.request_in(span)) else ()
        except (Rejected, AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
            yield Row(row.line, problem=f"the row is malformed: a span cannot be read ({error!r})")


def _beginnings(chat: Chat) -> list[str]:
    """A hash of each. Providers number calls in their own ways, so only what was said and called counts."""
    return list(accumulate(messages.lines_of(chat.messages), digest, initial=""))


def _whole_chats(found: list[Chat | Row]) -> list[Chat | Row]:
    """Each request holds the chat so far, so one that another request begins with is only a part."""
    beginnings = [_beginnings(one) if isinstance(one, Chat) else [digest(at)] for at, one in enumerate(found)]
    parts = {beginning for hashes in beginnings for beginning in hashes[:-1]}
    return list(
        {hashes[-1]: one for one, hashes in zip(found, beginnings, strict=True) if hashes[-1] not in parts}.values()
    )


def _chat(row: Row) -> Chat | Row:
    try:
        return row if row.problem else chat_of(row.data, row.line)
    except Rejected as reason:
        return Row(row.line, problem=str(reason))


def chats_in(rows: Sequence[Row], path: Path) -> list[Chat | Row] | None:
    """None if this is no log of chats. A row that cannot be read comes with its problem."""
    if rows and isinstance(first := rows[0].data, dict) and isinstance(first.get("simulations"), list):
        # tau2-bench's results also have a list of `tasks`, and name the agent once.
        agent = {"model": jmespath.search("info.agent_info.llm", first)}
        simulations = files.read_rows(path, under="simulations")
        rows = [Row(row.line, row.data | agent) if isinstance(row.data, dict) else row for row in simulations]
    if len(rows) > 1 and all(map(_is_a_message, rows)):
        rows = _gathered(rows)
    has_spans = any(spans.spans_in(row.data) for row in rows)
    rows = [request for row in rows for request in _requests(row)]
    if has_spans and not rows:
        raise InputError(
            f"{path}: its spans hold no messages. Record them with OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
        )
    if not any(is_a_chat(row.data) for row in rows):
        return None
    found = list(map(_chat, rows))
    return _whole_chats(found) if any(is_a_request(row.data) for row in rows) else found
