"""Worker processes on this machine."""

import os
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from typing import Any

from loky import ProcessPoolExecutor

from driftsim.core.errors import RunStopped
from driftsim.runs.cluster import Answerer, Work

_STAY, _STOP = b"stay", b"stop"
_OPEN_FILES = 10_240


def _ask(address: Any, key: bytes, question: bytes) -> bytes:
    with Client(address, authkey=key) as line:
        line.send_bytes(question)
        return line.recv_bytes()


def _start_worker(address: Any, key: bytes) -> None:
    def leave_with_the_owner() -> None:
        with suppress(EOFError, OSError):
            _ask(address, key, _STAY)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the owner's to handle.
    threading.Thread(target=leave_with_the_owner, daemon=True).start()


def _reply(line: Connection, answer: bytes) -> None:
    with line, suppress(OSError):
        line.send_bytes(answer)


def _allow_more_sockets() -> None:
    """Each model call that a worker waits for holds one, and some systems start with a limit of 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < _OPEN_FILES else _OPEN_FILES, hard))


class LocalCluster:
    """Questions come over a socket in a private folder, or a named pipe, and never over the network."""

    def __init__(self, size: int, answer: Answerer) -> None:
        _allow_more_sockets()
        self.size, self._answer, key = size, answer, os.urandom(32)
        self._listener = Listener(backlog=1024, authkey=key)
        self._ask = partial(_ask, self._listener.address, key)
        self._processes = ProcessPoolExecutor(size, initializer=_start_worker, initargs=self._ask.args)
        threading.Thread(target=self._listen, name="driftsim-workers", daemon=True).start()

    def _listen(self) -> None:
        lifelines, question = [], b""
        with self._listener:
            while question != _STOP:
                with suppress(EOFError, OSError, AuthenticationError):
                    line: Any = self._listener.accept()
                    if (question := line.recv_bytes()) in (_STAY, _STOP):
                        lifelines.append(line)  # It is never answered. When it closes, the worker leaves.
                    else:
                        self._answer(question, partial(_reply, line))
        for line in lifelines:
            line.close()

    def run(self, work: Work) -> bytes:
        try:
            result: bytes = self._processes.submit(work, self._ask).result()
        except BrokenExecutor:
            raise RunStopped("a worker process died, as when it is killed or runs out of memory") from None
        return result

    def close(self) -> None:
        self._processes.shutdown(kill_workers=True)
        with suppress(EOFError, OSError):
            self._ask(_STOP)
