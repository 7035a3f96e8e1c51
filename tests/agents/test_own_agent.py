import asyncio
import sys
import threading
import time

import pytest

import driftsim
from driftsim import Dialogue, InputError
from driftsim.core import messages
from tests.conftest import SET_LIMIT, rows


def raises(history, tools):
    raise OSError("no disk")


def exits(history, tools):
    sys.exit(3)


def hangs(history, tools):
    threading.Event().wait()


async def blocks_its_loop(history, tools):
    time.sleep(3)


async def asks_then_acts(history, tools, dialogue_id):
    steps = [
        "Which customer do you mean?",
        messages.call_message("run_sql", {"query": SET_LIMIT}, dialogue_id),
        "Done.",
    ]
    history.clear() if (turn := len(history) // 2) else None
    return steps[turn]


@pytest.mark.parametrize(
    ("agent", "error", "cause"),
    [
        (raises, "OSError: no disk", "agent_error"),
        (exits, "SystemExit", "agent_error"),
        (hangs, "did not answer in 0.5 seconds", "agent_error"),
        (blocks_its_loop, "did not answer", "agent_error"),
        (lambda history, tools: 42, "returned 42", "agent_error"),
        (lambda history, tools: {"content": None}, "neither words", "agent_error"),
        (lambda history, tools: [{"role": "tool", "tool_call_id": "x"}], "needs the call", "agent_error"),
        (lambda history, tools: messages.call_message("list_tables", {}, "1"), "30 turns", "out_of_turns"),
    ],
)
def test_what_an_agent_does_wrong_fails_its_episode_and_spoils_no_other(limit_case, agent, error, cause):
    episode = Dialogue(limit_case("factual_error"), timeout=0.5).run(agent)
    assert (episode.status, episode.success, episode.cause) == ("agent_error", False, cause)
    assert error in episode.error
    assert Dialogue(limit_case("factual_error"), timeout=2).run(asks_then_acts).success


def test_an_async_agent_runs_on_its_callers_loop(limit_case):
    async def main():
        here = asyncio.get_running_loop()

        async def agent(history, tools):
            assert asyncio.get_running_loop() is here
            return "Goodbye."

        return await Dialogue(limit_case("factual_error")).arun(agent)

    assert asyncio.run(main()).status == "scored"


def test_a_changed_source_file_refuses_a_resume(company_cases, tmp_path):
    source, options = tmp_path / "mine.py", {"out": tmp_path / "run", "limit": 1, "personas": ["rational"]}
    source.write_text("def agent(messages, tools): return 'Goodbye.'")
    driftsim.evaluate(company_cases, agent=f"{source}:agent", **options)
    assert rows(tmp_path / "run/episodes.jsonl")[0]["agent"] == "mine.py:agent"
    source.write_text("def agent(messages, tools): return 'Bye.'")
    with pytest.raises(InputError, match=r"mine\.py:agent source was"):
        driftsim.evaluate(company_cases, agent=f"{source}:agent", **options)


def test_an_agent_with_another_signature_is_refused_before_any_work(company_cases, tmp_path):
    with pytest.raises(InputError, match=r"takes \(messages, tools\)"):
        driftsim.evaluate(company_cases, agent=lambda prompt: "Hi", out=tmp_path / "run")


@pytest.mark.parametrize("awaited", [False, True])
def test_an_agents_file_may_run_a_loop_and_call_driftsim_as_it_is_imported(tmp_path, awaited):
    (tmp_path / "agent.py").write_text(
        "import asyncio, driftsim\n"
        "asyncio.run(asyncio.sleep(0))\n"
        "driftsim.SimulatedUser('Hello.').reply('Hello?')\n"
        "def respond(messages, tools): return 'Done.'\n"
    )
    options = {"out": tmp_path / "run", "limit": 1, "personas": "rational", "agent": f"{tmp_path}/agent.py:respond"}
    summary = asyncio.run(driftsim.agenerate(**options)) if awaited else driftsim.generate(**options)
    assert summary.scored == summary.cases > 0
