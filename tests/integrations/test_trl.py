"""The environments are driven here as TRL's GRPOTrainer drives them. benchmarks/trainers.py runs the real one."""

import inspect
import json

import datasets
import pytest
from transformers.utils import get_json_schema

import driftsim
from driftsim.integrations.trl import as_json_actions, for_grpo
from tests.stand_in import Answer

READ = ("What is the city of Oak Farms?", "SELECT city FROM customers WHERE name = 'Oak Farms'")


@pytest.fixture
def exported(task_file, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    run = driftsim.generate(task_file(READ), out=tmp_path / "run", personas=["rational"]).folder
    driftsim.export(run, out=tmp_path / "set", test_share=0)
    return tmp_path / "set"


def rows_of(exported, name):
    return datasets.load_dataset(str(exported), name, split="train", cache_dir=str(exported.parent / "cache"))


def rollout(given, row, last):
    environment = given["environment_factory"][row["environment"]]()
    environment.reset(**row)
    heard = environment.ask_user(question="Which customer do you mean?")
    environment.run_sql(query=READ[1])
    [reward] = given["reward_funcs"][0](
        completions=[[{"role": "assistant", "content": last}]], environments=[environment]
    )
    return heard, reward


def test_the_reward_sees_the_final_answer_and_a_group_meets_one_user(exported):
    given, row = for_grpo(exported), next(row for row in rows_of(exported, "prompts") if row["needs_clarification"])
    [city] = driftsim.load_cases(exported)[0].task.answer
    (heard, right), (heard_again, wrong) = (rollout(given, row, f"It is {one}.") for one in (city, "Atlantis"))
    assert (heard, right - wrong) == (heard_again, pytest.approx(1))


def test_the_tools_are_methods_with_the_schemas_of_the_prompts(exported):
    row = rows_of(exported, "prompts")[0]
    environment = (kind := for_grpo(exported)["environment_factory"][row["environment"]])()
    names = [name for name, _ in inspect.getmembers(kind, inspect.isfunction) if name[0] != "_" and name != "reset"]
    found = (get_json_schema(getattr(environment, name))["function"] for name in names)
    assert {one["name"]: one["parameters"].get("required", []) for one in found} == {
        one["function"]["name"]: one["function"]["parameters"].get("required", []) for one in row["tools"]
    }


def test_a_rollout_that_the_users_model_broke_has_no_reward(exported, stand_in):
    stand_in.behave = lambda body: Answer(status=500)
    given, row = for_grpo(exported, model=stand_in.name()), rows_of(exported, "prompts")[0]
    (environment := given["environment_factory"][row["environment"]]()).reset(**row)
    with pytest.raises(driftsim.ProviderError):
        environment.ask_user(question="Which customer do you mean?")
    environment.list_tables()
    assert given["reward_funcs"][0](completions=[[{"role": "tool"}]], environments=[environment]) == [None]


def test_json_actions_are_trained_on_the_prompt_that_a_model_agent_gets(exported, stand_in, tmp_path):
    options = {"personas": ["rational"], "roles": {"agent": {"tools": "json"}}}
    sent = []
    stand_in.behave = lambda body: sent.append(body["messages"]) or "Goodbye."
    driftsim.generate(exported, agent=stand_in.name(), out=tmp_path / "played", **options)
    assert as_json_actions(rows_of(exported, "prompts")[0])["prompt"] in sent
    pair = as_json_actions(next(row for row in rows_of(exported, "preferences") if row["prefers"] == "ask"))
    assert [json.loads(pair[side][0]["content"])["tool"] for side in ("chosen", "rejected")] == ["reply", "run_sql"]
