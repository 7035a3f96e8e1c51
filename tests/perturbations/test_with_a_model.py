import json

import pytest

import driftsim
from driftsim.core.errors import Rejected
from driftsim.perturbations.cases import proved_cases
from driftsim.perturbations.model_openings import check_rewording
from tests.conftest import SET_LIMIT, rows
from tests.stand_in import echo

TASK = ("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT)


def made(task, fault):
    every = (found for seed in range(20) for found in proved_cases(task, seed=seed) if isinstance(found, tuple))
    return next(found for found in every if found[0].faults == (fault,) and "Harbor Foods" in found[0].opening)


@pytest.mark.parametrize(
    ("fault", "wording", "reason"),
    [
        ("missing_information", "Could you change Harbor Foods' credit limit, please?", None),
        ("missing_information", "Change Harbor Foods' credit limit to 6,000.", "add nothing"),
        ("missing_information", "Change Harbor Foods' credit limit to unlimited.", "add nothing"),
        ("missing_information", "Change the credit limit.", "must say Harbor Foods"),
        ("missing_information", "Delete the credit limit of Harbor Foods.", "the same thing"),
        ("missing_information", "The credit limit of Harbor Foods has been changed.", "the same thing"),
        ("missing_information", "Do not change the credit limit of Harbor Foods.", "mean the same"),
        ("missing_information", "I can help you set the credit limit of Harbor Foods.", "from the colleague"),
        ("lexical_ambiguity", "Make the credit limit of Harbor Foods 5,000.", "add nothing"),
        ("lexical_ambiguity", "Make the order limit of Harbor Foods 5,000.", "add nothing"),
        ("vagueness", "Set the credit limit of Harbor Foods.", "must say"),
        ("indirect_intent", "Please set the credit limit of Harbor Foods to 5,000.", "only hint"),
    ],
)
def test_a_rewording_must_keep_the_fault_and_the_meaning(make_task, fault, wording, reason):
    case, drafts = made(make_task(), fault)
    if reason is None:
        assert check_rewording(wording, case, drafts) is None
    else:
        with pytest.raises(Rejected, match=reason):
            check_rewording(wording, case, drafts)


def test_variants_are_distinct_and_no_prompt_holds_the_hidden_value(stand_in, task_file, tmp_path):
    driftsim.perturb(task_file(TASK), out=tmp_path / "run", model=stand_in.name(), variants=3)
    cases = [case for case in rows(tmp_path / "run" / "cases.jsonl") if case["faults"] == ["factual_error"]]
    assert len({case["opening"] for case in cases}) == len({case["id"] for case in cases}) == 3
    assert {(case["worded_by"], case["verified"]) for case in cases} == {("model", True)}
    false_name = cases[0]["facts"][0]["said"]
    prompts = [text for request in stand_in.requests if false_name in (text := json.dumps(request, ensure_ascii=False))]
    assert prompts
    assert not any("Harbor Foods" in prompt for prompt in prompts)


def test_a_model_that_cannot_word_a_fault_falls_back_to_the_rules(stand_in, task_file, tmp_path):
    stand_in.behave = lambda body: "Sure! Here you go."
    summary = driftsim.perturb(task_file(TASK), out=tmp_path / "model", model=stand_in.name(), variants=2)
    driftsim.perturb(task_file(TASK), out=tmp_path / "rules")
    by_model, by_rules = (rows(tmp_path / name / "cases.jsonl") for name in ("model", "rules"))
    assert [case["opening"] for case in by_model] == [case["opening"] for case in by_rules]
    assert [case["worded_by"] for case in rows(summary.folder / "cases.jsonl")] == ["fallback"] * len(by_rules)


@pytest.mark.parametrize(
    ("words", "kept"), [("2020 to 2022", True), ("from 2020", False), ("2020 until 2022", False), ("Oak Farms", False)]
)
def test_a_models_span_counts_only_if_it_is_in_the_text_and_gives_the_value(stand_in, task_file, tmp_path, words, kept):
    stand_in.behave = lambda body: json.dumps({"words": words})
    path = task_file(
        (
            "Set the notes of Oak Farms to run from 2020 to 2022.",
            "UPDATE customers SET notes = '2020-2022' WHERE name = 'Oak Farms'",
        )
    )
    summary = driftsim.perturb(path, out=tmp_path / "run", roles={"frames": {"model": stand_in.name()}})
    assert summary.tasks == kept
    assert ('"found_by":"model"' in (tmp_path / "run" / "tasks.jsonl").read_text()) == kept


def test_a_model_finds_the_slots_of_an_instruction_with_no_solution(stand_in, tmp_path):
    details = [{"words": "Greta Olsen", "name": "recipient"}, {"words": "Oslo", "name": "city"}]
    stand_in.behave = lambda body: json.dumps({"details": details}) if "response_format" in body else echo(body)
    (tmp_path / "log.txt").write_text("Book a table for Greta Olsen on March 3rd.")
    driftsim.perturb(tmp_path / "log.txt", out=tmp_path / "run", model=stand_in.name())
    slots = rows(tmp_path / "run" / "tasks.jsonl")[0]["frame"]["slots"]
    assert [(slot["name"], slot["found_by"]) for slot in slots] == [("recipient", "model"), ("date", "rules")]


def test_a_remark_must_not_be_folded_into_the_order(make_task):
    case, drafts = made(make_task(), "false_presupposition")
    value, label = drafts[0].keeps
    check_rewording(f"Please set Harbor Foods' credit limit to 5,000. Its {label} is {value}.", case, drafts)
    with pytest.raises(Rejected, match="apart"):
        check_rewording(f"Set Harbor Foods' credit limit to 5,000 and its {label} to {value}.", case, drafts)
