"""What the log files of one job share: their stand-ins for personal data, and what the user must be told."""

from collections.abc import Callable, Sequence
from functools import partial

from driftsim.core.errors import Rejected
from driftsim.core.files import Row
from driftsim.core.records import Task
from driftsim.importers.base import Source
from driftsim.importers.chats.layouts import Chat
from driftsim.importers.chats.reading import chats_in
from driftsim.importers.chats.redaction import Redactor, has_personal_data
from driftsim.importers.chats.tasks import task_of

FORMAT, REDACTED = "chats", "redacted chats"

_NOT_CHECKED = (
    "A task from a chat expects the calls that the logged agent made, which may have been wrong. Success means "
    "doing the same."
)
_PERSONAL = "The chats hold email addresses, phone numbers or card numbers. Add --redact to replace them."


class Logs:
    def __init__(self, *, redact: bool) -> None:
        self._redactor = Redactor() if redact else None
        self.format = REDACTED if redact else FORMAT
        self.notices: list[str] = []

    def chats(self, rows: Sequence[Row], source: Source) -> list[Chat | Row]:
        """Empty if this is no log of chats."""
        found = chats_in(rows, source.path) or []
        if self._redactor:
            return [self._redactor.chat(one) if isinstance(one, Chat) else one for one in found]
        if _PERSONAL not in self.notices and any(has_personal_data(one) for one in found if isinstance(one, Chat)):
            self.notices.append(_PERSONAL)
        return found

    def _task(self, one: Chat | Row, number: int, chats: Sequence[Chat], source: Source) -> Task:
        try:
            if isinstance(one, Row):
                raise Rejected(one.problem)
            task = task_of(one, chats, source)
        except Rejected as reason:  # A whole file may be on one line.
            raise Rejected(f"{reason}{',' if ':' in str(reason) else ':'} chat {number}") from None
        self.notices += [_NOT_CHECKED] * (task.has_a_reference and _NOT_CHECKED not in self.notices)
        return task.model_copy(update={"format": self.format})

    def read(self, rows: Sequence[Row], source: Source) -> list[tuple[int, Callable[[], Task]]]:
        """Each chat's line, and what makes its task or raises `Rejected`."""
        found = self.chats(rows, source)
        chats = [one for one in found if isinstance(one, Chat)]
        return [(one.line, partial(self._task, one, number, chats, source)) for number, one in enumerate(found, 1)]
