"""With the real verifiers, in an environment of its own, and a scripted model. `make test-verifiers` runs these."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import driftsim
from tests.stand_in import Answer, last_text

pytestmark = pytest.mark.verifiers

READ = ("What is the city of Oak Farms?", "SELECT city FROM customers WHERE name = 'Oak Farms'")
MODULE = """
from driftsim.integrations.verifiers import DriftsimEnv, DriftsimTaskset

__all__ = ["DriftsimEnv", "DriftsimTaskset"]
"""


def streamed(text):
    choice = {"index": 0, "delta": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    chunk = {"id": "a", "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": [choice]}
    return Answer(raw=f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", headers={"Content-Type": "text/event-stream"})


@pytest.fixture
def rollouts(task_file, stand_in, tmp_path):
    def run(behave):
        stand_in.behave = behave
        driftsim.perturb(task_file(READ), out=tmp_path / "cases", faults=["contextual_irrelevance"])
        (tmp_path / "mine.py").write_text(MODULE)
        command = [Path(sys.executable).with_name("vf-eval"), "mine", "--no-push", "-m", "m", "-n", "1", "-r", "2"]
        command += ["--client.base-url", stand_in.url, "--client.api-key-var", "NO_KEY", "--env.taskset.cases", "cases"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}, timeout=600, check=False)
        [path] = tmp_path.glob("outputs/*/traces.jsonl")
        return [trace for line in path.read_text().splitlines() for trace in json.loads(line)["traces"]]

    return run


def test_a_rollout_runs_the_models_calls_and_grades_its_answer(rollouts):
    def behave(body):
        if (last := last_text(body)).startswith("Result:"):
            return streamed(f"It is {json.loads(last.splitlines()[-1])[0]}.")
        return streamed(json.dumps({"tool": "run_sql", "arguments": {"query": READ[1]}}))

    assert [trace["rewards"]["driftsim"]["score"] for trace in rollouts(behave)] == [1, 1]


def test_a_rollout_whose_model_server_failed_gets_no_zero(rollouts):
    assert [trace.get("rewards") or None for trace in rollouts(lambda body: Answer(status=404))] == [None, None]
