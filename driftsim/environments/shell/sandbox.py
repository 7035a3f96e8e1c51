"""A running sandbox: the agent's shell, and a second channel for a task's own scripts."""

import os
import re
import selectors
import shlex
import time
import weakref
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.resources import files
from typing import IO

from driftsim.environments.shell import bubblewrap

TIME_LIMIT_SECONDS = 10.0
MAX_OUTPUT_BYTES = 10_000
MAX_SCRIPT_OUTPUT_BYTES = 16 * 2**20

_MARKER = "bash"
_END = re.compile(rb"\0%s (\w+)\0" % _MARKER.encode())
_GRACE_SECONDS = 2.0
_SOURCED = re.compile(r"(?m)^/dev/fd/9: ")


@dataclass(frozen=True)
class Output:
    out: str
    errors: str
    status: int | None
    """None if it did not end by itself."""
    note: str = ""
    """What the sandbox did to it."""


class _Stream:
    """One pipe's output up to the next end marker. Past a limit, the rest is read and dropped."""

    def __init__(self, pipe: IO[bytes], limit: int) -> None:
        self.pipe, self._limit = pipe, limit
        self.kept, self._tail = bytearray(), b""
        self.ending: str | None = None

    def read(self) -> None:
        data = self.pipe.read(65536)
        text = self._tail + data
        if (end := _END.search(text)) or not data:
            self.ending, text, self._tail = (
                end[1].decode() if end else "gone",
                text[: end.start() if end else None],
                b"",
            )
        else:
            text, self._tail = text[:-32], text[-32:]
        self.kept += text[: max(self._limit + 1 - len(self.kept), 0)]

    def text(self) -> str:
        kept = self.kept + self._tail
        cut = f"\n[cut at {self._limit:,} bytes]" if len(kept) > self._limit else ""
        return kept[: self._limit].decode(errors="replace") + cut


def _exchange(pipe: IO[bytes], request: bytes, streams: list[_Stream], seconds: float) -> bool:
    """Send the request and read every stream to its end. False if time runs out first."""
    deadline = time.monotonic() + seconds
    with selectors.DefaultSelector() as ready:
        if request:
            ready.register(pipe, selectors.EVENT_WRITE)
        for stream in (stream for stream in streams if stream.ending is None):
            ready.register(stream.pipe, selectors.EVENT_READ, stream)
        while ready.get_map() and (left := deadline - time.monotonic()) > 0:
            for key, _ in ready.select(left):
                if key.data:
                    key.data.read()
                else:
                    try:
                        request = request[pipe.write(request) or 0 :]
                    except BrokenPipeError:
                        request = b""
                if key.data.ending if key.data else not request:
                    ready.unregister(key.fileobj)
        return not ready.get_map()


def _encoded(text: str) -> bytes:
    return text.replace("\0", "").encode(errors="replace") + b"\0"


class Sandbox:
    def __init__(self) -> None:
        with ExitStack() as resources, ExitStack() as theirs:
            ends = [[os.fdopen(end, mode, 0) for end, mode in zip(os.pipe(), ("rb", "wb"), strict=True)] for _ in "ioe"]
            inside = [theirs.enter_context(end) for end in (ends[0][0], ends[1][1], ends[2][1])]
            self._commands, self._out, self._errors = map(resources.enter_context, (ends[0][1], ends[1][0], ends[2][0]))
            numbers = [end.fileno() for end in inside]
            for number in numbers:  # A script may reopen /dev/stderr, and the sandbox may run as another user.
                os.fchmod(number, 0o666)
            script = (files(__package__) / "supervisor.sh").read_text(encoding="utf-8")
            process = resources.enter_context(bubblewrap.start(script, [_MARKER, *map(str, numbers)], keep=numbers))
            resources.callback(process.kill)
            assert process.stdin
            assert process.stdout
            self._requests, self._replies = process.stdin, process.stdout
            for pipe in (self._commands, self._requests):
                os.set_blocking(pipe.fileno(), False)
            self.close = weakref.finalize(self, resources.pop_all().close)
        self._has_a_shell = False

    def _ask(self, request: str, seconds: float) -> Output:
        reply = _Stream(self._replies, MAX_SCRIPT_OUTPUT_BYTES)
        if not self.close.alive or not _exchange(self._requests, _encoded(request), [reply], seconds):
            self.close()
        return Output(reply.text(), "", int(reply.ending) if reply.ending and reply.ending.isdigit() else None)

    def script(self, *command: str, seconds: float = TIME_LIMIT_SECONDS) -> Output:
        """Run a program beside the agent's shell, and out of reach of its aliases and variables."""
        # What it leaves running must not write into a later reply, so its output goes by way of a deleted file.
        request = (
            "exec {kept}>/tmp/.$$ {again}</tmp/.$$; rm /tmp/.$$; "
            f"timeout --foreground -s KILL {seconds} {shlex.join(command)} >&$kept; status=$?; "
            "cat <&$again; exec {kept}>&- {again}<&-; (exit $status)"
        )
        return self._ask(request, seconds + _GRACE_SECONDS)

    def read_only(self, *command: str) -> Output:
        """Like `script`, for a command of our own that leaves nothing running and needs no room on the disk."""
        return self._ask(shlex.join(command), TIME_LIMIT_SECONDS)

    def command(self, text: str) -> Output:
        """Run a command in the agent's shell, which keeps its folder and variables."""
        if not self._has_a_shell:
            self._has_a_shell = self._ask("start_shell", _GRACE_SECONDS).status is not None
        if not self._has_a_shell or not self.close.alive:
            return Output("", "", None, "the sandbox has stopped")
        streams, note = [_Stream(pipe, MAX_OUTPUT_BYTES) for pipe in (self._out, self._errors)], ""
        if not _exchange(self._commands, _encoded(text), streams, TIME_LIMIT_SECONDS):
            note = f"stopped after {TIME_LIMIT_SECONDS:g} seconds, with any background jobs"
            self._ask("stop_command", _GRACE_SECONDS)
            if not _exchange(self._commands, b"", streams, _GRACE_SECONDS):
                self._ask("kill_everything", _GRACE_SECONDS)
        ending = streams[0].ending or ""
        if not ending.isdigit():
            self._has_a_shell = False
            note = "; ".join(filter(None, [note, "the shell ended, so the next command gets a new one"]))
        out, errors = (stream.text().replace("\0", "\ufffd") for stream in streams)
        return Output(out, _SOURCED.sub("bash: ", errors), int(ending) if ending.isdigit() and not note else None, note)
