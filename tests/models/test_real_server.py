"""Every provider against a real model server. They check the plumbing, and not how good the model is."""

import os
import re

import pytest

import driftsim
from driftsim import Fact, SimulatedUser
from tests.conftest import SET_LIMIT, rows

pytestmark = pytest.mark.slow


@pytest.fixture
def url():
    if not (address := os.environ.get("DRIFTSIM_TEST_MODEL_URL")):
        pytest.skip("DRIFTSIM_TEST_MODEL_URL does not name a model server")
    return address


@pytest.mark.parametrize("provider", ["openai", "anthropic", "litellm/openai"])
def test_the_user_answers_truthfully_through_each_provider(url, provider):
    facts = [
        Fact(name="order_id", description="number of the order", value="A-1043"),
        Fact(name="weight", description="weight of the parcel", value="12"),
        Fact(name="city", description="city to deliver to", value="Tromsø"),
    ]
    user = SimulatedUser("Ship my order.", facts=facts, model=f"{provider}/smollm2@{url}")
    reply = user.reply("Which order, and what is the weight?")  # Two answers are too long to do without the model.
    assert reply.worded_by in ("model", "fallback")
    assert "A-1043" in reply.text
    assert "Tromsø" not in reply.text


def test_generate_runs_with_a_model_as_user_and_as_agent(url, tmp_path):
    (tmp_path / "requests.txt").write_text("Where is it?\n")
    model = f"openai/smollm2@{url}"
    options = {"personas": ["rational"], "max_turns": 1, "roles": {"all": {"max_tokens": 50}}, "concurrency": 1}
    summary = driftsim.generate(tmp_path / "requests.txt", out=tmp_path / "run", model=model, agent=[model], **options)
    # A sampled model may end its one turn on a question, or ramble past its limit. No other error will do.
    errors = [row["error"] for row in rows(tmp_path / "run/episodes.jsonl")]
    assert len(errors) == summary.planned > 0
    assert all(re.search("did not finish in 1 turns|cut off at its limit of 50", error) for error in errors if error)
    assert {"frames", "faults", "agent"} <= summary.usage.keys()
    assert all(usage.input_tokens and usage.cost is None for usage in summary.usage.values())
    assert any("drops native tools" in notice for notice in summary.notices)


def test_a_real_context_overflow_is_named(url, task_file, tmp_path):
    path = task_file((f"Set the credit limit of Harbor Foods to 5,000. {'the 0 9 ' * 1100}", SET_LIMIT))
    driftsim.perturb(path, out=tmp_path / "run", oracle_models=[f"anthropic/smollm2@{url}"])
    assert "failed" in rows(tmp_path / "run" / "rejected.jsonl")[0]["reason"]
    assert rows(tmp_path / "run" / "calls.jsonl") == []
