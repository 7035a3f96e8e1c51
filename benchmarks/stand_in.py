"""A stand-in for OpenAI's chat route, in a process of its own so that its CPU is not counted. It is no model."""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.request import urlopen

from tests.stand_in import Answer, as_openai, listening

QUESTIONS = 3
_LISTENS = listening(asked=["unknown"])


def _words(body: dict) -> str:
    if "tools" not in body:
        return _LISTENS(body)
    asked = sum(message["role"] == "assistant" for message in body["messages"])
    return "Which one do you mean?" if asked < QUESTIONS else "Done."


async def _serve(delay: float) -> None:
    calls: list[tuple[float, float]] = []

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                if length := re.search(rb"(?i)content-length: (\d+)", head):
                    body, start = json.loads(await reader.readexactly(int(length[1]))), time.monotonic()
                    await asyncio.sleep(delay)
                    data = json.dumps(as_openai(Answer(_words(body)), 100)).encode()
                    calls.append((start, time.monotonic()))
                else:
                    data = json.dumps(calls).encode()
                    calls.clear()
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n")
                writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))

    server = await asyncio.start_server(talk, "127.0.0.1", 0, backlog=1024)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


def take_calls(url: str) -> list[tuple[float, float]]:
    """When each call since the last time began and ended."""
    with urlopen(url) as response:
        return json.load(response)


@contextmanager
def stand_in(delay: float) -> Iterator[str]:
    command = [sys.executable, "-m", "benchmarks.stand_in", str(delay)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


if __name__ == "__main__":
    asyncio.run(_serve(float(sys.argv[1])))
