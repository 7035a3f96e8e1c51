import json

import pytest

import driftsim
from tests.conftest import rows
from tests.stand_in import echo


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
