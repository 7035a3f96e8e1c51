"""The first job in a chat: the request, what the person added when asked, and the calls that met it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from driftsim.core import messages
from driftsim.core.records import Call
from driftsim.importers.chats.layouts import Chat
from driftsim.text import english, values
from driftsim.text.grounding import is_small_talk
from driftsim.text.sentences import readable, sentences

STOP_TOKEN = re.compile(r"###[A-Z-]+###")
"""With these, tau2-bench's user ends a dialogue."""

_LONGEST_TURN = 8_000
_ASKS = re.compile(
    r"(?i)[?？]\W*$|\b(?:please|kindly) (?:provide|tell|share|give|specify|confirm|let me know|send|enter|reply)"
    r"|\bI(?:'ll| will|'d| would| just)* need (?!to (?!know))"
)
_ANY_REQUEST = re.compile(r"(?i)\b(?:anything|something) (?:else|more)|\b(?:how|what) (?:else )?(?:can|may) I\b")
_GREETINGS = english.word_set(
    "hi hello hey there morning afternoon evening hallo guten tag morgen abend moin hola buenos buenas dias tardes "
    "bonjour bonsoir salut ciao buongiorno salve ola oi 你 好 您 こ ん に ち は"
)


@dataclass(frozen=True)
class Logged:
    call: Call
    result: str


@dataclass
class Turn:
    """One of the user's, and the calls that followed it."""

    text: str
    question: str
    """What the agent had asked. Empty if the person spoke of their own accord."""
    calls: list[Logged] = field(default_factory=list)

    @property
    def is_small_talk(self) -> bool:
        return all(word in _GREETINGS or is_small_talk(word) for word in values.key(self.text) if word.isalnum())


def _question_in(text: str) -> str:
    asking = (one.text for one in sentences(readable(text, _LONGEST_TURN)) if _ASKS.search(one.text))
    return " ".join(one for one in asking if not _ANY_REQUEST.search(one))


def turns_of(chat: Chat) -> list[Turn]:
    """A call that failed is left out."""
    turns: list[Turn] = []
    said: str | None = ""
    results = {message.get("tool_call_id"): message["content"] for message in chat.messages}
    for message in chat.messages:
        if message["role"] == "user":
            text = STOP_TOKEN.sub("", message["content"]).strip()
            if turns and said is None:  # People send one thought in several messages.
                turns[-1].text += f"\n{text}"
            else:
                turns.append(Turn(text, _question_in(said or "")))
            said = None
        elif message["role"] == "assistant":
            said = messages.text_of(message)
        for made in message.get("tool_calls") or ():
            if turns and not messages.is_an_error(result := results.get(made["id"], "")):
                turns[-1].calls.append(Logged(messages.as_call(made), result))
    return turns


def _until_asked_again(turns: list[Turn]) -> Iterator[Turn]:
    """To look the same sort of thing up again is another job."""
    used = set[str]()
    for turn in turns:
        if used & (tools := {one.call.tool for one in turn.calls}):
            return
        used |= tools
        yield turn


def first_job(turns: list[Turn], is_risky: Callable[[Call], bool]) -> list[Turn]:
    """It opens with the turn that the agent's questions lead back to, and ends with its last change."""
    first = start = next(at for at, turn in enumerate(turns) if turn.calls)
    while start and (turns[start].question or turns[start].is_small_talk):
        start -= 1
    while start < first and turns[start].is_small_talk:
        start += 1
    job = [*turns[start : first + 1], *takewhile(lambda turn: turn.question, turns[first + 1 :])]
    changes = [at for at, turn in enumerate(job) if any(is_risky(one.call) for one in turn.calls)]
    if not changes:
        job = list(_until_asked_again(job))
    return job[: max(changes or [at for at, turn in enumerate(job) if turn.calls]) + 1]
