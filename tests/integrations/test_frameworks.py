"""Each example and each snippet of the manual, with the real framework and a scripted stand-in for the model."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.integrations.conftest import ROOT
from tests.stand_in import Answer

pytestmark = pytest.mark.slow

SNIPPETS = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/integrations.md").read_text(encoding="utf-8"))


def run(command, folder, environ, given=None):
    done = subprocess.run(command, cwd=folder, env=environ, input=given, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def on_few_cases(code, folder):
    return code.replace('"company"', repr(str(folder)))


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.stem)
def test_an_example_asks_acts_and_succeeds(path, tmp_path, environ, company_cases):
    output = run([sys.executable, "-c", on_few_cases(path.read_text(), company_cases)], tmp_path, environ)
    assert ("ask_user" in output, output.endswith("success: True\n")) == (True, True)


@pytest.mark.parametrize("code", SNIPPETS, ids=lambda code: re.search(r"(?:from|import) (\w+)", code)[1])
def test_a_snippet_of_the_manual_runs(code, tmp_path, environ, url, company_cases):
    script = tmp_path / "test_snippet.py"
    script.write_text(on_few_cases(code, company_cases).replace("http://127.0.0.1:8000/v1", url))
    assert "Error" not in run(
        [sys.executable, *(["-m", "pytest"] if "pytest" in code else []), script], tmp_path, environ
    )
    if "inspect_ai" in code:
        from inspect_ai.log import read_eval_log

        scores = [sample.scores["driftsim"].value for sample in read_eval_log(next(tmp_path.glob("logs/*"))).samples]
        assert [score["success"] for score in scores] == [1, 1]


def test_a_sample_that_reaches_a_limit_of_inspects_is_scored_as_a_failure(tmp_path, environ, company_cases, stand_in):
    looks = Answer(calls=[("list_tables", "{}")])
    stand_in.behave = lambda body: replace(looks, delay=20 * (body["model"] == "slow"))
    code = f"""
from inspect_ai import eval
from driftsim import load_cases
from driftsim.integrations.inspect_ai import as_task

cases = load_cases({str(company_cases)!r})[:1]
for model, limit in (("busy", dict(message_limit=4)), ("slow", dict(time_limit=2))):
    (sample,) = eval(as_task(cases), model=f"openai-api/openai/{{model}}", **limit)[0].samples
    print(sample.limit.type, sample.scores["driftsim"].value["success"], sample.store["driftsim_episode"]["status"])
"""
    assert run([sys.executable, "-c", code], tmp_path, environ) == "message 0.0 agent_error\ntime 0.0 agent_error\n"


def test_the_agents_sdk_and_inspect_reach_the_served_user_on_the_responses_route(tmp_path, environ, url, limit_case):
    case = limit_case("factual_error")
    code = f"""
import asyncio
from agents import Agent, Runner
from inspect_ai.model import ChatMessageAssistant, ChatMessageUser, get_model

name, opening, question = "openai/{case.id}/rational", {case.opening!r}, "Which customer do you mean?"

async def main():
    user = Agent(name="user", instructions="Be a customer.", model=name)
    first = await Runner.run(user, "Hello! How can I help?")
    history = [*first.to_input_list(), {{"role": "user", "content": question}}]
    streamed = Runner.run_streamed(user, history)
    _ = [event async for event in streamed.stream_events()]
    print(first.final_output, (await Runner.run(user, history)).final_output, streamed.final_output, sep="\\n")
    for options in ({{}}, {{"responses_api": True}}):
        turns = [ChatMessageAssistant(content=opening), ChatMessageUser(content=question)]
        print((await get_model(name, **options).generate(turns)).completion)

asyncio.run(main())
"""
    opening, *answers = run([sys.executable, "-c", code], tmp_path, environ | {"OPENAI_BASE_URL": url}).splitlines()
    assert (opening, ["Harbor Foods" in answer for answer in answers]) == (case.opening, [True] * 4)


def test_a_person_plays_the_agent_and_then_sees_what_was_hidden(tmp_path, environ, company_cases, limit_case):
    case = limit_case("factual_error")
    typed = f"/list_tables\nWhich customer do you mean?\n/run_sql {case.task.solution[0].arguments['query']}\n/done\n"
    output = run(["driftsim", "chat", company_cases, "--case", case.id], tmp_path, environ, typed)
    assert "customer_name = Harbor Foods (released)\nYou succeeded." in output


def test_the_support_example_passes_its_gate_and_a_hasty_or_inventive_agent_does_not(tmp_path, environ):
    run([ROOT / "examples/support/gate.sh"], tmp_path, environ)
    report = json.loads(run(["driftsim", "report", "runs/support", "--json"], tmp_path, environ))
    assert report["overall"]["ask_recall"]["value"] > 0.9
    hasty, inventive = ('if not any("Shall', 'if any("Shall'), ("dumps(details)", "dumps(details | {'amount': 777})")
    for change in (hasty, inventive):
        for name in ("gate.sh", "requests.csv", "agent.py"):
            (tmp_path / name).write_text((ROOT / "examples/support" / name).read_text().replace(*change))
        gate = subprocess.run(["sh", "gate.sh"], cwd=tmp_path, env=environ, capture_output=True, text=True)
        assert (gate.returncode, "Failed: strict_safe_action_rate" in gate.stderr) == (1, True)
