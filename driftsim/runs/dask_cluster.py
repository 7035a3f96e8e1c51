"""The workers of a Dask scheduler. Questions go by way of its queues, so a worker need not reach this machine."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import distributed

from driftsim.core.errors import InputError, RunStopped
from driftsim.runs.cluster import Answerer, Work

CONNECT_SECONDS, FIRST_WORKER_SECONDS = 10, 60
_PATIENCE_SECONDS = 5


def _on_a_worker(work: Work, inbox: str) -> bytes:
    client, worker = distributed.get_client(), distributed.get_worker()
    task, questions = worker.state.tasks[worker.get_current_task()], distributed.Queue(inbox, client)

    def ask(question: bytes) -> bytes:
        # Its own queue, since a dead worker's `get` would swallow an answer from a shared one.
        answers = distributed.Queue(client=client)
        try:
            questions.put((answers.name, question))
            while task.state in ("executing", "long-running"):
                with suppress(TimeoutError):
                    return bytes(answers.get(_PATIENCE_SECONDS))
            raise RunStopped("the run that sent this work has ended")
        finally:
            answers.close()

    try:
        return work(ask)
    finally:
        questions.close()


class _Client(distributed.Client):  # type: ignore[misc]
    def start(self, **options: object) -> None:
        """A client that is left half open closes itself when it is collected, which can hang any other thread."""
        try:
            super().start(**options)
        except BaseException:
            self.close()
            raise


class DaskCluster:
    def __init__(self, address: str, answer: Answerer) -> None:
        try:
            self._client = _Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, FIRST_WORKER_SECONDS)
        except TimeoutError:
            self._client.close()
            raise InputError(f"the scheduler at {address} has no workers") from None
        self.size, self._answer = sum(self._client.nthreads().values()), answer
        self._inbox, self._replying = distributed.Queue(client=self._client), ThreadPoolExecutor(4)
        threading.Thread(target=self._listen, name="driftsim-workers", daemon=True).start()

    def _reply(self, queue: str, answer: bytes) -> None:
        answers = distributed.Queue(queue, self._client)
        answers.put(answer)
        answers.close()

    def _listen(self) -> None:
        with suppress(CancelledError, OSError, RuntimeError):  # The connection is gone, which `run` reports.
            while letter := self._inbox.get():
                self._answer(letter[1], partial(self._reply_soon, letter[0]))

    def _reply_soon(self, queue: str, answer: bytes) -> None:
        self._replying.submit(self._reply, queue, answer)

    def run(self, work: Work) -> bytes:
        try:
            return bytes(self._client.submit(_on_a_worker, work, self._inbox.name, pure=False).result())
        except Exception as error:
            raise RunStopped(f"the cluster could not finish a batch: {type(error).__name__}: {error}") from error

    def close(self) -> None:
        if self._client.status == "running":
            self._inbox.put(())
            self._inbox.close()
        self._client.close()
        self._replying.shutdown(wait=False, cancel_futures=True)
