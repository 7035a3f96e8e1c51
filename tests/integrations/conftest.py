import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.stand_in import Answer

ROOT = Path(__file__).parents[2]
SET = "UPDATE customers SET credit_limit = 5000 WHERE name = 'Harbor Foods'"


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "driftsim", "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stderr.readline()).group()
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def url(company_cases):
    with serving(company_cases) as address:
        yield address


@pytest.fixture
def environ(stand_in):
    """For a child process: a scripted stand-in that asks, acts and signs off as the only model, and no tracing."""

    def behave(body):
        turns = sum(m.get("role") == "assistant" or "arguments" in m for m in body.get("messages") or body["input"])
        question = '{"question": "Which customer is it, and what should the new credit limit be?"}'
        steps = [Answer(calls=[("ask_user", question)]), Answer(calls=[("run_sql", f'{{"query": "{SET}"}}')])]
        return steps[turns] if turns < 2 else "That's done. Goodbye."

    stand_in.behave = behave
    return os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "OPENAI_BASE_URL": stand_in.url,
        "ANTHROPIC_BASE_URL": stand_in.url.removesuffix("/v1"),
        "OPENAI_API_KEY": "stand-in",
        "ANTHROPIC_API_KEY": "stand-in",
        "LANGSMITH_TRACING": "false",
        "LANGCHAIN_TRACING_V2": "false",
        "OPENAI_AGENTS_DISABLE_TRACING": "1",
        "INSPECT_DISPLAY": "none",
    }
